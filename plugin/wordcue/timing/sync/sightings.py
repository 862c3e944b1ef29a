"""Every place where a line's words may have been heard, whatever its own time says."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from wordcue.timing.sync.evidence import Line, Speech

MAX_PLACES = 48  # a word that is heard more often starts no search
MAX_KEYS = 80  # of one line
MAX_SKIPPED = 4  # heard words between two of a condensed line's
MAX_SKIPPED_MS = 2500
# Weights are natural logs of how much likelier the match is than chance.
COMMONEST_TEXT = 2000  # units: a shorter text makes its words seem commoner than they are
WEIGHT_PER_LETTER, MATCH_COST, MISS_COST = 1.3, 1.0, 0.6
LEAST_WEIGHT, SURE_WEIGHT = 3.0, 7.0
MAX_SHORTFALL = 0.6  # a place with less than this share of the weight of its rival is a coincidence


class Sighting(NamedTuple):
    first: int  # indexes of heard units
    last: int
    missed_before: int  # how many of the line's own units precede the first that was heard
    weight: float
    is_contested: bool = False  # another line says the same, as in a chorus


def find_sightings(lines: Sequence[Line], speech: Speech) -> list[list[Sighting]]:
    finder = _Finder(lines, speech)
    by_keys = {keys: finder.find(keys[:MAX_KEYS]) for keys in {line.keys for line in lines}}
    found = [by_keys[line.keys] for line in lines]
    rivals: dict[int, list[float]] = defaultdict(lambda: [0.0, 0.0])  # the two best claims to each heard unit
    for sighting in (sighting for sightings in found for sighting in sightings):
        for index in range(sighting.first, sighting.last + 1):
            rivals[index] = sorted([*rivals[index], sighting.weight])[1:]

    def judged(sighting: Sighting) -> Sighting | None:
        second, best = rivals[(sighting.first + sighting.last) // 2]
        if sighting.weight < MAX_SHORTFALL * best:
            return None
        return sighting._replace(is_contested=second >= MAX_SHORTFALL * best)

    return [[kept for each in sightings if (kept := judged(each))] for sightings in found]


class _Finder:
    def __init__(self, lines: Sequence[Line], speech: Speech) -> None:
        self._keys = [unit.key for unit in speech.units]
        self._times_ms = [speech.words[unit.word].start_ms for unit in speech.units]
        self._places: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for index in range(len(self._keys)):
            for gram in {tuple(self._keys[index : index + size]) for size in (1, 2)}:
                self._places[gram].append(index)
        self._counts = Counter(self._keys) + Counter(key for line in lines for key in line.keys)
        self._total = max(self._counts.total(), COMMONEST_TEXT)

    def find(self, keys: tuple[str, ...]) -> list[Sighting]:
        tried: set[tuple[int, int]] = set()
        found = []
        for size in (2, 1):
            for own in range(len(keys) - size + 1):
                places = self._places.get(keys[own : own + size], [])
                for heard in places if len(places) <= MAX_PLACES else ():
                    if (own, heard) not in tried:
                        chain = [*self._follow(keys, own, heard, -1)[:0:-1], *self._follow(keys, own, heard, 1)]
                        tried.update(chain)
                        found.append(self._weigh(keys, chain))
        kept: list[Sighting] = []
        for each in sorted(found, key=lambda each: -each.weight)[: 2 * MAX_PLACES]:
            if each.weight >= LEAST_WEIGHT and all(
                each.last < other.first or other.last < each.first for other in kept
            ):
                kept.append(each)
        return kept

    def _follow(self, keys: Sequence[str], own: int, heard: int, step: int) -> list[tuple[int, int]]:
        """Pairs of equal units from this one on, each the nearest on both sides together."""
        chain = [(own, heard)]
        while True:
            own, heard = chain[-1]
            nearest = next(
                (
                    (mine, theirs)
                    for ahead, skipped in _STEPS
                    if 0 <= (mine := own + step * ahead) < len(keys)
                    and 0 <= (theirs := heard + step * skipped) < len(self._keys)
                    and keys[mine] == self._keys[theirs]
                    and abs(self._times_ms[theirs] - self._times_ms[heard]) <= MAX_SKIPPED_MS
                ),
                None,
            )
            if nearest is None:
                return chain
            chain.append(nearest)

    def _weigh(self, keys: Sequence[str], chain: Sequence[tuple[int, int]]) -> Sighting:
        weight, before = -MISS_COST * (len(keys) - len(chain)), chain[0][1] - 1
        for own, heard in chain:
            # An ideograph or a kana is one unit, and says more than a letter does.
            most = WEIGHT_PER_LETTER * (len(keys[own]) + (not keys[own].isascii()))
            weight += min(log(self._total / self._counts[keys[own]]), most) - MATCH_COST - log(heard - before)
            before = heard
        return Sighting(chain[0][1], chain[-1][1], chain[0][0], weight)


_STEPS = sorted(((ahead, skipped) for ahead in range(1, 5) for skipped in range(1, MAX_SKIPPED + 2)), key=sum)
