"""Style, which lies beside text and never in it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby


@dataclass(frozen=True, slots=True)
class TextStyle:
    italic: bool = False
    bold: bool = False
    underline: bool = False
    strikeout: bool = False
    emphasis: bool = False  # the preset decides how it looks
    colour: str | None = None  # #RRGGBB or #RRGGBBAA


PLAIN = TextStyle()


@dataclass(frozen=True, slots=True)
class Run:
    """The characters of a word's text from `start` up to `end`. A word's runs are in order, and never overlap."""

    start: int
    end: int
    style: TextStyle


def styled_parts(text: str, runs: Iterable[Run]) -> Iterator[tuple[str, TextStyle]]:
    """All of `text`, cut wherever its style changes."""
    reached = 0
    for run in runs:
        start, end = min(max(run.start, reached), len(text)), min(run.end, len(text))
        if start > reached:
            yield text[reached:start], PLAIN
        if end > start:
            yield text[start:end], run.style
        reached = max(start, end)
    if reached < len(text):
        yield text[reached:], PLAIN


def runs_of(styles: Iterable[TextStyle]) -> tuple[Run, ...]:
    """The runs of a text whose characters have these styles."""
    runs, reached = [], 0
    for style, characters in groupby(styles):
        start, reached = reached, reached + sum(1 for _ in characters)
        if style != PLAIN:
            runs.append(Run(start, reached, style))
    return tuple(runs)
