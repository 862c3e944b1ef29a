"""The exact moment at which each line's speech starts, once the line is roughly in place."""

from collections.abc import Sequence
from math import inf, sqrt
from typing import NamedTuple

from wordcue.timing.sync.evidence import CLEAR_PAUSE_MS, Line, Speech
from wordcue.timing.sync.scoring import UNIT_MS, WORD_REACH_MS
from wordcue.timing.sync.search import Path
from wordcue.timing.sync.sightings import SURE_WEIGHT, Sighting
from wordcue.timing.units import seam_before

ONSET_REACH_MS = 700
MAX_DROPPED_WORDS = 6  # from the start of a condensed line
DROPPED_WORD_COST = 0.15


class Anchor(NamedTuple):
    start_ms: float
    end_ms: float | None = None  # of its last word that was heard; None: it is only the nearest start of a phrase
    is_sure: bool = False  # its first word was heard, and much of the rest

    @property
    def by_words(self) -> bool:
        return self.end_ms is not None


def sighted(
    lines: Sequence[Line], speech: Speech, sightings: Sequence[Sequence[Sighting]], path: Path
) -> dict[int, Sighting]:
    """For each line, its sighting near where the path puts it."""
    chosen = {}
    for piece in path.pieces:
        for index in piece.lines:
            due_ms = lines[index].start_ms * path.rate + piece.offset_ms
            near = [
                (each.weight - distance_ms / 1000, each)
                for each in sightings[index]
                if (distance_ms := abs(_start_ms(speech, each) - due_ms)) <= WORD_REACH_MS
            ]
            if near:
                chosen[index] = max(near)[1]
    return chosen


def find_anchors(
    lines: Sequence[Line], speech: Speech, seen: dict[int, Sighting], path: Path, slack: float
) -> dict[int, Anchor]:
    anchors = {}
    for piece in path.pieces:
        taken, free_ms = -1, -inf  # the last word of the line before, and a time at which that line is being said
        for index in piece.lines:
            line, sighting = lines[index], seen.get(index)
            due_ms = line.start_ms * path.rate + piece.offset_ms
            anchor = _by_words(speech, sighting, taken, free_ms, due_ms) if sighting else None
            if anchor is None and line.keys:
                nearest_ms = speech.nearest_onset_ms(due_ms)
                if abs(nearest_ms - due_ms) <= ONSET_REACH_MS * sqrt(slack) and nearest_ms > free_ms:
                    anchor = Anchor(nearest_ms)
            if anchor:
                anchors[index] = anchor._replace(is_sure=anchor.is_sure and line.opens_with_speech)
            if line.keys:
                free_ms = anchor.start_ms if anchor else due_ms
            if sighting:
                taken = speech.units[sighting.last].word
    return anchors


def _start_ms(speech: Speech, sighting: Sighting) -> int:
    return speech.words[speech.units[sighting.first].word].start_ms - sighting.missed_before * UNIT_MS


def _by_words(speech: Speech, sighting: Sighting, taken: int, free_ms: float, due_ms: float) -> Anchor | None:
    """A line may leave out its first words, or they were misheard: its speech starts at the clearest seam before."""
    words, first = speech.words, speech.units[sighting.first].word
    lowest = max(first - sighting.missed_before - MAX_DROPPED_WORDS, taken + 1 if taken < first else 0)

    def pause_ms(index: int) -> float:
        return words[index].start_ms - words[index - 1].end_ms if index else inf

    def merit(index: int) -> float:
        dropped = abs(first - index - sighting.missed_before)
        seam = seam_before(words, index) + min(pause_ms(index) / 500, 1)
        return seam - DROPPED_WORD_COST * dropped - min(abs(words[index].start_ms - due_ms) / 1000, 1.5)

    best = max([*(index for index in range(lowest, first) if words[index].start_ms > free_ms), first], key=merit)
    is_own = best == first and not sighting.missed_before
    is_missing = first - best < sighting.missed_before / 2  # the recogniser lost the opening
    is_plain = best == taken + 1 or pause_ms(best) >= CLEAR_PAUSE_MS or words[best - 1].ends_cue
    end_ms = words[speech.units[sighting.last].word].end_ms
    if is_missing and sighting.missed_before == 1 and pause_ms(first) > UNIT_MS:
        return Anchor(words[first].start_ms - UNIT_MS, end_ms)
    if is_missing or not (is_plain or is_own):
        return None
    return Anchor(words[best].start_ms, end_ms, is_own and is_plain and sighting.weight >= SURE_WEIGHT)
