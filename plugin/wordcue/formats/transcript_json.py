"""The transcript as JSON, in seconds. Reading needs only words with text, start and end, so other tools can feed it."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import asdict, replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.files import read_text
from wordcue.core.model import Origin, Picture, Sound, Speaker, Task, Transcript, Word
from wordcue.core.notices import Notice
from wordcue.core.track import Cue, Track
from wordcue.formats import track_json
from wordcue.formats.document import Document
from wordcue.formats.escapes import one_line
from wordcue.formats.json_fields import (
    confidence_of,
    listed,
    optional,
    span_fields,
    span_ms,
    speaker_id,
    speakers_in,
    time_ms,
    unquoted,
    word_fields,
    words_of,
)
from wordcue.text.languages import base_language, parse_language
from wordcue.text.scripts import is_unspaced

VERSION = 1
LIMIT_MB = 200
MAX_SIDE_PX = 65536
MAX_FRAME_RATE = 100_000
MAX_STEP_BACK_MS = 1000
_UNSPACED_LANGUAGES = ("zh", "yue", "ja")
_ANONYMOUS = re.compile(r"(?:speaker|spk|s)?[ _-]?(?:\d+|[a-z])|unknown", re.IGNORECASE)
_SHAPE = '{"words": [{"text": "Hello", "start": 0.5, "end": 0.9}]}'
_encode = json.JSONEncoder(ensure_ascii=False).encode


def write(document: Document) -> str:
    return dumps(document.transcript, document.track if document.saves_track else None)


def dumps(transcript: Transcript, track: Track | None = None) -> str:
    """A word a line, so that the file is easy to read, mend and compare."""
    return assembled(transcript, map(word_row, transcript.words), track, map(cue_row, track.cues if track else ()), {})


def word_row(word: Word) -> str:
    return _encode(word_fields(word))


def cue_row(cue: Cue) -> str:
    return _encode(track_json.cue_fields(cue))


def assembled(
    transcript: Transcript, words: Iterable[str], track: Track | None, cues: Iterable[str], extra: dict[str, object]
) -> str:
    """`dumps`, from rows that a caller who saves often can keep. Reading passes over the `extra` keys."""
    picture, shots_ms, duration_ms = transcript.picture, transcript.shots_ms, transcript.duration_ms
    head = {
        "version": VERSION,
        "language": transcript.language,
        "duration": None if duration_ms is None else duration_ms / 1000,
        "backend": transcript.backend,
        "picture": picture and _picture_fields(picture),
        "shots": None if shots_ms is None else [shot_ms / 1000 for shot_ms in shots_ms],
        "notices": transcript.notices,
        "notice_details": [_notice_fields(notice) for notice in transcript.notices],
        "origin": transcript.origin and asdict(transcript.origin),
        "speakers": list(map(asdict, transcript.speakers)),
        "sounds": None if transcript.sounds is None else list(map(_sound_fields, transcript.sounds)),
    }
    # ASCII escapes, because a notice may quote a file name that is not valid Unicode.
    fields = [f'"{key}": {json.dumps(value)}' for key, value in (head | extra).items()]
    fields.append(f'"words": {_rows(words)}')
    if track is not None:
        fields.append(f'"track": {_encode(track_json.head_fields(track))[:-1]}, "cues": {_rows(cues)}}}')
    return "{\n  " + ",\n  ".join(fields) + "\n}\n"


def _rows(rows: Iterable[str]) -> str:
    return "[\n    " + ",\n    ".join(rows) + "\n  ]"


def _notice_fields(notice: str) -> dict[str, Any]:
    notice = notice if isinstance(notice, Notice) else Notice(notice)
    return {"kind": notice.kind, "spans": [span_fields(*span) for span in notice.spans_ms]}


def _sound_fields(sound: Sound) -> dict[str, Any]:
    return {"label": sound.label, **span_fields(sound.start_ms, sound.end_ms), "confidence": float(sound.confidence)}


def _picture_fields(picture: Picture) -> dict[str, object]:
    rate = picture.frame_rate and str(picture.frame_rate)
    return {"width": picture.width_px, "height": picture.height_px, "frame_rate": rate, "timecode": picture.timecode}


def read_transcript(path: str | Path, *, encoding: str | None = None) -> Transcript:
    return read_saved(path, encoding=encoding)[0]


def read_saved(path: str | Path, *, encoding: str | None = None) -> tuple[Transcript, Track | None]:
    """The transcript, and the cues if someone edited them."""
    return load_saved(read_text(Path(path), LIMIT_MB, encoding), str(path))


def loads(text_or_bytes: str | bytes, name: str) -> Transcript:
    return load_saved(text_or_bytes, name)[0]


def load_saved(text_or_bytes: str | bytes, name: str) -> tuple[Transcript, Track | None]:
    """`name` is what messages call the source."""
    try:
        data = json.loads(text_or_bytes.removeprefix("\ufeff") if isinstance(text_or_bytes, str) else text_or_bytes)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise WordcueError(f"{name}: not valid JSON at {place} ({error.msg}). It should look like {_SHAPE}") from error
    except UnicodeDecodeError as error:
        raise WordcueError(f"{name}: not Unicode text, as JSON must be. Save it as UTF-8.") from error
    except (RecursionError, ValueError) as error:
        raise WordcueError(
            f"{name}: nested too deeply, or a number is too long. It should look like {_SHAPE}"
        ) from error
    version = data.get("version") if isinstance(data, dict) else None
    if isinstance(version := unquoted(version), int | float) and version > VERSION:
        raise WordcueError(
            f"{name}: is version {data['version']}, and this wordcue reads up to {VERSION}. Upgrade wordcue."
        )
    if isinstance(data, dict) and "words" not in data and (words := _words_of_segments(data)):
        data["words"] = words
    if not isinstance(data, dict) or not isinstance(data.get("words"), list):
        raise WordcueError(f'{name}: has no list of "words". It should look like {_SHAPE}')
    try:
        transcript = _transcript(data)
        if "backend" not in data:
            return _from_other_tool(_with_speakers(transcript, _segments(data))), None
        track = optional(data, "track", dict)
        return transcript, None if track is None else track_json.track_of(track)
    except ValueError as error:
        raise WordcueError(f"{name}: {error}.") from error


def _transcript(data: dict[str, Any]) -> Transcript:
    duration, picture = data.get("duration"), optional(data, "picture", dict)
    shots = optional(data, "shots", list)
    return Transcript(
        words=words_of(data["words"]),
        language=optional(data, "language", str),
        duration_ms=None if duration is None else time_ms(duration, "duration"),
        picture=None if picture is None else _picture(picture),
        shots_ms=None if shots is None else tuple(sorted(time_ms(shot, "shots") for shot in shots)),
        backend=optional(data, "backend", str),
        notices=_notices(data),
        speakers=speakers_in(data),
        sounds=None if data.get("sounds") is None else tuple(map(_sound, listed(data, "sounds"))),
        origin=_origin(optional(data, "origin", dict) or {}) if "backend" in data else None,
    )


def _notices(data: dict[str, Any]) -> tuple[Notice, ...]:
    lines, details = optional(data, "notices", list) or [], listed(data, "notice_details")
    return tuple(
        Notice(one_line(str(line)), optional(detail, "kind", str) or "note", map(span_ms, listed(detail, "spans")))
        for line, detail in zip(lines, details if len(details) == len(lines) else [{}] * len(lines), strict=True)
    )


def _sound(fields: dict[str, Any]) -> Sound:
    if not (label := optional(fields, "label", str)):
        raise ValueError('a sound has no "label". Give it one, such as "applause"')
    return Sound(one_line(label), *span_ms(fields), confidence_of(fields))


def _origin(fields: dict[str, Any]) -> Origin | None:
    key, task = optional(fields, "media_key", str), fields.get("task", "transcribe")
    if task not in get_args(Task):
        raise ValueError(f'"task" must be one of {", ".join(get_args(Task))}, not {task!r:.40}')
    return Origin(key, tuple(listed(fields, "audio_tracks", int)), task) if key else None


def _segments(data: dict[str, Any]) -> list[dict[str, Any]]:
    segments = data.get("segments")
    return [each for each in segments if isinstance(each, dict)] if isinstance(segments, list) else []


def _words_of_segments(data: dict[str, Any]) -> list[Any]:
    """Whisper and WhisperX list the words under each segment."""
    return [word for each in _segments(data) if isinstance(each.get("words"), list) for word in each["words"]]


def _with_speakers(transcript: Transcript, segments: list[dict[str, Any]]) -> Transcript:
    """Others may name the speaker of a segment and not of its words, and seldom list their speakers."""
    turns = sorted((span_ms(each)[0], voice) for each in segments if (voice := speaker_id(each.get("speaker"))))

    def placed(word: Word) -> Word:
        turn = max(bisect_right(turns, word.middle_ms, key=lambda each: each[0]) - 1, 0)
        return word if word.speaker else replace(word, speaker=turns[turn][1])

    words = tuple(map(placed, transcript.words)) if turns else transcript.words
    known = {speaker.id: speaker for speaker in transcript.speakers}
    voices = filter(None, dict.fromkeys(word.speaker for word in words))
    speakers = (known.get(voice) or Speaker(voice, None if _ANONYMOUS.fullmatch(voice) else voice) for voice in voices)
    return replace(transcript, words=words, speakers=tuple(speakers))


def _from_other_tool(transcript: Transcript) -> Transcript:
    """Others don't say where spaces go, may name the language in full, and may list words in any order."""
    language = transcript.language
    if language and not re.fullmatch(r"[a-zA-Z]{2}([-_]\w+)*", language):
        try:
            language = parse_language(language)
        except UsageError:
            language = None  # such as "auto"
    words = list(transcript.words)
    may_join = base_language(language) in _UNSPACED_LANGUAGES or any(map(is_unspaced, set(transcript.text)))
    for index, (before, word) in enumerate(pairwise(transcript.words), 1):
        if word.start_ms < before.start_ms - MAX_STEP_BACK_MS:
            raise ValueError(
                f"{word.text!r:.40} at {word.start_ms / 1000} s follows a later word. Sort the words by start"
            )
        if may_join and _are_joined(before.text, word.text, language):
            words[index] = replace(word, joined=True)
    return replace(transcript, words=tuple(words), language=language)


