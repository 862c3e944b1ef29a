"""The picture at any time, as a JPEG, for video that the browser can't show. Playing asks for one after another."""

import threading
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from fractions import Fraction
from typing import NamedTuple

import av
import numpy as np
from av.format import Flags

from wordcue.core.errors import MediaError
from wordcue.core.model import Picture
from wordcue.media.clock import PlayerClock
from wordcue.media.probe import picture_stream
from wordcue.media.source import Source, open_media, origin_s

LONG_SIDE_PX = 960
RUN_ON_S = 2.0  # nearer than this, decoding on is quicker than seeking
JPEG_QUANTISER = "4"


class Keyframe(NamedTuple):
    time_s: float
    byte: int
    offset_s: float  # from its timestamps to the player's clock


def reduced(picture: Picture) -> tuple[int, int]:
    """Even sides of a size that is quick to send."""
    scale = LONG_SIDE_PX / max(picture.width_px, picture.height_px)
    return max(2 * round(picture.width_px * scale / 2), 2), max(2 * round(picture.height_px * scale / 2), 2)


class Stills:
    def __init__(self, source: Source, picture: Picture) -> None:
        self._source, self._size, self._lock, self._stack = source, reduced(picture), threading.Lock(), ExitStack()
        self._container = self._stack.enter_context(open_media(source))
        stream = picture_stream(self._container)
        assert stream
        self._stream, self._tick_s = stream, float(stream.time_base or 0)
        stream.codec_context.thread_type = "AUTO"
        self._frame_s = 1 / float(picture.frame_rate or 25)
        flags = self._container.format.flags
        self._may_jump = bool(flags & Flags.ts_discont.value)
        # A broadcast stream has no index, and its timestamps may start again at any point.
        self._keyframes = self._indexed() if self._may_jump and not flags & Flags.no_byte_seek.value else []
        self._frames: Iterator[tuple[float, av.VideoFrame]] = iter(())
        self._shown: tuple[float, av.VideoFrame] | None = None
        self._next: tuple[float, av.VideoFrame] | None = None
        self._asked_s = 0.0

    def at(self, time_ms: int) -> bytes:
        time_s = (time_ms + 0.5) / 1000  # cue times are rounded to the millisecond
        with self._lock:
            if not self._shown or not min(self._shown[0], self._asked_s) <= time_s <= self._asked_s + RUN_ON_S:
                self._seek(time_s)
            self._asked_s = time_s
            while self._next and self._next[0] <= time_s:
                self._shown, self._next = self._next, next(self._frames, None)
            if not self._shown:
                raise MediaError(self._source.path, "its picture can't be decoded here. Export it again.")
            return self._encoded(self._shown[1])

    def close(self) -> None:
        with self._lock:
            self._stack.close()

    def _seek(self, time_s: float) -> None:
        for back_s in (0, 2, 15):  # some containers land after the time, or between keyframes
            target_s, offset_s = time_s - back_s, -float(origin_s(self._container))
            with suppress(av.FFmpegError):
                if self._keyframes:
                    index = bisect_right(self._keyframes, target_s, key=lambda key: key.time_s)
                    _, byte, offset_s = self._keyframes[max(index - 1, 0)]
                    self._container.seek(byte, unsupported_byte_offset=True)
                else:
                    self._container.seek(round((max(target_s, 0) - offset_s) / self._tick_s), stream=self._stream)
            self._frames = self._decoded(offset_s, max(target_s, 0))
            self._shown, self._next = next(self._frames, None), next(self._frames, None)
            if target_s <= 0 or (self._shown and self._shown[0] <= time_s):
                return

    def _decoded(self, offset_s: float, time_s: float) -> Iterator[tuple[float, av.VideoFrame]]:
        clock = PlayerClock(-offset_s, may_jump=self._may_jump)
        offsets_s: dict[int | None, float] = {}  # a frame may leave the decoder after the clock has jumped
        for packet in self._followed(clock):
            offsets_s[packet.pts] = clock.offset_s
            with suppress(av.FFmpegError):  # players pass over a damaged packet too
                for frame in self._stream.decode(packet):
                    offset_s = offsets_s.pop(frame.pts, clock.offset_s)
                    time_s = time_s + self._frame_s if frame.pts is None else frame.pts * self._tick_s + offset_s
                    yield time_s, frame

    def _indexed(self) -> list[Keyframe]:
        clock = PlayerClock(float(origin_s(self._container)), may_jump=True)
        return [
            Keyframe(packet.pts * self._tick_s + clock.offset_s, packet.pos, clock.offset_s)
            for packet in self._followed(clock)
            if packet.is_keyframe and packet.pts is not None and packet.pos is not None
        ]

    def _followed(self, clock: PlayerClock) -> Iterator["av.Packet[av.VideoStream]"]:
        with suppress(av.FFmpegError, IndexError):
            for packet in self._container.demux(self._stream):
                if packet.dts is not None:
                    clock.follow(0, packet.dts * self._tick_s, (packet.duration or 0) * self._tick_s)
                yield packet

    def _encoded(self, frame: av.VideoFrame) -> bytes:
        width_px, height_px = self._size
        if turns := round(frame.rotation / 90) % 4:
            sides = (height_px, width_px) if turns % 2 else self._size
            pixels = np.rot90(frame.reformat(*sides, "rgb24").to_ndarray(), turns)
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels, np.uint8), "rgb24")
        encoder = av.CodecContext.create("mjpeg", "w")
        encoder.width, encoder.height, encoder.pix_fmt = width_px, height_px, "yuvj420p"
        encoder.time_base, encoder.options = Fraction(1, 25), {"qmin": JPEG_QUANTISER, "qmax": JPEG_QUANTISER}
        small = frame.reformat(width_px, height_px, "yuvj420p", dst_colorspace="ITU601")
        return b"".join(map(bytes, [*encoder.encode(small), *encoder.encode(None)]))
