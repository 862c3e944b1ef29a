"""What a format can hold beside text and times, and telling the user of what it can't."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Flag, auto

from wordcue.core.notices import Notice, Span
from wordcue.core.track import Cue
from wordcue.formats.document import Document


class Feature(Flag):
    NONE = 0
    ITALICS = auto()
    BOLD = auto()
    UNDERLINING = auto()
    STRIKEOUT = auto()
    COLOURS = auto()
    POSITIONS = auto()  # top or bottom
    ALIGNMENT = auto()  # the middle, left and right
    EXACT_POSITIONS = auto()
    SPEAKERS = auto()
    CUE_NAMES = auto()
    WORD_TIMES = auto()  # without showing them
    KARAOKE = auto()
    LINE_BREAKS = auto()


TYPEFACES = Feature.ITALICS | Feature.BOLD | Feature.UNDERLINING
STYLES = TYPEFACES | Feature.STRIKEOUT | Feature.COLOURS
PLAIN_TEXT = Feature.SPEAKERS | Feature.LINE_BREAKS  # speakers as labels
SIDES = Feature.POSITIONS | Feature.ALIGNMENT


def losses(document: Document, suffix: str, holds: Feature) -> tuple[Notice, ...]:
    track, format = document.track, suffix.split(".")[1]
    named = {speaker.id for speaker in track.speakers}
    lost: dict[str, list[Span]] = defaultdict(list)
    for cue in track.cues:
        names = [_name(each) for each in dict.fromkeys(_features(cue, named)) if each not in holds]
        if cue.native and cue.native.format != format:
            names += cue.native.features
        for name in names:
            lost[name].append((cue.start_ms, cue.end_ms))
    parts = [f"{name} ({len(spans)} {'cue' if len(spans) == 1 else 'cues'})" for name, spans in lost.items()]
    if track.native and track.native.format != format:
        parts += track.native.features
    if track.word_times and Feature.WORD_TIMES not in holds and not (document.karaoke and Feature.KARAOKE in holds):
        parts.append("word times")
    if not parts:
        return ()
    spans_ms = sorted({span for spans in lost.values() for span in spans})
    return (Notice(f"Left out, as {format.upper()} can't hold them: {', '.join(parts)}.", "format", spans_ms),)


def _name(feature: Feature) -> str:
    return str(feature.name).lower().replace("_", " ")


def _features(cue: Cue, named: set[str]) -> Iterator[Feature]:
    for word in cue.words:
        if word.speaker in named:
            yield Feature.SPEAKERS
        for style in (run.style for run in word.runs):
            used = (style.italic, style.bold, style.underline, style.strikeout, style.colour)
            kinds = (Feature.ITALICS, Feature.BOLD, Feature.UNDERLINING, Feature.STRIKEOUT, Feature.COLOURS)
            yield from (kind for kind, is_used in zip(kinds, used, strict=True) if is_used)
    if place := cue.placement:
        found = {
            Feature.POSITIONS: place.vertical == "top",
            Feature.ALIGNMENT: place.vertical == "middle" or place.horizontal != "centre",
            Feature.EXACT_POSITIONS: (place.x_percent, place.y_percent) != (None, None),
        }
        yield from (kind for kind, is_used in found.items() if is_used)
    if len(cue.lines) > 1 and cue.lines[0][0].supplied:
        yield Feature.LINE_BREAKS
    if cue.id and not cue.id.isdigit():
        yield Feature.CUE_NAMES
