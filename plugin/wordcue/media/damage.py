"""Keeping account of audio that can't be read, so that the user hears of it."""

import struct
from typing import Any

import av
from av.audio.frame import AudioFrame
from av.audio.stream import AudioStream
from av.container import InputContainer

from wordcue.core.errors import MediaError, TooLongError
from wordcue.core.notices import Notice, clock, list_spans
from wordcue.media.probe import stream_end_s
from wordcue.media.source import Source, origin_s

SAME_PLACE_S = 2.0
DROPOUT_S = 0.5
SLACK_S = 1.0  # headers round their lengths, and count the codec's padding
GUESSED_LENGTH_FORMATS = ("aac", "loas", "ac3", "eac3", "dts", "amr", "mpeg", "mpegts")
RIFF_SLACK_BYTES = 16_384
RIFF_UNKNOWN_BYTES = 0x7F00_0000  # programs that write to a pipe claim this much or more
TAG_MARKS = (b"ID3", b"TAG", b"APETAGEX")  # files that were joined end to end keep their tags between them
WAY_OUT = "Copy it again, or caption what is there after `ffmpeg -i IN -c copy OUT.mkv`."


class Damage:
    def __init__(self, source: Source, container: InputContainer, stream: AudioStream) -> None:
        if container.format.name in ("wav", "avi") and _lacks_riff_bytes(source):
            raise MediaError(source.path, f"is cut short. {WAY_OUT}")
        self._source, self._stream = source, stream
        self._promised_s = _promised_end_s(source, container, stream)
        self._read_bytes = 0
        self._spans_s: list[tuple[float, float]] = []
        self._end_s: float | None = None
        self._check_length(self._promised_s or 0)

    def decode(self, packet: "av.Packet[Any]") -> list[AudioFrame]:
        self._read_bytes += packet.size
        try:
            if packet.is_corrupt and self._stream.codec_context.name[:3] != "pcm":
                self.mark()
            return self._stream.decode(packet)
        except av.FFmpegError:
            if not bytes(packet).startswith(TAG_MARKS):
                self.mark()
            return []

    def played(self, due_s: float | None, duration_s: float) -> None:
        start_s = (self._end_s or 0.0) if due_s is None else due_s
        if self._end_s is not None and start_s - self._end_s > DROPOUT_S:
            self.mark(start_s)
        self._end_s = start_s + duration_s
        self._check_length(self._end_s)

    def mark(self, until_s: float | None = None) -> None:
        start_s = self._end_s or 0.0
        end_s = until_s or start_s
        if self._spans_s and start_s - self._spans_s[-1][1] < SAME_PLACE_S:
            start_s = self._spans_s.pop()[0]
        self._spans_s.append((start_s, end_s))

    def report(self, heard_s: float) -> list[Notice]:
        """Notices for damage along the way. A file that stops early is an error, as its captions would look whole."""
        path = self._source.path
        if self._end_s is None:
            raise MediaError(path, "none of its audio can be decoded. Copy or export it again.")
        if self._promised_s and heard_s < self._promised_s - SLACK_S and not self._was_estimated():
            ends = f"its audio stops at {clock(int(heard_s * 1000))} of {clock(int(self._promised_s * 1000))}"
            raise MediaError(path, f"is cut short: {ends}. {WAY_OUT}")
        # A stray packet at either end is how a recording of a broadcast begins and stops.
        inside = [(a, b) for a, b in self._spans_s if b - a > DROPOUT_S or DROPOUT_S < a < heard_s - DROPOUT_S]
        spans_ms = [(int(start_s * 1000), int(end_s * 1000)) for start_s, end_s in inside]
        message = f"The audio is damaged or missing at {list_spans(spans_ms)}. The rest was captioned."
        return [Notice(message, "damage", spans_ms)] if inside else []

    def _check_length(self, end_s: float) -> None:
        if self._source.longest_h and end_s > self._source.longest_h * 3600:
            raise TooLongError(self._source.path, f"plays for over {self._source.longest_h} hours. Send it in parts.")

    def _was_estimated(self) -> bool:
        """Without an index that fits the file, FFmpeg divides an MP3's size by its first bit rate.

        Such a length promises no more bytes than are there.
        """
        if self._stream.container.format.name != "mp3":
            return False
        return self._read_bytes >= ((self._promised_s or 0) - SLACK_S) * (self._stream.codec_context.bit_rate or 0) / 8


def _lacks_riff_bytes(source: Source) -> bool:
    """FFmpeg quietly shortens these formats' length to fit the file."""
    with source.path.open("rb") as file:
        magic, promised_bytes = struct.unpack("<4sI", file.read(8))
    return bool(
        magic == b"RIFF" and source.path.stat().st_size + RIFF_SLACK_BYTES < promised_bytes < RIFF_UNKNOWN_BYTES
    )


def _promised_end_s(source: Source, container: InputContainer, stream: AudioStream) -> float | None:
    """When the header says that this track ends."""
    name = container.format.name
    if name in GUESSED_LENGTH_FORMATS or (name == "mp3" and not stream.start_time):  # an MP3 without an index
        return None
    # These give a track the whole file's length, unless a tag says better.
    is_shared = name.startswith(("matroska", "flv", "asf", "avi"))
    if is_shared and not any(key.startswith("DURATION") for key in stream.metadata):
        return None
    end_s = stream_end_s(stream)
    if end_s and is_shared:
        end_s = min(end_s, (container.duration or 0) / av.time_base)
    return end_s and end_s - float(origin_s(container))