def _are_joined(before: str, after: str, language: str | None) -> bool:
    unspaced = (is_unspaced(before[-1]), is_unspaced(after[:1]))
    if base_language(language) not in _UNSPACED_LANGUAGES:
        return all(unspaced)
    # These put no space around a number or a Latin word either, which some tools give a character at a time.
    return any(unspaced) or len(before) == len(after) == 1 or after.startswith("%")


def _picture(fields: dict[str, Any]) -> Picture:
    width, height, rate = fields.get("width"), fields.get("height"), fields.get("frame_rate")
    if not (type(width) is int and type(height) is int and 0 < width <= MAX_SIDE_PX and 0 < height <= MAX_SIDE_PX):
        raise ValueError('"picture" needs a "width" and a "height" in whole pixels')
    return Picture(width, height, None if rate is None else _frame_rate(rate), optional(fields, "timecode", str))


def _frame_rate(value: object) -> Fraction:
    if re.fullmatch(r"[0-9]{1,20}(\.[0-9]{1,20}|/[1-9][0-9]{0,19})?", str(value)):
        rate = Fraction(str(value))
        if 0 < rate <= MAX_FRAME_RATE:
            return rate
    raise ValueError(f'"frame_rate" must be like 25 or "30000/1001", not {value!r:.40}')
