"""The "track" of the transcript JSON: cues that someone made, whole."""

from dataclasses import asdict
from typing import Any, get_args

from wordcue.core.track import Cue, CueKind, Horizontal, Native, Placement, Track, Vertical
from wordcue.formats.json_fields import (
    NUMBERS,
    encodable,
    listed,
    optional,
    span_fields,
    span_ms,
    speakers_in,
    word_fields,
    words_of,
)

MAX_PERCENT = 10**9


def head_fields(track: Track) -> dict[str, Any]:
    speakers = list(map(asdict, track.speakers))
    return {"language": track.language, "speakers": speakers, "word_times": track.word_times} | _native_fields(
        track.native
    )


def cue_fields(cue: Cue) -> dict[str, Any]:
    told = {"id": cue.id, "kind": cue.kind, "placement": cue.placement and asdict(cue.placement)}
    fields = span_fields(cue.start_ms, cue.end_ms) | {key: value for key, value in told.items() if value}
    return fields | {"lines": [list(map(word_fields, line)) for line in cue.lines]} | _native_fields(cue.native)


def track_of(data: dict[str, Any]) -> Track:
    cues = []
    for number, entry in enumerate(listed(data, "cues"), 1):
        try:
            cues.append(_cue(entry))
        except ValueError as error:
            raise ValueError(f"cue {number}: {error}") from error
    language, word_times = optional(data, "language", str), data.get("word_times") is True
    return Track(tuple(cues), language, speakers_in(data), word_times, _native(data))


def _cue(entry: dict[str, Any]) -> Cue:
    lines = tuple(filter(None, map(words_of, listed(entry, "lines", list))))
    place = optional(entry, "placement", dict)
    kind = _choice(entry, "kind", CueKind, "speech")
    return Cue(
        *span_ms(entry), lines, optional(entry, "id", str), kind, _placement(place) if place else None, _native(entry)
    )


def _placement(fields: dict[str, Any]) -> Placement:
    point = fields.get("x_percent"), fields.get("y_percent")
    if not all(value is None or (type(value) in NUMBERS and abs(value) < MAX_PERCENT) for value in point):
        raise ValueError('"x_percent" and "y_percent" must be numbers')
    sides = _choice(fields, "vertical", Vertical, "bottom"), _choice(fields, "horizontal", Horizontal, "centre")
    return Placement(*sides, *point)


def _choice(fields: dict[str, Any], key: str, choices: Any, default: str) -> Any:
    if (value := fields.get(key, default)) not in get_args(choices):
        raise ValueError(f'"{key}" must be one of {", ".join(get_args(choices))}, not {value!r:.40}')
    return value


def _native_fields(native: Native | None) -> dict[str, Any]:
    return {"native": asdict(native)} if native else {}


def _native(entry: dict[str, Any]) -> Native | None:
    if not (native := optional(entry, "native", dict)):
        return None
    pairs = listed(native, "fields", list)
    if any(list(map(type, pair)) != [str, str] for pair in pairs):
        raise ValueError('"native" is not as wordcue writes it. Leave it out')
    fields = tuple((key, encodable(value)) for key, value in pairs)
    return Native(optional(native, "format", str) or "", fields, tuple(listed(native, "features", str)))
