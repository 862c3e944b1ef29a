"""The override tags that highlight words in ASS where a cue can stay one event, which is easy to edit.

A panel is a second event with the same words, unseen, so the renderer lays both out alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wordcue.captions.style import Style
from wordcue.core.model import Word
from wordcue.core.track import Cue
from wordcue.formats.ass_tags import colour_code, with_overrides
from wordcue.formats.direction import has_right_to_left, runs_right_to_left
from wordcue.formats.karaoke import Span, is_lit, lit_colour, lit_spans, marked_lines
from wordcue.formats.pieces import pieces_of

SHADOW_COLOUR = "#00000080"
_PANEL_DEPTH, _TEXT_DEPTH = 0, 2
_RIGHT_TO_LEFT_MARK = "\u200f"


@dataclass(frozen=True, slots=True)
class Layer:
    depth: int
    lines: list[str]
    style_name: str = "Default"

    @property
    def decorates(self) -> bool:
        return self.depth != _TEXT_DEPTH


def layers(cue: Cue, style: Style, karaoke: bool) -> list[Layer]:
    cue = _directed(cue)
    plain = [with_overrides(pieces_of(cue.lines))]
    panel = [Layer(_PANEL_DEPTH, plain, "Panel")] if style.has_background else []
    if not karaoke:
        return [*panel, Layer(_TEXT_DEPTH, plain)]
    if not is_lit(cue):
        return [*panel, Layer(_TEXT_DEPTH, [f"{{{_fill(style.colour)}}}{plain[0]}"])]  # a sweep's style is the lit one
    # Each time is measured from the cue's start, so rounding never adds up.
    origin_ms = centiseconds(cue.start_ms) * 10
    spans = [(max(start - origin_ms, 0), max(end - origin_ms, 1)) for start, end in lit_spans(cue)]
    return [*panel, *_HIGHLIGHTS[style.highlight](cue, style, spans)]


def _directed(cue: Cue) -> Cue:
    """A right-to-left line that opens with a Latin name needs a mark, or it would run from the left."""
    if not runs_right_to_left(cue):
        return cue
    return replace(cue, lines=tuple((_marked(first), *rest) for first, *rest in filter(None, cue.lines)))


def _marked(word: Word) -> Word:
    if has_right_to_left(word.text) or word.text.startswith(_RIGHT_TO_LEFT_MARK):
        return word
    runs = tuple(replace(run, start=run.start + 1, end=run.end + 1) for run in word.runs)
    return replace(word, text=_RIGHT_TO_LEFT_MARK + word.text, runs=runs)


def _typefaces(word: Word) -> str:
    """A word's own colour is set by the highlight, which must know what to go back to."""
    return with_overrides(piece._replace(style=replace(piece.style, colour=None)) for piece in pieces_of([[word]]))


def _own_colour(word: Word, style: Style) -> str:
    return next((run.style.colour for run in word.runs if run.style.colour), style.colour)


def _resting(cue: Cue, style: Style, tag: str) -> list[str]:
    """For each word, the tag that gives it its own colour, where any word of the cue has one."""
    colours = [_own_colour(word, style) for word in cue.words]
    return [rf"\{tag}&H{colour_code(colour)}&" * (set(colours) != {style.colour}) for colour in colours]


def _sweep(cue: Cue, style: Style, spans: list[Span]) -> list[Layer]:
    tags = []
    reached = 0
    for word, (start_ms, end_ms), colour in zip(cue.words, spans, _resting(cue, style, "2c"), strict=True):
        start, end = centiseconds(start_ms), centiseconds(end_ms)
        pause = rf"\k{start - reached}}}{{" if start > reached else ""
        # \kf sweeps from the left whatever the script, so a right-to-left word is lit whole.
        tags.append(rf"{pause}\{'k' if has_right_to_left(word.text) else 'kf'}{end - start}{colour}")
        reached = end
    return [Layer(_TEXT_DEPTH, _tagged(cue, tags))]


def _colour(cue: Cue, style: Style, spans: list[Span]) -> list[Layer]:
    colours = [_own_colour(word, style) for word in cue.words]
    tags = [_during(span, _fill(lit_colour(own, style)), _fill(own)) for span, own in zip(spans, colours, strict=True)]
    return [Layer(_TEXT_DEPTH, _tagged(cue, tags))]


_HIGHLIGHTS = {"sweep": _sweep, "colour": _colour}


def can_draw(style: Style, karaoke: bool, cues: Sequence[Cue]) -> bool:
    """Whether the look needs nothing measured or moved."""
    if style.capitals or not style.punctuation or style.emphasise or style.font_file or style.entrance != "none":
        return False
    if style.has_background and (style.corner_percent or style.background_shape != "block"):
        return False
    if karaoke and (style.highlight not in _HIGHLIGHTS or style.sing_along == "always"):
        return False
    return not any(run.style.emphasis for cue in cues for line in cue.lines for word in line for run in word.runs)


def _tagged(cue: Cue, tags: list[str]) -> list[str]:
    return marked_lines(cue, _typefaces, [(f"{{{tag}}}", "") for tag in tags])


def _during(span: Span, on: str, off: str) -> str:
    start_ms, end_ms = span
    # To \t, an end of 0 means the whole event.
    opening = rf"{off}\t({start_ms},{start_ms},{on})" if start_ms else on
    return rf"{opening}\t({end_ms},{end_ms},{off})"


def centiseconds(time_ms: int) -> int:
    """Rounded down: a cue that starts on a frame must be showing at that frame."""
    return max(time_ms, 0) // 10


def _fill(colour: str) -> str:
    return rf"\1c&H{colour_code(colour)}&"
