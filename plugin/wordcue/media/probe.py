"""What a media file holds."""

import re
import struct
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from av.container import InputContainer
from av.stream import Disposition, Stream
from av.video.stream import VideoStream

from wordcue.core.errors import UsageError
from wordcue.core.model import Picture
from wordcue.media.source import Source, open_media, origin_s
from wordcue.text.languages import parse_language

SIDE_TRACK = Disposition.comment | Disposition.visual_impaired | Disposition.descriptions
SIDE_TRACK_TITLES = ("comment", "kommentar", "comentario", "descri")


@dataclass(frozen=True, slots=True)
class AudioTrack:
    number: int  # among the audio tracks, from 1, as players count
    language: str | None
    is_default: bool
    is_commentary: bool
    codec: str | None  # None where FFmpeg has no decoder
    channel_count: int


@dataclass(frozen=True, slots=True)
class MediaInfo:
    duration_ms: int | None
    picture: Picture | None
    tracks: tuple[AudioTrack, ...]

    @property
    def picture_end_ms(self) -> int | None:
        return self.duration_ms if self.picture else None


def probe(source: Source) -> MediaInfo:
    with open_media(source) as container:
        # Matroska's is counted from timestamp zero, however late the first one is.
        unplayed_ms = int(1000 * origin_s(container)) if container.format.name.startswith("matroska") else 0
        duration_ms = max(container.duration // 1000 - unplayed_ms, 0) if container.duration else None
        stream = picture_stream(container)
        return MediaInfo(duration_ms, _picture(container, stream) if stream else None, audio_tracks(container))


def picture_stream(container: InputContainer) -> VideoStream | None:
    """The first video stream that isn't cover art."""
    moving = (stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic)
    return next((stream for stream in moving if stream.codec_context and stream.codec_context.width), None)


def audio_tracks(container: InputContainer) -> tuple[AudioTrack, ...]:
    return tuple(
        AudioTrack(
            number,
            tagged_language(stream.language),
            bool(stream.disposition & Disposition.default),
            bool(stream.disposition & SIDE_TRACK)
            or any(word in stream.metadata.get("title", "").lower() for word in SIDE_TRACK_TITLES),
            stream.codec_context.codec.canonical_name if stream.codec_context else None,
            stream.codec_context.channels if stream.codec_context else 0,
        )
        for number, stream in enumerate(container.streams.audio, 1)
    )


def stream_end_s(stream: Stream) -> float | None:
    """The last timestamp, by the header."""
    tag = stream.metadata.get("DURATION") or stream.metadata.get("DURATION-eng", "")  # Matroska's way
    if tagged := re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", tag):
        return int(tagged[1]) * 3600 + int(tagged[2]) * 60 + float(tagged[3])
    if stream.duration and stream.time_base:
        return float(((stream.start_time or 0) + stream.duration) * stream.time_base)
    return None


def tagged_language(tag: str | None) -> str | None:
    with suppress(UsageError):
        return parse_language(tag) if tag and tag != "und" else None
    return None


def _picture(container: InputContainer, stream: VideoStream) -> Picture:
    coded = stream.codec_context
    width_px, height_px = round(coded.width * (stream.sample_aspect_ratio or 1)), coded.height
    if _is_on_its_side(stream):
        width_px, height_px = height_px, width_px
    tags = [container.metadata, *(each.metadata for each in container.streams)]
    timecode = next((value for tag in tags for key, value in tag.items() if key.lower() == "timecode"), None)
    rate = stream.guessed_rate
    return Picture(width_px, height_px, Fraction(rate.numerator, rate.denominator) if rate else None, timecode)


def _is_on_its_side(stream: VideoStream) -> bool:
    matrix = stream.codec_context.coded_side_data.get("display_matrix")
    cosine, sine = struct.unpack_from("=2i", matrix) if matrix else (1, 0)
    return bool(abs(sine) > abs(cosine))
