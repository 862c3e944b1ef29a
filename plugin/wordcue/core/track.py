"""What is shown: a track of cues."""

from dataclasses import dataclass, replace
from typing import Literal

from wordcue.core.model import Speaker, Word, join_words
from wordcue.core.notices import Span

CueKind = Literal["speech", "lyric", "sound", "sign"]
Vertical = Literal["bottom", "middle", "top"]
Horizontal = Literal["left", "centre", "right"]


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a cue stands, if not where its style puts it. With a point, the sides say which part of it is there."""

    vertical: Vertical = "bottom"
    horizontal: Horizontal = "centre"
    x_percent: float | None = None  # of the picture, from its left
    y_percent: float | None = None  # from its top


@dataclass(frozen=True, slots=True)
class Native:
    """What a file said in terms that only its own format has, such as an ASS style. That format writes it back.

    Leave it on a cue that you change: a writer takes from it only what still holds.
    """

    format: str
    fields: tuple[tuple[str, str], ...] = ()
    features: tuple[str, ...] = ()  # what other formats would lose, in the user's words

    def get(self, name: str) -> str | None:
        return next((value for key, value in self.fields if key == name), None)


@dataclass(frozen=True, slots=True)
class Cue:
    """Lines of words that are on screen together."""

    start_ms: int
    end_ms: int
    lines: tuple[tuple[Word, ...], ...]
    id: str | None = None
    kind: CueKind = "speech"
    placement: Placement | None = None
    native: Native | None = None

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for line in self.lines for word in line)

    @property
    def text(self) -> str:
        return "\n".join(join_words(line) for line in self.lines)

    def moved(self, start_ms: int, end_ms: int) -> "Cue":
        """At other times, with its words carried along."""
        old, new = (self.start_ms, self.end_ms), (start_ms, end_ms)
        if old == new:
            return self
        lines = tuple(
            tuple(replace(w, start_ms=carry(w.start_ms, old, new), end_ms=carry(w.end_ms, old, new)) for w in line)
            for line in self.lines
        )
        return replace(self, start_ms=start_ms, end_ms=end_ms, lines=lines)


@dataclass(frozen=True, slots=True)
class Track:
    """Made from a transcript, or read from anyone's file."""

    cues: tuple[Cue, ...]
    language: str | None = None
    speakers: tuple[Speaker, ...] = ()  # only where they are to be named
    word_times: bool = False  # its file gave a time for each word, to be written again where a format can
    native: Native | None = None


def carry(time_ms: int, old: Span, new: Span) -> int:
    """Where a time goes when its cue moves. Inside the cue it stretches with it; outside it keeps its distance."""
    if time_ms <= old[0]:
        return max(new[0] + time_ms - old[0], 0)
    if time_ms >= old[1]:
        return max(new[1] + time_ms - old[1], 0)
    return max(new[0] + (time_ms - old[0]) * (new[1] - new[0]) // (old[1] - old[0]), 0)
