"""The override tags that highlight words in ASS.

A cue stays one event, so it is easy to edit and its line can't shift. Whatever must be drawn under or over the text is
a second event with the same words, unseen but for the part that it adds, so the renderer lays both out alike.
"""

import re
from dataclasses import dataclass

from wordcue.captions.rules import width
from wordcue.captions.style import Style, rgba
from wordcue.formats.escapes import escape_ass
from wordcue.formats.karaoke import Span, lit_spans, marked_lines
from wordcue.model import Cue, join_words

POP_SCALE = 1.15
POP_GROWTH_COLUMNS = 0.6  # a long word grows less, to stay off its neighbours
POP_RISE_MS = 60
_PANEL_DEPTH, _BOX_DEPTH, _TEXT_DEPTH, _POP_DEPTH = range(4)
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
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
    plain = [escape_ass(join_words(line)) for line in cue.lines]
    # Without padding above and below, the panels of two lines meet and don't overlap.
    panel = [Layer(_PANEL_DEPTH, [r"{\ybord0}" + line for line in plain], "Panel")] if style.has_background else []
    if not karaoke:
        return [*panel, Layer(_TEXT_DEPTH, plain)]
    # Each time is rounded from the cue's start, so errors never add up.
    origin_ms = centiseconds(cue.start_ms) * 10
    spans = [(max(start - origin_ms, 0), max(end - origin_ms, 1)) for start, end in lit_spans(cue)]

    def layer(depth: int, tags: list[str], style_name: str = "Default") -> Layer:
        return Layer(depth, marked_lines(cue, escape_ass, [(f"{{{tag}}}", "") for tag in tags]), style_name)

    plain_colour, lit_colour = _fill(style.colour), _fill(style.highlight_colour)
    if style.highlight == "sweep":
        return [*panel, Layer(_TEXT_DEPTH, marked_lines(cue, escape_ass, _sweeps(cue, spans)))]
    if style.highlight == "colour":
        return [*panel, layer(_TEXT_DEPTH, [_during(span, lit_colour, plain_colour) for span in spans])]
    if style.highlight == "box":
        shown, hidden = rf"\3a{_alpha(style.highlight_colour)}", r"\3a&HFF&"
        boxes = [(rf"{{\ybord0{_during(span, shown, hidden)}}}", f"{{{hidden}}}") for span in spans]
        return [*panel, Layer(_BOX_DEPTH, marked_lines(cue, escape_ass, boxes), "Box"), Layer(_TEXT_DEPTH, plain)]
    # The line is centred, so a word that grows in its copy keeps its own centre.
    visible = rf"\1a{_alpha(style.colour)}\3a{_alpha(style.outline_colour)}\4a&H80&"
    pops = [_pop(span, width(word.text), visible + lit_colour) for span, word in zip(spans, cue.words, strict=True)]
    return [*panel, layer(_TEXT_DEPTH, [_during(span, _HIDDEN, visible) for span in spans]), layer(_POP_DEPTH, pops)]


def _sweeps(cue: Cue, spans: list[Span]) -> list[tuple[str, str]]:
    marks = []
    reached = 0
    for word, (start_ms, end_ms) in zip(cue.words, spans, strict=True):
        start, end = centiseconds(start_ms), centiseconds(end_ms)
        pause = rf"{{\k{start - reached}}}" if start > reached else ""
        # \kf sweeps from the left whatever the script, so a right-to-left word is lit whole.
        tag = "k" if has_right_to_left(word.text) else "kf"
        marks.append((rf"{pause}{{\{tag}{end - start}}}", ""))
        reached = end
    return marks


def _during(span: Span, on: str, off: str) -> str:
    start_ms, end_ms = span
    # To \t, an end of 0 means the whole event.
    opening = rf"{off}\t({start_ms},{start_ms},{on})" if start_ms else on
    return rf"{opening}\t({end_ms},{end_ms},{off})"


def _pop(span: Span, columns: int, shown: str) -> str:
    start_ms, end_ms = span
    percent = round(100 * min(POP_SCALE, 1 + POP_GROWTH_COLUMNS / max(columns, 1)))
    rest = r"\fscx100\fscy100"
    rise = rf"\t({start_ms},{max(min(start_ms + POP_RISE_MS, end_ms), 1)},\fscx{percent}\fscy{percent})"
    return rest + rise + _during(span, shown, _HIDDEN) + rf"\t({end_ms},{end_ms},{rest})"


def has_right_to_left(text: str) -> bool:
    return _RIGHT_TO_LEFT.search(text) is not None


def is_right_to_left(text: str) -> bool:
    """Whether most of the words are Hebrew, Arabic or the like."""
    return has_right_to_left(text) and 2 * sum(map(has_right_to_left, text.split())) >= len(text.split())


def centiseconds(time_ms: int) -> int:
    """Rounded down: a cue that starts on a frame must be showing at that frame."""
    return max(time_ms, 0) // 10


def colour_code(colour: str) -> str:
    red, green, blue, _ = rgba(colour)
    return f"{blue:02X}{green:02X}{red:02X}"


def _alpha(colour: str) -> str:
    return f"&H{255 - rgba(colour)[3]:02X}&"


def _fill(colour: str) -> str:
    return rf"\1c&H{colour_code(colour)}&"
