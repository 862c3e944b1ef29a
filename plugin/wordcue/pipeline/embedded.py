"""A container's text track, read as if it were a file."""

from dataclasses import replace

from wordcue.formats import srt
from wordcue.formats.ass_script import COLUMNS
from wordcue.formats.caption_file import CaptionFile
from wordcue.formats.clock import timestamp
from wordcue.formats.document import Document
from wordcue.formats.reading import parse_captions
from wordcue.media.source import Source
from wordcue.media.subtitle_tracks import Event, TextTrack, read_text_track


def read_embedded(media: Source, which: int | str | None = None, *, encoding: str | None = None) -> CaptionFile:
    """ASS and WebVTT stay what they are, and any other text becomes SRT. `which` is a number from 1 or a language."""
    track = read_text_track(media, which)
    name = f"{media.path}, track {track.number}"
    if not track.events:
        return parse_captions(b"WEBVTT\n", name)
    file = parse_captions(_as_file(track), name, encoding=encoding)
    if track.format == "decoded":  # FFmpeg's own tags and sizes are no part of it
        cues = tuple(replace(cue, native=None) for cue in file.cues if cue.lines)
        file = parse_captions(srt.write(Document.of_track(replace(file.track, cues=cues))).encode(), f"{name}.srt")
    return replace(file, track=replace(file.track, language=track.language or file.track.language))


def _as_file(track: TextTrack) -> bytes:
    if track.format == "vtt":
        return b"WEBVTT\n\n" + b"".join(_block(event, ".") for event in track.events)
    if track.format == "srt":
        return b"".join(b"%d\n%s" % (number, _block(event, ",")) for number, event in enumerate(track.events, 1))
    if track.format == "decoded":
        return b"[Events]\n" + b"".join(_dialogue(event, digits=3) for event in track.events)
    head = track.header.replace(b"\r\n", b"\n").rstrip(b"\0").partition(b"[Events]")[0].rstrip()
    columns = ", ".join(
        name.title().replace("Marginl", "MarginL").replace("Marginr", "MarginR").replace("Marginv", "MarginV")
        for name in COLUMNS
    )
    events = sorted(track.events, key=lambda event: event.text.partition(b",")[0].rjust(12))  # as in the script
    return (
        head + f"\n\n[Events]\nFormat: {columns}\n".encode() + b"".join(_dialogue(event, digits=2) for event in events)
    )


def _block(event: Event, mark: str) -> bytes:
    times = f"{timestamp(event.start_ms, mark)} --> {timestamp(event.end_ms, mark)}".encode()
    return b"%s\n%s\n\n" % (
        b" ".join(filter(None, [times, event.settings])),
        event.text.replace(b"\r\n", b"\n").strip(b"\n\0"),
    )


def _dialogue(event: Event, digits: int) -> bytes:
    _, layer, rest = [*event.text.split(b",", 2), b"", b""][:3]
    times = (timestamp(time_ms).removeprefix("0")[: digits - 3 or None] for time_ms in (event.start_ms, event.end_ms))
    return b"Dialogue: %s,%s,%s\n" % (layer, ",".join(times).encode(), rest.strip(b"\r\n\0"))
