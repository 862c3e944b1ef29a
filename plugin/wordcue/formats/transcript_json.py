"""The transcript as JSON, in seconds. Reading needs only words with text, start and end, so other tools can feed it."""

import json
import re
from dataclasses import asdict, replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any

from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.files import read_text
from wordcue.core.model import Origin, Picture, Transcript, Word
from wordcue.core.notices import Notice
from wordcue.formats.document import Document
from wordcue.formats.escapes import one_line
from wordcue.text.languages import base_language, parse_language
from wordcue.text.scripts import is_unspaced

VERSION = 1
LIMIT_MB = 200
MAX_TIME_S = 1000 * 3600
MAX_SIDE_PX = 65536
MAX_FRAME_RATE = 100_000
MAX_STEP_BACK_MS = 1000
_NUMBERS = (float, int)  # compared exactly, as a bool is an int too
_SHAPE = '{"words": [{"text": "Hello", "start": 0.5, "end": 0.9}]}'
_encode = json.JSONEncoder(ensure_ascii=False).encode


def write(document: Document) -> str:
    return dumps(document.transcript)


def dumps(transcript: Transcript) -> str:
    """A word a line, so that the file is easy to read, mend and compare."""
    picture, shots_ms, duration_ms = transcript.picture, transcript.shots_ms, transcript.duration_ms
    head = {
        "version": VERSION,
        "language": transcript.language,
        "duration": None if duration_ms is None else duration_ms / 1000,
        "backend": transcript.backend,
        "picture": picture and _picture_fields(picture),
        "shots": None if shots_ms is None else [shot_ms / 1000 for shot_ms in shots_ms],
        "notices": transcript.notices,
        "origin": transcript.origin and asdict(transcript.origin),
    }
    # ASCII escapes, because a notice may quote a file name that is not valid Unicode.
    fields = "".join(f'  "{key}": {json.dumps(value)},\n' for key, value in head.items())
    words = ",\n".join(map(_word_line, transcript.words))
    return f'{{\n{fields}  "words": [\n{words}\n  ]\n}}\n'


def _picture_fields(picture: Picture) -> dict[str, object]:
    rate = picture.frame_rate and str(picture.frame_rate)
    return {"width": picture.width_px, "height": picture.height_px, "frame_rate": rate, "timecode": picture.timecode}


def _word_line(word: Word) -> str:
    flags = ', "joined": true' * word.joined + ', "ends_cue": true' * word.ends_cue
    times = f'"start": {word.start_ms / 1000}, "end": {word.end_ms / 1000}'
    return f'    {{"text": {_encode(word.text)}, {times}, "confidence": {float(word.confidence)}{flags}}}'


def read_transcript(path: str | Path) -> Transcript:
    return loads(read_text(Path(path), LIMIT_MB), str(path))


def loads(text_or_bytes: str | bytes, name: str) -> Transcript:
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
    if isinstance(version := _unquoted(version), int | float) and version > VERSION:
        raise WordcueError(
            f"{name}: is version {data['version']}, and this wordcue reads up to {VERSION}. Upgrade wordcue."
        )
    if not isinstance(data, dict) or not isinstance(data.get("words"), list):
        raise WordcueError(f'{name}: has no list of "words". It should look like {_SHAPE}')
    try:
        transcript = _transcript(data)
        return transcript if "backend" in data else _from_other_tool(transcript)
    except ValueError as error:
        raise WordcueError(f"{name}: {error}.") from error


def _transcript(data: dict[str, Any]) -> Transcript:
    duration, picture = data.get("duration"), _optional(data, "picture", dict)
    shots = _optional(data, "shots", list)
    return Transcript(
        words=_words(data["words"]),
        language=_optional(data, "language", str),
        duration_ms=None if duration is None else _time_ms(duration, "duration"),
        picture=None if picture is None else _picture(picture),
        shots_ms=None if shots is None else tuple(sorted(_time_ms(shot, "shots") for shot in shots)),
        backend=_optional(data, "backend", str),
        notices=tuple(Notice(one_line(str(notice))) for notice in _optional(data, "notices", list) or ()),
        origin=_origin(_optional(data, "origin", dict) or {}),
    )


def _origin(fields: dict[str, Any]) -> Origin | None:
    key, tracks = _optional(fields, "media_key", str), _optional(fields, "audio_tracks", list) or ()
    return Origin(key, tuple(tracks), fields.get("task", "transcribe")) if key else None


