"""Style, which lies beside text and never in it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TextStyle:
    italic: bool = False
    bold: bool = False
    underline: bool = False
    strikeout: bool = False
    emphasis: bool = False  # the preset decides how it looks
    colour: str | None = None  # #RRGGBB or #RRGGBBAA


@dataclass(frozen=True, slots=True)
class Run:
    """The characters of a word's text from `start` up to `end`."""

    start: int
    end: int
    style: TextStyle
