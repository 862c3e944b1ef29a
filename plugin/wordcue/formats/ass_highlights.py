"""The override tags that highlight words in ASS.

A cue stays one event, so it is easy to edit and its line can't shift. Whatever must be drawn under or over the text is
a second event with the same words, unseen but for the part that it adds, so the renderer lays both out alike.
"""

from dataclasses import dataclass, replace

from wordcue.captions.style import Style, rgba
from wordcue.core.model import Word
from wordcue.core.track import Cue
from wordcue.formats.ass_tags import colour_code, with_overrides
from wordcue.formats.direction import has_right_to_left, runs_right_to_left
from wordcue.formats.karaoke import Span, is_lit, lit_spans, marked_lines
from wordcue.formats.pieces import pieces_of
from wordcue.text.width import width

SHADOW_COLOUR = "#00000080"
POP_SCALE = 1.12
POP_GROWTH_COLUMNS = 0.45  # a long word grows less, to stay off its neighbours
POP_SPACE_PERCENT = 145  # wider spaces give it room
POP_RISE_MS = 60
_PANEL_DEPTH, _BOX_DEPTH, _TEXT_DEPTH, _POP_DEPTH = range(4)
_RIGHT_TO_LEFT_MARK = "\u200f"
_HIDDEN = r"\alpha&HFF&"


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
    lit, plain = _fill(style.highlight_colour), [_fill(_own_colour(word, style)) for word in cue.words]
    return [Layer(_TEXT_DEPTH, _tagged(cue, [_during(span, lit, off) for span, off in zip(spans, plain, strict=True)]))]


def _box(cue: Cue, style: Style, spans: list[Span]) -> list[Layer]:
    shown, hidden = rf"\3a{_alpha(style.highlight_colour)}", r"\3a&HFF&"
    # The space after a word gets no box, and the box no padding that would cover the next line.
    marks = [(rf"{{\ybord0{_during(span, shown, hidden)}}}", f"{{{hidden}}}") for span in spans]
    boxes = Layer(_BOX_DEPTH, marked_lines(cue, _typefaces, marks), "Box")
    on_box = _fill("#000000" if _is_light(style.highlight_colour) else "#FFFFFF") + r"\3a&HFF&\4a&HFF&"
    plain = [_fill(_own_colour(word, style)) + _visible(style) for word in cue.words]
    tags = [_during(span, on_box, off) for span, off in zip(spans, plain, strict=True)]
    return [boxes, Layer(_TEXT_DEPTH, _tagged(cue, tags))]


def _pop(cue: Cue, style: Style, spans: list[Span]) -> list[Layer]:
    """The line is centred, so a word that grows in a copy of it keeps its own centre."""
    visible, lit, rest = _visible(style), _fill(style.highlight_colour), r"\fscx100\fscy100"
    pops, texts, space = [], [], rf"{{\fscx{POP_SPACE_PERCENT}\fscy100}}"
    for word, (start_ms, end_ms), colour in zip(cue.words, spans, _resting(cue, style, "1c"), strict=True):
        percent = round(100 * min(POP_SCALE, 1 + POP_GROWTH_COLUMNS / max(width(word.text), 1)))
        rise = rf"\t({start_ms},{min(start_ms + POP_RISE_MS, end_ms)},\fscx{percent}\fscy{percent})"
        tag = rf"{lit}{rest}{rise}\t({end_ms},{end_ms},{rest}){_during((start_ms, end_ms), visible, _HIDDEN)}"
        pops.append((f"{{{tag}}}", space))
        texts.append((f"{{{colour}{rest}{_during((start_ms, end_ms), _HIDDEN, visible)}}}", space))
    return [
        Layer(depth, marked_lines(cue, _typefaces, marks))
        for depth, marks in ((_TEXT_DEPTH, texts), (_POP_DEPTH, pops))
    ]


_HIGHLIGHTS = {"sweep": _sweep, "colour": _colour, "box": _box, "pop": _pop}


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


def _alpha(colour: str) -> str:
    return f"&H{255 - rgba(colour)[3]:02X}&"


def _fill(colour: str) -> str:
    return rf"\1c&H{colour_code(colour)}&"


def _visible(style: Style) -> str:
    return rf"\1a{_alpha(style.colour)}\3a{_alpha(style.outline_colour)}\4a{_alpha(SHADOW_COLOUR)}"


def _is_light(colour: str) -> bool:
    red, green, blue, _ = rgba(colour)
    return 0.299 * red + 0.587 * green + 0.114 * blue > 150
