"""The text tracks inside a container, each as a subtitle file of its own."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from wordcue.core.errors import UsageError, WordcueError
from wordcue.media.probe import tagged_language
from wordcue.media.source import Source, open_media, origin_s

if TYPE_CHECKING:
    from av.container import InputContainer
    from av.subtitles.stream import SubtitleStream

PICTURE_CODECS = ("pgssub", "hdmv_pgs_subtitle", "dvdsub", "dvd_subtitle", "dvbsub", "dvb_subtitle", "xsub")
STORED_AS_TYPED = {"subrip": "srt", "srt": "srt", "webvtt": "vtt", "ass": "ass", "ssa": "ass"}


class Event(NamedTuple):
    start_ms: int
    end_ms: int
    text: bytes  # for ASS: order, layer, style, actor, three margins, effect and text
    settings: bytes = b""  # WebVTT's


@dataclass(frozen=True, slots=True)
class TextTrack:
    number: int  # from 1, among the subtitle tracks
    language: str | None
    format: str  # "srt", "vtt" or "ass"; "decoded" has ASS's events and no styles of its own
    header: bytes
    events: tuple[Event, ...]


def read_text_track(source: Source, which: int | str | None = None) -> TextTrack:
    """`which` is a number from 1 or a language. It may be left out where there is one text track."""
    import av

    with open_media(source) as container:
        number, stream = _chosen(source, container, which)
        format, origin = STORED_AS_TYPED.get(_codec(stream), "decoded"), origin_s(container)
        events = []
        try:
            for packet in container.demux(stream):
                if packet.pts is None or not packet.size or packet.time_base is None:
                    continue
                start_s = packet.pts * packet.time_base - origin
                end_s = start_s + (packet.duration or 0) * packet.time_base
                texts = (
                    [getattr(each, "ass", b"") for each in stream.decode(packet)]
                    if format == "decoded"
                    else [bytes(packet)]
                )
                settings = b"".join(
                    bytes(each) for each in packet.iter_sidedata() if each.data_type == "webvtt_settings"
                )
                events += [
                    Event(max(round(1000 * start_s), 0), max(round(1000 * end_s), 0), text, settings) for text in texts
                ]
        except av.FFmpegError as error:
            cause = f"subtitle track {number} is damaged ({error.strerror})"
            raise WordcueError(f"{source.path}: {cause}. Check that it plays, or export it again.") from error
        header = stream.codec_context.extradata or b""
        return TextTrack(number, tagged_language(stream.language), format, header, tuple(events))


def _codec(stream: "SubtitleStream") -> str:
    return stream.codec_context.name if stream.codec_context else ""


def _is_forced(stream: "SubtitleStream") -> bool:
    from av.stream import Disposition

    return bool(stream.disposition & Disposition.forced)


def _chosen(source: Source, container: "InputContainer", which: int | str | None) -> tuple[int, "SubtitleStream"]:
    from wordcue.text.languages import parse_language

    streams = dict(enumerate(container.streams.subtitles, 1))
    if not streams:
        raise WordcueError(f"{source.path}: has no subtitle track. Make captions with: wordcue {source.path}")
    if which is None:
        wanted = list(streams)
    elif str(which).strip().isdecimal():
        wanted = [number for number in streams if str(number) == str(which).strip()]
    else:
        language = parse_language(str(which))
        wanted = [number for number, stream in streams.items() if tagged_language(stream.language) == language]
    texts = [number for number in wanted if _codec(streams[number]) not in ("", *PICTURE_CODECS)]
    if wanted and not texts:
        raise WordcueError(
            f"{source.path}: those subtitles are pictures, not text. Read them with an OCR program first."
        )
    full = [number for number in texts if not _is_forced(streams[number])] or texts
    if len(full) != 1:
        listed = ", ".join(
            f"{n} ({tagged_language(each.language) or 'no language'}{', forced' * _is_forced(each)})"
            for n, each in streams.items()
        )
        cause = "has several subtitle tracks" if full else f"has no subtitle track '{which}'"
        raise UsageError(f"{source.path}: {cause}. Choose one with --track: {listed}.")
    return full[0], streams[full[0]]
