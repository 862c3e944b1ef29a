"""The picture that captions are drawn on: the media's own, or a background for sound alone."""

import math
import shutil
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import ffmpeg
from av.container import InputContainer
from av.video.stream import VideoStream

from wordcue.core.errors import MediaError
from wordcue.core.model import Picture
from wordcue.formats.document import STAND_IN_PICTURE
from wordcue.formats.timecode import standard_rate
from wordcue.media.probe import picture_stream, probe, stream_end_s
from wordcue.media.source import Source, open_media, origin_s
from wordcue.video import system_ffmpeg
from wordcue.video.system_ffmpeg import Node, components

PLAIN_BACKGROUND = "0x1C2230"
# Slides and screen recordings may change once a minute, but captions need frames to change on.
MIN_FRAME_RATE = 23
MAX_FRAME_RATE = 240
UNKNOWN_FRAME_RATE = Fraction(30)
MIN_HOLD_S = 0.25
BT709 = 1  # as H.273 numbers them
HDR_TRANSFERS = (16, 18)  # PQ and HLG
HDR_WHITE_NITS = 203
BT709_TAGS = {"colorspace": "bt709", "color_primaries": "bt709", "color_trc": "bt709"}


@dataclass(frozen=True, slots=True)
class Canvas:
    media: Path
    picture: Picture  # with even sides, as the encoders need, and a steady frame rate
    background: Path | None = None
    is_own: bool = True  # the media's own picture
    is_bt709: bool = True  # otherwise ffmpeg takes it for BT.601

    @staticmethod
    def of(media: Path, background: Path | None = None) -> "Canvas":
        picture = probe(Source(media)).picture
        if background:
            return Canvas(media, steady(_filling(background)), background, is_own=False)
        with open_media(Source(media)) as container:
            if picture is None or (stream := picture_stream(container)) is None:
                return Canvas(media, STAND_IN_PICTURE, is_own=False)
            return Canvas(media, steady(picture), is_bt709=stream.codec_context.colorspace == BT709 or _is_hdr(stream))

    def length_s(self) -> float:
        """Until the picture or the sound ends, whichever is later."""
        with open_media(Source(self.media)) as container:
            stream = picture_stream(container) if self.is_own else None
            if stream and (end_s := stream_end_s(stream)):
                return end_s - float(origin_s(container)) + _hold_s(container, stream)
            # An audio file's stated length may be only a guess, and its packets are quick to read.
            last_s = origin_s(container)
            with suppress(av.FFmpegError):
                for packet in container.demux((*container.streams.audio, *container.streams.video)):
                    if packet.pts is not None and packet.time_base:
                        last_s = max(last_s, (packet.pts + (packet.duration or 0)) * packet.time_base)
            return float(last_s - origin_s(container))

    def video(self, program: str, source: Node, folder: Path, notices: list[str]) -> Node:
        """Frames from zero to the end, also where the picture starts late or stops before the sound."""
        if not self.is_own:
            return self._backdrop(program, folder).filter("trim", duration=f"{self.length_s():.3f}")
        with open_media(Source(self.media)) as container:
            stream = _stream(self.media, container)
            video = self._upright(program, source, stream, notices).filter("format", "yuv420p")
            video = video.filter("fps", str(self.picture.frame_rate), start_time=0)
            hold_s = _hold_s(container, stream)
        return video.filter("tpad", stop_mode="clone", stop_duration=f"{hold_s:.3f}") if hold_s else video

    def frame(self, program: str, folder: Path, time_s: float) -> Node:
        """A stream that starts with the picture at that time."""
        if not self.is_own:
            return self._backdrop(program, folder)
        with open_media(Source(self.media)) as container:
            stream, start_s = _stream(self.media, container), (container.start_time or 0) / 1_000_000
            last_s = (stream_end_s(stream) or math.inf) - 2 / float(stream.guessed_rate or UNKNOWN_FRAME_RATE)
            seek_s = max(min(time_s + float(origin_s(container)), last_s) - start_s, 0)
            # A broadcast stream has no index, and a seek lands past the key frame that is needed.
            early_s = min(seek_s, 10.0) if container.format.name in ("mpegts", "mpeg") else 0.0
            source = ffmpeg.input(
                system_ffmpeg.url(self.media), ss=f"{seek_s - early_s:.3f}", protocol_whitelist="file"
            )
            video = self._upright(program, source, stream, [])
        return video.filter("trim", start=f"{early_s:.3f}") if early_s else video

    def _upright(self, program: str, source: Node, stream: VideoStream, notices: list[str]) -> Node:
        video = source[str(stream.index)].filter("yadif", deint="interlaced")
        video = video.filter("scale", self.picture.width_px, self.picture.height_px).filter("setsar", 1)
        return _without_hdr(program, video, notices) if _is_hdr(stream) else video

    def _backdrop(self, program: str, folder: Path) -> Node:
        """It never ends."""
        size, rate = (self.picture.width_px, self.picture.height_px), str(self.picture.frame_rate)
        if self.background is None:
            video, is_still = ffmpeg.input(f"color={PLAIN_BACKGROUND}:size={size[0]}x{size[1]}", f="lavfi"), True
        else:
            with open_media(Source(self.background)) as container:
                stream, is_still = _stream(self.background, container), _is_still(container)
                if is_still:  # in a picture's name, %d would stand for a frame's number
                    copy = shutil.copyfile(self.background, folder / f"background{self.background.suffix}")
                    video = ffmpeg.input(copy.name)["v:0"]
                else:
                    url = system_ffmpeg.url(self.background)
                    video = ffmpeg.input(url, stream_loop=-1, protocol_whitelist="file")[str(stream.index)]
                video = _without_hdr(program, video, []) if _is_hdr(stream) else video
        video = video.filter("scale", *size, out_color_matrix="bt709", out_range="tv").filter("format", "yuv420p")
        video = video.filter("setsar", 1).filter("setparams", **BT709_TAGS)
        if is_still:  # decoded and scaled once
            video = video.filter("loop", loop=-1, size=1).filter("settb", "AVTB").filter("setpts", f"N/({rate})/TB")
        return video.filter("fps", rate, start_time=0)


