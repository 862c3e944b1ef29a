"""Subtitles into other subtitles, with no model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.model import Picture
from wordcue.core.notices import Notice, clock
from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.core.track import Track
from wordcue.formats import FORMATS
from wordcue.formats.caption_file import CaptionFile
from wordcue.formats.document import AsRead, transcript_of
from wordcue.formats.reading import read_caption_file, whole
from wordcue.formats.timecode import parse_rate, standard_rate
from wordcue.media.source import MEDIA_SUFFIXES, Source
from wordcue.pipeline.bilingual import merged
from wordcue.pipeline.checking import named_language
from wordcue.pipeline.delivery import Delivery, Done
from wordcue.pipeline.options import IS_FILE, CaptionOptions, Options
from wordcue.pipeline.result import Captions

Rate = str | float | Fraction
_SHIFT = re.compile(r"([+−-]?)(?:(?:(\d{1,4}):)?(\d{1,4}):)?(\d{1,9}(?:[.,]\d{0,9})?|[.,]\d{1,9}) ?(ms|s)?")


@dataclass(frozen=True, slots=True)
class ConvertOptions(Options):
    track: int | str | None = None
    shift_ms: int = 0
    from_fps: Rate | None = None
    fps: Rate | None = None
    merge: str | Path | None = field(default=None, metadata=IS_FILE)
    merge_track: int | str | None = None
    language: str | None = None
    speakers: bool = True
    encoding: str | None = None
    preset: str | Path = field(default="default", metadata=IS_FILE)
    overrides: Mapping[str, object] = field(default_factory=dict)


def convert(
    subtitles: str | Path,
    *,
    track: int | str | None = None,
    shift_ms: int = 0,
    from_fps: Rate | None = None,
    fps: Rate | None = None,
    merge: str | Path | None = None,
    merge_track: int | str | None = None,
    language: str | None = None,
    speakers: bool = True,
    encoding: str | None = None,
    preset: str | Path = "default",
    overrides: Mapping[str, object] = {},
    media: str | Path | Source | None = None,
) -> Captions:
    """Read subtitles, to save in any format, burn or embed. Their text and breaks stay, and no model is loaded.

    Args:
        subtitles: A subtitle file, the JSON of edited captions, or a video with a text track.
        track: Which of a video's subtitle tracks to read: a number from 1, or a language.
        shift_ms: Added to every time, after any change of frame rate.
        from_fps: The frame rate that they were timed for. Times are stretched from it to `fps`.
        fps: The frame rate to count timecodes in, such as 25 or "23.976". By default, the video's or the file's.
        merge: Subtitles in a second language, whose lines go beneath the first's.
        merge_track: Which subtitle track of `merge`, or else of `subtitles`, is the second language.
        language: That of the text. By default, what the file says or a name such as film.fr.srt.
        speakers: Keep the speakers' names, as labels in the text where a format has no other means.
        encoding: That of a file which isn't Unicode, such as "cp1252".
        preset: The name of a built-in preset, or a TOML file. Only its look is used.
        overrides: Any of a preset's keys, with the values to use instead.
        media: The video, for its size and frame rate.
    """
    return converted(Path(subtitles), ConvertOptions.among(locals()), None if media is None else Source.of(media))


def run_convert(
    subtitles: Path,
    options: ConvertOptions,
    delivery: Delivery,
    media: Path | None,
    on_progress: OnProgress = ignore_progress,
) -> Done:
    """`convert`, and write the outputs."""
    media = media or (subtitles if _is_media(subtitles) else None)
    captions = converted(subtitles, options, Source(media) if media else None)
    delivery.check(subtitles, media, captions.transcript.language, options.files().values())
    return delivery.deliver(captions, subtitles, media, on_progress)


def converted(path: Path, options: ConvertOptions, media: Source | None) -> Captions:
    old_rate, rate = (None if each is None else parse_rate(each) for each in (options.from_fps, options.fps))
    if options.track is not None and not _is_media(path):
        raise UsageError(f"{path}: is not a video, so --track chooses nothing. Leave it out.")
    picture = _picture(media or (Source(path) if _is_media(path) else None))
    video_rate = standard_rate(picture.frame_rate) if picture and picture.frame_rate else None
    if old_rate and not (rate or video_rate):
        raise UsageError("--from-fps needs the new frame rate. Give it with --fps, or the video with --media.")
    stretch = old_rate / (rate or video_rate or old_rate) if old_rate else Fraction(1)

    def move(time_ms: int) -> int:
        return max((round(time_ms * stretch) if old_rate else time_ms) + round(options.shift_ms), 0)

    track, file = _read(path, options.track, options.encoding, old_rate or rate or video_rate)
    as_given = track
    if options.merge is not None or options.merge_track is not None:
        if options.merge is None and not _is_media(path):
            raise UsageError(f"{path}: is not a video, so it has no second track. Give that file with --merge.")
        second, _ = _read(
            Path(options.merge or path), options.merge_track, options.encoding, old_rate or rate or video_rate
        )
        track = merged(track, second)
    if track.speakers and not options.speakers:
        track = replace(track, speakers=())
    if early := [cue for cue in track.cues if cue.end_ms > 0 and move(cue.end_ms) == 0]:
        cause = f"the shift puts {len(early)} of its cues before zero, from the one at {clock(early[0].start_ms)}"
        raise WordcueError(f"{path}: {cause}. Shift it less, or remove those cues.")
    # A file with slips in it is written afresh, which mends them.
    keeps_text = track is as_given and not options.language and file and not (file.flaws or file.rolls_up)
    moves = bool(options.shift_ms) or stretch != 1
    cues = tuple(cue.moved(move(cue.start_ms), move(cue.end_ms)) for cue in track.cues) if moves else track.cues
    track = replace(track, cues=cues, language=_language(options.language) or track.language or named_language(path))
    as_read = None
    if keeps_text and file and (rate is None or file.frame_rate in (None, rate)):
        if file.restamp and not (file.format in ("ttml", "itt") and not _is_utf8(file)):
            as_read = AsRead(FORMATS[file.format].suffix, cues, file.restamp(lambda _, ms: move(ms)).encode())
        elif file.format in ("scc", "stl") and not moves:
            as_read = AsRead(FORMATS[file.format].suffix, cues, file.source.data)
    transcript = replace(transcript_of(track), picture=picture, notices=_mended(file))
    preset = CaptionOptions(options.preset, options.overrides).load_preset(track.language)
    own_rate = None if video_rate or not file or file.format in ("scc", "stl") else file.frame_rate
    return replace(Captions.of(transcript, track, preset, edited=True), frame_rate=rate or own_rate, as_read=as_read)


def parse_shift(text: str) -> int:
    """Milliseconds, from seconds such as -2.5, a clock time such as 1:00:00, or 250ms."""
    if not (parts := _SHIFT.fullmatch(text.strip().lower())):
        raise UsageError(f"{text!r} is not a shift. Give seconds such as -2.5, a time such as 1:00:00, or 250ms.")
    sign, hours, minutes, number, unit = parts.groups("")
    shift_ms = round(float(number.replace(",", ".")) * (1 if unit == "ms" else 1000))
    shift_ms += 60_000 * (60 * int(hours or 0) + int(minutes or 0))
    return shift_ms if sign in ("", "+") else -shift_ms


def _read(
    path: Path, which: int | str | None, encoding: str | None, rate: Fraction | None
) -> tuple[Track, CaptionFile | None]:
    if path.suffix.lower() == ".json":
        from wordcue.formats.transcript_json import read_saved

        if (track := read_saved(path, encoding=encoding)[1]) is None:
            raise UsageError(f"{path}: is a transcript, with words and no cues. Make cues of it with: wordcue render")
        return track, None
    if _is_media(path):
        from wordcue.pipeline.embedded import read_embedded

        file = whole(read_embedded(Source(path), which, encoding=encoding))
    else:
        file = whole(read_caption_file(path, encoding=encoding, frame_rate=rate))
    if not file.cues:
        raise WordcueError(f"{file.source.name}: has no cues. Is it the right file?")
    return file.track, file


def _is_media(path: Path) -> bool:
    return path.suffix.lower() in MEDIA_SUFFIXES


def _is_utf8(file: CaptionFile) -> bool:
    """XML names its own encoding, which must stay true."""
    return file.source.data.isascii() or file.source.codec.lower().startswith("utf-8")


def _picture(media: Source | None) -> Picture | None:
    if media is None:
        return None
    from wordcue.media.probe import probe

    return probe(media).picture


def _language(named: str | None) -> str | None:
    if not named:
        return None
    from wordcue.text.languages import parse_language

    return parse_language(named)


def _mended(file: CaptionFile | None) -> tuple[Notice, ...]:
    notices = [Notice("Its lines roll up, and each is now written once.", "format")] if file and file.rolls_up else []
    if file and file.flaws:
        first, more = file.flaws[0], f", and {len(file.flaws) - 1} more" * (len(file.flaws) > 1)
        notices.append(Notice(f"Mended a slip in line {first.line} ({first.message}){more}.", "format"))
    return tuple(notices)
