"""What every reader is given, and what it gives back."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

from wordcue.core.files import LINE_END, encoding_of
from wordcue.core.track import Cue, Track

# The new value of a time that belongs to the cue with this index, or to none.
Move = Callable[[int | None, int], int]
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,99}encoding=["']([\w.-]+)""")


@dataclass(frozen=True)
class Input:
    """A file's content, read once: it may have come from a pipe."""

    data: bytes
    name: str  # for messages
    encoding: str | None = None  # if it isn't Unicode
    frame_rate: Fraction | None = None  # for timecodes whose file doesn't give one

    @cached_property
    def codec(self) -> str:
        declared = _XML_ENCODING.match(self.data)
        return encoding_of(self.data, self.name, self.encoding or (declared[1].decode() if declared else None))

    @cached_property
    def text(self) -> str:
        """With every line end as \\n."""
        return LINE_END.sub("\n", self.data.decode(self.codec)).lstrip("\ufeff")

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")


class Flaw(NamedTuple):
    line: int
    cues_before: int
    message: str
    loses_text: bool = False  # to us, so the file is refused; other flaws trouble only other programs
    kind: Literal["syntax", "tag"] = "syntax"


@dataclass(frozen=True)
class CaptionFile:
    """All that could be read, and what could not."""

    source: Input
    format: str
    track: Track
    flaws: tuple[Flaw, ...] = ()
    precision_ms: int = 1  # the step of its times
    restamp: Callable[[Move], str] | None = None  # the source's text with only its times changed
    rolls_up: bool = False  # it repeats each line as it scrolls, and the track has each once
    frame_rate: Fraction | None = None  # where it counts frames

    @property
    def cues(self) -> tuple[Cue, ...]:
        return self.track.cues
