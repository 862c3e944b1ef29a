"""The parts of an ASS or SSA script, and its events as cues."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from wordcue.core.styling import PLAIN, TextStyle
from wordcue.core.track import Placement
from wordcue.formats.ass_tags import Overrides, legacy_sides_of, parse_ass_colour, sides_of
from wordcue.formats.colours import WHITE
from wordcue.formats.escapes import restore
from wordcue.formats.pieces import Piece

COLUMNS = ("layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text")
OWN_STYLES = {"Default", "Panel", "Box", "Look"}
_STYLE_COLUMNS = (
    "name,fontname,fontsize,primarycolour,secondarycolour,outlinecolour,backcolour,bold,italic,underline,strikeout,"
    "scalex,scaley,spacing,angle,borderstyle,outline,shadow,alignment"
)
_MARKUP = re.compile(r"(\\[{}Nnh]|\{[^{}]*\})")
_ESCAPES = {r"\{": "{", r"\}": "}", r"\N": "\n", r"\n": "\n", r"\h": "\u00a0"}
_NUMBER = re.compile(r"-?\d{1,9}")


@dataclass
class Script:
    """What the lines above the events say."""

    info: dict[str, str] = field(default_factory=dict)
    styles: dict[str, TextStyle] = field(default_factory=dict)
    sides: dict[str, Placement | None] = field(default_factory=dict)
    columns: Sequence[str] = COLUMNS

    @property
    def is_ours(self) -> bool:
        """Then its look came from a preset, and is no part of what the cues say."""
        return "language" in self.info and self.info.get("ycbcr matrix") == "None" and set(self.styles) <= OWN_STYLES

    @property
    def size_px(self) -> tuple[float, float]:
        width, height = (max(_number(self.info.get(key)), 0) for key in ("playresx", "playresy"))
        return width or height * 4 / 3 or 384, height or width * 3 / 4 or 288

    def style_name(self, written: str) -> str:
        name = written.strip().lstrip("*")
        return name if name in self.styles else "Default"

    def read_text(self, written: str, style: str, start_ms: int) -> tuple[list[Piece], Overrides]:
        base = self.styles.get(self.style_name(style), PLAIN)
        state = Overrides(base, base, self.styles, self.size_px)
        pieces = []
        for index, part in enumerate(_MARKUP.split(written)):
            if index % 2 and part not in _ESCAPES:
                before_ms, colour = state.syllable_ms, state.style.colour
                if state.sung_ms is not None and r"\k" in part.lower():
                    pieces.append(Piece("", start_ms=start_ms + state.sung_ms))
                state.read(part[1:-1])
                if state.syllable_ms != before_ms:
                    pieces.append(Piece("", start_ms=start_ms + (state.syllable_ms or 0)))
                if self.is_ours and r"\t(" in part:  # a highlight
                    state.style = replace(state.style, colour=colour)
            elif part and not state.drawing:
                pieces.append(Piece(_ESCAPES[part] if index % 2 else restore(part), state.style))
        if state.sung_ms is not None:
            pieces.append(Piece("", start_ms=start_ms + state.sung_ms))
        return pieces, state


def read_script_head(lines: Sequence[str]) -> Script:
    script, style_columns, legacy = Script(), _STYLE_COLUMNS.split(","), False
    for kind, rest in map(kind_of, lines):
        if kind.startswith("[v4"):
            legacy = "+" not in kind
        elif kind == "format":
            named = rest.lower().replace(" ", "").replace("actor", "name").split(",")
            script.columns, style_columns = (named, style_columns) if "text" in named else (script.columns, named)
        elif kind == "style":
            _add_style(script, dict(zip(style_columns, map(str.strip, rest.split(",")), strict=False)), legacy)
        elif kind not in ("dialogue", "comment"):
            script.info.setdefault(kind, rest.strip())
    if script.is_ours:
        script.styles, script.sides = dict.fromkeys(script.styles, PLAIN), {}
    return script


def kind_of(line: str) -> tuple[str, str]:
    kind, _, rest = line.partition(":")
    return kind.strip().lower(), rest


def with_speakers(pieces: Sequence[Piece], actor: str) -> Iterator[Piece]:
    """An event has one actor, so where each line has its own speaker, they are written "Anna / Ben"."""
    names = [name.strip() or None for name in actor.split(" / ")]
    if len(names) != 1 + sum(piece.text.count("\n") for piece in pieces):
        names = [actor.strip() or None]
    row = 0
    for piece in pieces:
        yield piece._replace(speaker=names[min(row, len(names) - 1)])
        row += piece.text == "\n"


def _add_style(script: Script, fields: Mapping[str, str], legacy: bool) -> None:
    name, colour = fields.get("name", "").lstrip("*"), parse_ass_colour(fields.get("primarycolour", ""))
    italic, bold, underline, strikeout = (
        bool(_number(fields.get(k))) for k in ("italic", "bold", "underline", "strikeout")
    )
    script.styles[name] = TextStyle(italic, bold, underline, strikeout, colour=None if colour == WHITE else colour)
    sides = (legacy_sides_of if legacy else sides_of)(_number(fields.get("alignment")) or 2)
    script.sides[name] = None if sides == Placement() else sides


def _number(text: str | None) -> int:
    return int(number[0]) if (number := _NUMBER.match(text or "")) else 0
