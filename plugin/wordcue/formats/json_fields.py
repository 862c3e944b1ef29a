"""Values of the transcript JSON, checked as they are read. A ValueError's text is for the user."""

import re
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from wordcue.core.model import Speaker, Word
from wordcue.core.styling import Run, TextStyle
from wordcue.formats.colours import parse_colour
from wordcue.formats.escapes import one_line

MAX_TIME_S = 1000 * 3600
NUMBERS = (float, int)  # compared exactly, as a bool is an int too
_SWITCHES = ("italic", "bold", "underline", "strikeout", "emphasis")


def optional(data: dict[str, Any], key: str, kind: type) -> Any:
    value = data.get(key)
    if value is not None and not isinstance(value, kind):
        expected = "text" if kind is str else "a list" if kind is list else "an object"
        raise ValueError(f'"{key}" must be {expected}, not {value!r:.40}. Correct it or leave it out')
    return encodable(value) if isinstance(value, str) else value


def listed(data: dict[str, Any], key: str, kind: type = dict) -> list[Any]:
    values: list[Any] = optional(data, key, list) or []
    if not all(type(value) is kind for value in values):
        raise ValueError(f'"{key}" is not as wordcue writes it. Correct it or leave it out')
    return values


def encodable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no file can hold."""
    return text.encode(errors="replace").decode()


def unquoted(value: Any) -> Any:
    return float(value) if isinstance(value, str) and re.fullmatch(r"[0-9]+(\.[0-9]+)?", value) else value


def time_ms(value: Any, key: str) -> int:
    seconds = value if type(value) is float else unquoted(value)
    if type(seconds) in NUMBERS and 0 <= seconds <= MAX_TIME_S:
        rounded_ms: int = round(seconds * 1000)
        return rounded_ms
    if seconds is None:
        raise ValueError(f'has no "{key}". Give it in seconds')
    raise ValueError(f'"{key}" must be a number of seconds from 0 to {MAX_TIME_S}, not {seconds!r:.40}')


def span_ms(entry: dict[str, Any]) -> tuple[int, int]:
    return time_ms(entry.get("start"), "start"), time_ms(entry.get("end"), "end")


def span_fields(start_ms: int, end_ms: int) -> dict[str, Any]:
    return {"start": start_ms / 1000, "end": end_ms / 1000}


def confidence_of(entry: dict[str, Any]) -> float:
    confidence = unquoted(entry.get("confidence"))
    if confidence is not None and (type(confidence) not in NUMBERS or not 0 <= confidence <= 1):
        raise ValueError(f'"confidence" must be a number from 0 to 1, not {confidence!r:.40}')
    return 1.0 if confidence is None else float(confidence)


def speaker_id(value: Any) -> str | None:
    """Other tools number their speakers."""
    return _clean_name(str(value)) if type(value) in (str, int) else None


@lru_cache(maxsize=256)  # every word repeats one
def _clean_name(name: str) -> str | None:
    return encodable(one_line(name)).strip() or None


def speakers_in(data: dict[str, Any]) -> tuple[Speaker, ...]:
    """Other tools use this key too, for a count or a table of their own, so nothing in it is refused."""
    entries = data["speakers"] if isinstance(data.get("speakers"), list) else []
    found = ((speaker_id(each.get("id")), each.get("name")) for each in entries if isinstance(each, dict))
    return tuple(Speaker(voice, speaker_id(name)) for voice, name in found if voice)


def word_fields(word: Word) -> dict[str, Any]:
    """What is false or absent is left out."""
    fields = {"text": word.text, **span_fields(word.start_ms, word.end_ms), "confidence": float(word.confidence)}
    for key in ("joined", "ends_cue", "speaker", "language", "supplied"):
        if value := getattr(word, key):
            fields[key] = value
    if word.runs:
        fields["runs"] = [
            {"from": run.start, "to": run.end} | {key: value for key, value in asdict(run.style).items() if value}
            for run in word.runs
        ]
    return fields


def words_of(entries: list[Any]) -> tuple[Word, ...]:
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
    supplied = entry.get("supplied") is True
    if not text.isprintable():
        text = encodable(one_line(text) if supplied else re.sub(" +", " ", one_line(text)))
    start_ms, end_ms = span_ms(entry)
    if end_ms < start_ms:
        raise ValueError(f"ends at {entry['end']} s, before it starts at {entry['start']} s. Correct its times")
    return Word(
        text.strip(" " if supplied else None),
        start_ms,
        end_ms,
        confidence_of(entry),
        entry.get("joined") is True,
        entry.get("ends_cue") is True,
        speaker_id(entry.get("speaker", entry.get("speaker_id"))),
        optional(entry, "language", str),
        supplied,
        tuple(map(_run, listed(entry, "runs"))) if "runs" in entry else (),
    )


def _run(fields: dict[str, Any]) -> Run:
    start, end, colour = fields.get("from"), fields.get("to"), optional(fields, "colour", str)
    if not (type(start) is int and type(end) is int and 0 <= start <= end) or (colour and not parse_colour(colour)):
        raise ValueError(f'a run must be like {{"from": 0, "to": 5, "colour": "#FFFF00"}}, not {fields!r:.60}')
    switches = {name: fields.get(name) is True for name in _SWITCHES}
    return Run(start, end, TextStyle(**switches, colour=colour and parse_colour(colour)))
