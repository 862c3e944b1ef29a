"""The sound that was captioned, on the captions' clock: its waveform, and a WAV for what a browser can't play right."""

import struct
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from wordcue.core.errors import WordcueError
from wordcue.core.files import write_bytes
from wordcue.inference.audio import SAMPLE_RATE_HZ, SAMPLES_PER_MS, Audio
from wordcue.media.source import Source, open_media, origin_s

PEAK_MS = 5
SAMPLE_BYTES = 2
HEADER = struct.Struct("<4sI8sIHHIIHH4sI")
BROWSER_CODECS = ("aac", "mp3", "opus", "vorbis", "flac")
BROWSER_TYPES = {
    ".mp4": "video/mp4",
    ".m4v": "video/mp4",
    ".m4a": "audio/mp4",
    ".mov": "video/mp4",
    ".webm": "video/webm",
}
MAX_LATE_S = 0.02


def browser_type(source: Source) -> str | None:
    """The media type of a file that browsers play with the right sound at the right time.

    They can't choose a track, lack many codecs, seek roughly in bare audio, and each has its own zero for a late start.
    """
    with open_media(source) as container:
        if not container.format.name.startswith(("mov", "matroska")) or len(container.streams.audio) != 1:
            return None
        stream = container.streams.audio[0]
        late_s = max(origin_s(container), (stream.start_time or 0) * (stream.time_base or 0))
        is_plain = stream.codec_context and stream.codec_context.codec.canonical_name in BROWSER_CODECS
        return BROWSER_TYPES.get(source.path.suffix.lower()) if is_plain and late_s <= MAX_LATE_S else None


class Sound:
    """`decode` runs in a thread, and readers get what is there so far."""

    def __init__(self, read: Callable[[], Iterator[Audio]], duration_ms: int, *, keeps_samples: bool) -> None:
        self.peaks = bytearray()
        self.is_done = False
        self._read = read
        data_bytes = min(duration_ms * SAMPLES_PER_MS * SAMPLE_BYTES, 2**32 - 2 * HEADER.size)
        self.size_bytes = HEADER.size + data_bytes
        layout = 16, 1, 1, SAMPLE_RATE_HZ, SAMPLE_RATE_HZ * SAMPLE_BYTES, SAMPLE_BYTES, 8 * SAMPLE_BYTES
        # It has no name, so not even a killed process leaves it behind.
        self._file = tempfile.TemporaryFile() if keeps_samples else None  # noqa: SIM115
        self._written, self._grown = 0, threading.Condition()
        self._add(HEADER.pack(b"RIFF", self.size_bytes - 8, b"WAVEfmt ", *layout, b"data", data_bytes))

    @property
    def keeps_samples(self) -> bool:
        return self._file is not None

    def decode(self, cached: Path | None, check: Callable[[], None]) -> None:
        """`cached` is where the waveform may be kept. `check` raises when the work is no longer wanted."""
        try:
            with suppress(OSError):
                self.peaks += cached.read_bytes() if cached else b""
            has_peaks = bool(self.peaks)
            for block in self._read() if self._file or not has_peaks else ():
                check()
                self._add((np.clip(block, -1, 1) * 32767).astype("<i2").tobytes())
                if not has_peaks:
                    self.peaks += _peaks(block)
            if cached and not has_peaks:
                with suppress(WordcueError):
                    write_bytes(cached, bytes(self.peaks), force=True, mode=0o600)
        finally:
            with self._grown:
                self.is_done = True
                self._grown.notify_all()

    def wav(self, first: int, count: int) -> bytes:
        """Waits for these bytes. Past the end of the sound, they are silence."""
        assert self._file
        with self._grown:
            self._grown.wait_for(lambda: self.is_done or self._written >= first + count)
            self._file.seek(first)
            return self._file.read(count).ljust(count, b"\0")

    def _add(self, data: bytes) -> None:
        if self._file:
            with self._grown:
                self._file.seek(self._written)
                self._written += self._file.write(data)
                self._grown.notify_all()


def _peaks(block: Audio) -> bytes:
    """Square roots, so that a byte resolves quiet speech too."""
    size = PEAK_MS * SAMPLES_PER_MS
    frames = np.pad(np.abs(block), (0, -len(block) % size)).reshape(-1, size)
    return bytes((255 * np.sqrt(np.minimum(frames.max(axis=1), 1))).astype(np.uint8))
