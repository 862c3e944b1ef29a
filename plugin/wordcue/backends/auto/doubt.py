"""Where Parakeet may have met a language that it lacks. It then writes nothing, or guesses with little confidence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Audio

TRUSTED = 0.8  # doubt is how far confidence falls short of this, times how long
UNWRITTEN = 0.45  # the confidence given to a voice without words
LONGEST_PAUSE_MS = 480  # longer ones have been cut out of a window, so a longer gap holds a voice
SHORTEST_PAUSE_MS = 240
SHORTEST_REST_MS = 200
PAUSE_EDGE_MS, FLOW_EDGE_MS = 200, 400  # the doubt that it costs to start or end a stretch there


@dataclass(frozen=True, slots=True)
class Stretch:
    start_ms: int
    end_ms: int
    doubt_ms: float = 0.0

    @property
    def length_ms(self) -> int:
        return self.end_ms - self.start_ms

    def share_in(self, other: "Stretch") -> float:
        return max(min(self.end_ms, other.end_ms) - max(self.start_ms, other.start_ms), 0) / max(self.length_ms, 1)

    def holds(self, word: Word) -> bool:
        return self.start_ms <= word.middle_ms < self.end_ms

    def cut(self, audio: Audio) -> Audio:
        return audio[self.start_ms * SAMPLES_PER_MS : self.end_ms * SAMPLES_PER_MS]


Piece = tuple[Stretch, int]  # with the cost of an edge before it


def rest_of(stretches: Sequence[Stretch], length_ms: int) -> Iterator[Stretch]:
    ends_ms, starts_ms = [0, *(each.end_ms for each in stretches)], [*(each.start_ms for each in stretches), length_ms]
    return (Stretch(a, b) for a, b in zip(ends_ms, starts_ms, strict=True) if b - a >= SHORTEST_REST_MS)


def doubt_of(word: Word) -> float:
    return (TRUSTED - word.confidence) * (word.end_ms - word.start_ms)


def pieces_of(words: Sequence[Word], length_ms: int) -> Iterator[Piece]:
    """A window from end to end: each word with its share of the pauses around it, and each long gap."""
    start_ms = edge_ms = 0
    for before, after in pairwise([None, *words, None]):
        from_ms, to_ms = before.end_ms if before else 0, after.start_ms if after else length_ms
        gap_ms = to_ms - from_ms
        is_long = gap_ms > LONGEST_PAUSE_MS or not words
        margin_ms = (SHORTEST_PAUSE_MS if is_long else gap_ms) // 2
        if before:
            end_ms = from_ms + margin_ms if after or is_long else length_ms
            yield Stretch(start_ms, end_ms, doubt_of(before)), edge_ms
            start_ms, edge_ms = end_ms, PAUSE_EDGE_MS if gap_ms >= SHORTEST_PAUSE_MS else FLOW_EDGE_MS
        if is_long:
            end_ms = to_ms - margin_ms if after else length_ms
            yield Stretch(start_ms, end_ms, (TRUSTED - UNWRITTEN) * max(gap_ms - LONGEST_PAUSE_MS, 0)), edge_ms
            start_ms = end_ms


def most_doubtful(pieces: Iterable[Piece]) -> list[Stretch]:
    """The runs of pieces that hold the most doubt, less the cost of their edges."""
    # The best choice so far that ends outside a run, and the best that ends inside one.
    out_score, out_runs = 0.0, list[Stretch]()
    in_score, in_runs = 0.0, [Stretch(0, 0)]
    for piece, edge_ms in pieces:
        if out_score - edge_ms > in_score:
            in_score, in_runs = out_score - edge_ms, [*out_runs, Stretch(piece.start_ms, piece.start_ms)]
        elif in_score - edge_ms > out_score:
            out_score, out_runs = in_score - edge_ms, in_runs
        *closed, run = in_runs
        in_score += piece.doubt_ms
        in_runs = [*closed, Stretch(run.start_ms, piece.end_ms, run.doubt_ms + piece.doubt_ms)]
    return in_runs if in_score > out_score else out_runs