def _from_other_tool(transcript: Transcript) -> Transcript:
    """Others don't say where spaces go, may name the language in full, and may list words in any order."""
    language = transcript.language
    if language and not re.fullmatch(r"[a-zA-Z]{2}([-_]\w+)*", language):
        try:
            language = parse_language(language)
        except UsageError:
            language = None  # such as "auto"
    words = list(transcript.words)
    for index, (before, word) in enumerate(pairwise(transcript.words), 1):
        if word.start_ms < before.start_ms - MAX_STEP_BACK_MS:
            raise ValueError(
                f"{word.text!r:.40} at {word.start_ms / 1000} s follows a later word. Sort the words by start"
            )
        if _are_joined(before.text, word.text, language):
            words[index] = replace(word, joined=True)
    return replace(transcript, words=tuple(words), language=language)


def _are_joined(before: str, after: str, language: str | None) -> bool:
    unspaced = (is_unspaced(before[-1]), is_unspaced(after[:1]))
    if base_language(language) not in ("zh", "yue", "ja"):
        return all(unspaced)
    # These put no space around a number or a Latin word either, which some tools give a character at a time.
    return any(unspaced) or len(before) == len(after) == 1 or after.startswith("%")


def _optional(data: dict[str, Any], key: str, kind: type) -> Any:
    value = data.get(key)
    if value is not None and not isinstance(value, kind):
        expected = "text" if kind is str else "a list" if kind is list else "an object"
        raise ValueError(f'"{key}" must be {expected}, not {value!r:.40}. Correct it or leave it out')
    return value


def _words(entries: list[Any]) -> tuple[Word, ...]:
    words = []
    for number, entry in enumerate(entries, 1):
        try:
            word = _word(entry)
        except ValueError as error:
            raise ValueError(f"word {number}: {error}") from error
        if word.text:
            words.append(word)
    return tuple(words)


def _word(entry: Any) -> Word:
    if not isinstance(entry, dict):
        raise ValueError(f'must be an object with "text", "start" and "end", not {entry!r:.40}')
    text = entry.get("text", entry.get("word"))  # Whisper's tools and OpenAI's API say "word"
    if not isinstance(text, str):
        raise ValueError('has no "text"' if text is None else f'"text" must be in quotes, not {text!r:.40}')
    if not text.isprintable():
        text = re.sub(" +", " ", one_line(text)).encode(errors="replace").decode()
    start_ms, end_ms = _time_ms(entry.get("start"), "start"), _time_ms(entry.get("end"), "end")
    if end_ms < start_ms:
        raise ValueError(f"ends at {entry['end']} s, before it starts at {entry['start']} s. Correct its times")
    confidence = _unquoted(entry.get("confidence"))
    if confidence is None:
        confidence = 1.0
    elif type(confidence) not in _NUMBERS or not 0 <= confidence <= 1:
        raise ValueError(f'"confidence" must be a number from 0 to 1, not {confidence!r:.40}')
    return Word(text.strip(), start_ms, end_ms, confidence, entry.get("joined") is True, entry.get("ends_cue") is True)


def _unquoted(value: Any) -> Any:
    return float(value) if isinstance(value, str) and re.fullmatch(r"[0-9]+(\.[0-9]+)?", value) else value


def _time_ms(value: Any, key: str) -> int:
    seconds = value if type(value) is float else _unquoted(value)
    if type(seconds) in _NUMBERS and 0 <= seconds <= MAX_TIME_S:
        time_ms: int = round(seconds * 1000)
        return time_ms
    if seconds is None:
        raise ValueError(f'has no "{key}". Give it in seconds')
    raise ValueError(f'"{key}" must be a number of seconds from 0 to {MAX_TIME_S}, not {seconds!r:.40}')


def _picture(fields: dict[str, Any]) -> Picture:
    width, height, rate = fields.get("width"), fields.get("height"), fields.get("frame_rate")
    if not (type(width) is int and type(height) is int and 0 < width <= MAX_SIDE_PX and 0 < height <= MAX_SIDE_PX):
        raise ValueError('"picture" needs a "width" and a "height" in whole pixels')
    return Picture(width, height, None if rate is None else _frame_rate(rate), _optional(fields, "timecode", str))


def _frame_rate(value: object) -> Fraction:
    if re.fullmatch(r"[0-9]{1,20}(\.[0-9]{1,20}|/[1-9][0-9]{0,19})?", str(value)):
        rate = Fraction(str(value))
        if 0 < rate <= MAX_FRAME_RATE:
            return rate
    raise ValueError(f'"frame_rate" must be like 25 or "30000/1001", not {value!r:.40}')
