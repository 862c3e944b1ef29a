"""What is shown: a track of cues."""

from dataclasses import dataclass
from typing import Literal

from wordcue.core.model import Speaker, Word, join_words

CueKind = Literal["speech", "lyric", "sound", "sign"]


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a cue stands, if not where its style puts it."""

    vertical: Literal["bottom", "middle", "top"] = "bottom"
    horizontal: Literal["left", "centre", "right"] = "centre"


@dataclass(frozen=True, slots=True)
class Cue:
    """Lines of words that are on screen together."""

    start_ms: int
    end_ms: int
    lines: tuple[tuple[Word, ...], ...]
    id: str | None = None
    kind: CueKind = "speech"
    placement: Placement | None = None

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for line in self.lines for word in line)

    @property
    def text(self) -> str:
        return "\n".join(join_words(line) for line in self.lines)


@dataclass(frozen=True, slots=True)
class Track:
    """Made from a transcript, or read from anyone's file."""

    cues: tuple[Cue, ...]
    language: str | None = None
    speakers: tuple[Speaker, ...] = ()
