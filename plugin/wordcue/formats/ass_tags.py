"""ASS override tags, which SRT files borrow too."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from wordcue.captions.style import rgba
from wordcue.core.styling import PLAIN, TextStyle
from wordcue.core.track import Horizontal, Placement, Vertical
from wordcue.formats.colours import WHITE
from wordcue.formats.escapes import escape_ass
from wordcue.formats.pieces import Piece

FONTS, EFFECTS = "fonts", "effects"
_VERTICALS: tuple[Vertical, ...] = ("bottom", "middle", "top")
_HORIZONTALS: tuple[Horizontal, ...] = ("left", "centre", "right")
_SWITCHES = {"i": "italic", "b": "bold", "u": "underline", "s": "strikeout"}
_TAG = re.compile(r"\\[^\\(]*(?:\([^()]*(?:\([^()]*\)[^()]*)*\)?)?")
_UNDERSTOOD = re.compile(
    r"\\(?:(?P<switch>[ibus])(?P<on>\d{0,4})|1?c(?P<colour>&?H?[0-9A-Fa-f]{0,8}&?)|an(?P<an>[1-9])|a(?P<a>\d\d?)"
    r"|pos\(\s*(?P<x>-?\d{1,6}(?:\.\d*)?)\s*,\s*(?P<y>-?\d{1,6}(?:\.\d*)?)\s*\)|(?:k[fo]?|K)(?P<k>\d{1,7})(?:\.\d*)?"
    r"|r(?!nd)(?P<reset>.*)|p(?P<drawing>\d+))\s*"
)


@dataclass
class Overrides:
    """The state of a line as its tags are read."""

    style: TextStyle = PLAIN
    base: TextStyle = PLAIN
    styles: Mapping[str, TextStyle] = field(default_factory=dict)  # for \r
    size_px: tuple[float, float] = (384, 288)  # what renderers assume for SRT
    sides: Placement | None = None
    point: tuple[float, float] | None = None
    sung_ms: int | None = None  # the length of the syllables so far
    syllable_ms: int | None = None  # where the latest starts
    drawing: bool = False
    unknown: list[str] = field(default_factory=list)

    def read(self, block: str) -> None:
        for tag in _TAG.findall(block):
            if known := _UNDERSTOOD.fullmatch(tag):
                self._apply(known)
            else:
                self.unknown.append(tag)

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(FONTS if re.match(r"\\f(n|s\d)", tag) else EFFECTS for tag in self.unknown))

    def placement(self, usual: Placement | None = None) -> Placement | None:
        place = self.sides or usual
        if self.point is None:
            return place
        x, y = (round(100 * value / size, 2) for value, size in zip(self.point, self.size_px, strict=True))
        return replace(place or Placement(), x_percent=x, y_percent=y)

    def _apply(self, tag: re.Match[str]) -> None:
        if tag["switch"]:
            name = _SWITCHES[tag["switch"]]
            on = int(tag["on"]) == 1 or int(tag["on"]) > 500 if tag["on"] else getattr(self.base, name)  # or a weight
            self.style = replace(self.style, **{name: on})  # type: ignore[arg-type]
        elif tag["colour"] is not None:
            colour = parse_ass_colour(f"&H{digits}") if (digits := tag["colour"].strip("&H")) else self.base.colour
            self.style = replace(self.style, colour=None if colour == WHITE else colour)
        elif tag["an"] or tag["a"]:
            self.sides = self.sides or (sides_of(int(tag["an"])) if tag["an"] else legacy_sides_of(int(tag["a"])))
        elif tag["x"]:
            self.point = self.point or (float(tag["x"]), float(tag["y"]))
        elif tag["k"]:
            self.syllable_ms = self.sung_ms or 0
            self.sung_ms = self.syllable_ms + 10 * int(tag["k"])
        elif tag["drawing"]:
            self.drawing = tag["drawing"] != "0"
        else:
            self.style = self.styles.get(tag["reset"].strip(), self.base)


def sides_of(alignment: int) -> Placement:
    """Alignments lie as on a numeric keypad."""
    row, column = divmod(min(max(alignment, 1), 9) - 1, 3)
    return Placement(_VERTICALS[row], _HORIZONTALS[column])


def legacy_sides_of(alignment: int) -> Placement:
    """SSA adds 4 for the top and 8 for the middle."""
    return Placement(
        "top" if alignment & 4 else "middle" if alignment & 8 else "bottom", _HORIZONTALS[(alignment & 3 or 1) - 1]
    )


def alignment_of(place: Placement) -> int:
    return 3 * _VERTICALS.index(place.vertical) + _HORIZONTALS.index(place.horizontal) + 1


def parse_ass_colour(text: str) -> str | None:
    """&HBBGGRR, or the same number in decimal. Its transparency is left out."""
    if not (number := re.fullmatch(r"&?H([0-9A-F]{1,8})&?|(-?\d{1,10})", text.strip(), re.IGNORECASE)):
        return None
    value = int(number[1], 16) if number[1] else int(number[2])
    return "#" + (value & 0xFFFFFF).to_bytes(3, "little").hex().upper()


def colour_code(colour: str) -> str:
    red, green, blue, _ = rgba(colour)
    return f"{blue:02X}{green:02X}{red:02X}"


def with_overrides(pieces: Iterable[Piece], base: TextStyle = PLAIN, *, closed: bool = True) -> str:
    """The text with the tags that turn a line's `base` style into each piece's, and back at the end if `closed`."""
    parts, style = [], base
    for piece in pieces:
        parts += [_change(style, piece.style, base), r"\N".join(map(escape_ass, piece.text.split("\n")))]
        style = piece.style
    return "".join(parts) + (_change(style, base, base) if closed else "")


def _change(old: TextStyle, new: TextStyle, base: TextStyle) -> str:
    tags = [
        f"\\{tag}{getattr(new, name):d}" for tag, name in _SWITCHES.items() if getattr(old, name) != getattr(new, name)
    ]
    if old.colour != new.colour:
        tags.append(r"\c" if new.colour == base.colour else rf"\c&H{colour_code(new.colour or WHITE)}&")
    return f"{{{''.join(tags)}}}" if tags else ""
