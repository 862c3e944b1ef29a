"""The stretches where two long texts surely agree. Finding them first keeps matching close to linear in time."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

GRAM = 3  # units in a row that make a clue
MARGIN = 2  # a run's outer units may belong to the sentence next door
MAX_SLIDE = 24
MAX_PLACES = 16  # tried for a clue that the text repeats

Near = Callable[[int, int], bool]


@dataclass(slots=True)
class Run:
    written: int
    heard: int
    length: int


class AnchorFinder:
    def __init__(self, written: Sequence[str]) -> None:
        self._written = written
        self._places: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for index in range(len(written) - GRAM + 1):
            self._places[tuple(written[index : index + GRAM])].append(index)

    def find(self, heard: Sequence[str], near: Near | None) -> list[Run]:
        """Runs of equal units, in order on both sides. `near` prefers places for a repeated passage."""
        candidates = [self._candidates(heard, index) for index in range(len(heard) - GRAM + 1)]
        runs = _as_runs(_longest_chain(_on_time(candidates, near) if near else candidates))
        heads, tails = [MARGIN] * len(runs), [MARGIN] * len(runs)
        # Where a left-out passage begins or ends like its neighbour, the units alone don't say where it lies.
        for index, (first, second) in enumerate(pairwise(runs)):
            tails[index] += self._agreeing(heard, second.written - 1, second.heard - 1, -1)
            heads[index + 1] += self._agreeing(heard, first.written + first.length, first.heard + first.length, 1)
        return [
            Run(run.written + head, run.heard + head, run.length - head - tail)
            for run, head, tail in zip(runs, heads, tails, strict=True)
            if run.length > head + tail
        ]

    def _candidates(self, heard: Sequence[str], index: int) -> list[int]:
        places = self._places.get(tuple(heard[index : index + GRAM]), [])
        if len(places) > MAX_PLACES:
            middle = bisect_left(places, index * len(self._written) // len(heard))
            first = min(max(middle - MAX_PLACES // 2, 0), len(places) - MAX_PLACES)
            places = places[first : first + MAX_PLACES]
        return places

    def _agreeing(self, heard: Sequence[str], place: int, index: int, step: int) -> int:
        for count in range(MAX_SLIDE):
            if not (0 <= place < len(self._written) and 0 <= index < len(heard)):
                return count
            if self._written[place] != heard[index]:
                return count
            place, index = place + step, index + step
        return MAX_SLIDE


def _on_time(candidates: Sequence[list[int]], near: Near) -> list[list[int]]:
    """A clue that is found at the expected time on both sides is looked for nowhere else."""
    timely = [[place for place in places if near(place, index)] for index, places in enumerate(candidates)]
    taken = {place for places in timely for place in places}
    return [
        found or [place for place in places if place not in taken]
        for found, places in zip(timely, candidates, strict=True)
    ]


def _longest_chain(candidates: Sequence[list[int]]) -> list[tuple[int, int]]:
    """The most clues that are in the same order on both sides (Hunt and Szymanski's algorithm)."""
    ends: list[int] = []  # the earliest place at which a chain of each length ends
    last_links: list[int] = []
    links: list[tuple[int, int, int]] = []
    for index, places in enumerate(candidates):
        for place in reversed(places):
            length = bisect_left(ends, place)
            if length == len(ends) or place < ends[length]:
                links.append((place, index, last_links[length - 1] if length else -1))
                ends[length : length + 1], last_links[length : length + 1] = [place], [len(links) - 1]
    return follow_links(links, last_links[-1] if links else -1)


def follow_links(links: Sequence[tuple[int, int, int]], last: int) -> list[tuple[int, int]]:
    """The path that ends in a link. Each is a place, an index, and the number of the link before it or -1."""
    path = []
    while last >= 0:
        place, index, last = links[last]
        path.append((place, index))
    return path[::-1]


def _as_runs(chain: Sequence[tuple[int, int]]) -> list[Run]:
    runs: list[Run] = []
    for place, index in chain:
        last = runs[-1] if runs else Run(0, 0, 0)
        overlap = max(last.written + last.length - place, last.heard + last.length - index, 0)
        if runs and place - last.written == index - last.heard <= last.length:
            last.length = place + GRAM - last.written
        elif overlap < GRAM:
            runs.append(Run(place + overlap, index + overlap, GRAM - overlap))
    return runs
