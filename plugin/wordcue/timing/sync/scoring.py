"""How well a line fits at each time: by the pattern of speech and pauses, and by its words where they were heard.

A score is the natural log of how much better the line fits there than at a time picked by chance, so scores add up.
"""

from collections.abc import Sequence

import numpy as np

from wordcue.inference.audio import Floats
from wordcue.timing.sync.evidence import Line, Speech, Times
from wordcue.timing.sync.sightings import Sighting

STEP_MS = 100
TIGHT_MS, LOOSE_MS = 110, 350  # deviations of a cue's start from a phrase's
LINGER_MS, LINGER_SPREAD_MS = 300, 400  # of a cue's end after a phrase's
FULL_PAUSE_MS, LEAST_EDGE = 800, 0.2  # a phrase after a shorter pause is less likely to have a cue of its own
CHAINED_MS = 250  # a cue that follows so closely may start in mid-phrase
QUIET_MARGIN_MS, LONGEST_QUIET_MS = 300, 6000
STRAY_SHARE = 0.05  # of cues: signs, credits, and speech that the detector misses
OUTSIDE = -0.3  # for a line beyond either end of the media
MAX_WORD_SCORE = 9.0  # too little for one line to make a break by itself
WORD_SPREAD_MS, WORD_REACH_MS = 250, 3000
UNIT_MS = 250
MARGIN_STEPS = 200  # of silence around the media: more than any line with its pause looks at


class Scorer:
    """For lines in order of their starts."""

    def __init__(
        self, lines: Sequence[Line], speech: Speech, sightings: Sequence[Sequence[Sighting]], slack: float
    ) -> None:
        self.lines, self.steps = lines, speech.duration_ms // STEP_MS + 1
        self.spoken = [index for index, line in enumerate(lines) if line.keys]
        self._size = self.steps + 2 * MARGIN_STEPS
        ends_ms = np.array([end_ms for _, end_ms in speech.phrases_ms], np.float64)
        before = np.clip(speech.pauses_ms / FULL_PAUSE_MS, LEAST_EDGE if speech.is_audio else 1, 1)
        onsets = 2 / 3 * self._density(speech.onsets_ms, before, round(TIGHT_MS * slack))
        onsets += 1 / 3 * self._density(speech.onsets_ms, before, round(LOOSE_MS * slack))
        # The constant parts are the shares of cues that start or end away from any phrase's edge.
        self._start: Floats = onsets * np.float32(0.8) + np.float32(0.2)
        self._chained_start: Floats = onsets * np.float32(0.45) + np.float32(0.55)
        linger_ms = LINGER_MS * speech.is_audio
        self._ends: Floats = self._density(ends_ms + linger_ms, np.roll(before, -1), LINGER_SPREAD_MS) * 0.55 + 0.45
        voiced = np.zeros(self._size, np.float32)
        for start_ms, end_ms in speech.phrases_ms:
            voiced[MARGIN_STEPS + round(start_ms / STEP_MS) : MARGIN_STEPS + round(end_ms / STEP_MS)] = 1
        self._voiced_before: Floats = np.cumsum(voiced) - voiced
        self._gaps_ms = _gaps_before_ms(lines)
        # Of two lines with the same words, only one may have been listened to, and would draw the other to it.
        self._seen = [
            [
                (speech.words[speech.units[each.first].word].start_ms - each.missed_before * UNIT_MS, each.weight)
                for each in found
                if speech.is_whole or not each.is_contested
            ]
            for found in sightings
        ]

    def row(self, index: int, rate: float, offsets: range) -> Floats:
        """The line's score at each of these offsets, in steps, once its time is multiplied by `rate`."""
        line = self.lines[index]
        if not line.keys:
            return np.zeros(len(offsets), np.float32)
        scores = np.full(len(offsets), OUTSIDE, np.float32)
        origin = round(line.start_ms * rate / STEP_MS) + offsets.start
        first, after = max(origin, -1), min(origin + len(offsets), self.steps)
        if first < after:
            scores[first - origin : after - origin] = self._pattern(index, rate, first, after)
        reach = WORD_REACH_MS // STEP_MS
        for start_ms, weight in self._seen[index]:
            middle = round(start_ms / STEP_MS) - origin
            near = np.arange(max(middle - reach, 0), min(middle + reach, len(offsets)))
            distances_ms = (near + origin) * STEP_MS - start_ms
            scores[near] += np.maximum(min(weight, MAX_WORD_SCORE) - np.log1p((distances_ms / WORD_SPREAD_MS) ** 2), 0)
        return scores

    def _pattern(self, index: int, rate: float, first: int, after: int) -> Floats:
        def at(track: Floats, steps: int) -> Floats:
            return track[MARGIN_STEPS + first + steps : MARGIN_STEPS + after + steps]

        def voiced_share(start: int, end: int) -> Floats:
            return (at(self._voiced_before, end) - at(self._voiced_before, start)) / np.float32(end - start)

        length, gap_ms = max(round(self.lines[index].length_ms * rate / STEP_MS), 1), self._gaps_ms[index]
        odds = at(self._chained_start if gap_ms < CHAINED_MS else self._start, 0)
        odds = odds * at(self._ends, length) * (0.1 + voiced_share(0, length))
        margin = QUIET_MARGIN_MS // STEP_MS
        quiet = min(gap_ms, LONGEST_QUIET_MS) // STEP_MS - margin
        if quiet > margin:
            odds *= 0.15 + np.square(1 - voiced_share(-quiet, -margin))
        scores: Floats = np.log(STRAY_SHARE + odds * ((1 - STRAY_SHARE) / odds.mean()))
        return scores

    def _density(self, times_ms: Times, weights: Times, spread_ms: int) -> Floats:
        """These times blurred over the steps, with a mean of 1 over the media."""
        reach = 3 * spread_ms // STEP_MS + 1
        near = np.rint(times_ms / STEP_MS).astype(int)[:, None] + np.arange(-reach, reach + 1)
        bells = weights[:, None] * np.exp(-0.5 * ((near * STEP_MS - times_ms[:, None]) / spread_ms) ** 2)
        density = np.bincount((near + MARGIN_STEPS).ravel(), bells.ravel(), self._size)
        return (density * (self.steps / max(density.sum(), 1e-9))).astype(np.float32)


def _gaps_before_ms(lines: Sequence[Line]) -> list[int]:
    """How long no spoken line has been shown when each line starts."""
    gaps_ms, free_ms = [], lines[0].start_ms - LONGEST_QUIET_MS
    for line in lines:
        gaps_ms.append(line.start_ms - free_ms)
        if line.keys:
            free_ms = max(free_ms, line.start_ms + line.length_ms)
    return gaps_ms