def steady(picture: Picture) -> Picture:
    rate = picture.frame_rate if picture.frame_rate and picture.frame_rate <= MAX_FRAME_RATE else UNKNOWN_FRAME_RATE
    width_px, height_px = (side + side % 2 for side in (picture.width_px, picture.height_px))
    return Picture(width_px, height_px, standard_rate(rate * math.ceil(MIN_FRAME_RATE / rate)), picture.timecode)


def _filling(background: Path) -> Picture:
    """A background keeps its shape, at the size of HD: a tall one makes a tall video."""
    with open_media(Source(background)) as container:
        stream, is_still = _stream(background, container), _is_still(container)
        picture = probe(Source(background)).picture or STAND_IN_PICTURE
        sides = picture.width_px, picture.height_px
        if is_still:  # only a decoded photograph tells whether the camera was on its side
            try:
                frame = next(container.decode(stream))
            except (av.FFmpegError, StopIteration) as error:
                raise MediaError(background, "can't be decoded. Save the picture again as PNG or JPEG.") from error
            sides = (frame.height, frame.width) if frame.rotation % 180 else (frame.width, frame.height)
    scale = min(STAND_IN_PICTURE.width_px / max(sides), STAND_IN_PICTURE.height_px / min(sides))
    width_px, height_px = (max(round(side * scale), 2) for side in sides)
    return Picture(width_px, height_px, UNKNOWN_FRAME_RATE if is_still else picture.frame_rate)


def _stream(path: Path, container: InputContainer) -> VideoStream:
    if (stream := picture_stream(container)) is None:
        raise MediaError(path, "holds no picture. Give a PNG, a JPEG or a video.")
    return stream


def _is_still(container: InputContainer) -> bool:
    return container.format.name == "image2" or container.format.name.endswith("_pipe")


def _is_hdr(stream: VideoStream) -> bool:
    return stream.codec_context.color_trc in HDR_TRANSFERS


def _hold_s(container: InputContainer, stream: VideoStream) -> float:
    """How long the sound outlasts the picture."""
    sound_end_s = max((stream_end_s(audio) or 0 for audio in container.streams.audio), default=0)
    end_s = stream_end_s(stream)
    return sound_end_s - end_s if end_s and sound_end_s - end_s > MIN_HOLD_S else 0.0


def _without_hdr(program: str, video: Node, notices: list[str]) -> Node:
    """On HDR, libass's white is the screen's brightest, and 8-bit video would band."""
    if "zscale" not in components(program, "filters"):
        notices.append("This ffmpeg has no zscale filter to convert HDR, so the captions may be glaringly bright.")
        return video
    notices.append("The video is HDR; the captioned copy is converted to standard range.")
    light = video.filter("zscale", transfer="linear", npl=HDR_WHITE_NITS).filter("format", "gbrpf32le")
    mapped = light.filter("zscale", primaries="bt709").filter("tonemap", "mobius", desat=0)
    return mapped.filter("zscale", transfer="bt709", matrix="bt709", range="tv")
