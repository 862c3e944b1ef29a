"""Linking the voices of all windows into people, in time and memory that grow no faster than the recording."""

import numpy as np

from wordcue.speech.speakers.head import Thresholds
from wordcue.speech.speakers.linkage import Labels, Table, agglomerate, merged, sum_by, unit

BLOCK = 120  # voices that gather before those that are surely one person's are merged for good
MOST_KEPT = 240
SURE = 0.03
WITHIN_WEIGHT = 2.5
WITHIN_HALF = 1.0
LONGEST_S = 6.0  # more speech in one window says no more, as it all shares that window's bias
DOUBT = 0.03
RARITY = 0.005
SAME = 0.2
ALONE = 0.08
ACROSS_HALF = 10


class People:
    """Groups of voices, and the evidence on each pair of groups: from the windows they share, and from the others."""

    def __init__(self, thresholds: Thresholds) -> None:
        self._thresholds = thresholds
        self._group_of_voice = np.zeros(0, np.intp)
        self._evidence = np.zeros((4, 0, 0))
        self._profiles: Table | None = None  # each group's weighted embeddings, their clarity, and its seconds
        self._unsettled = 0

    def add(self, within: Table, across: Table, seconds: Table) -> Labels:
        """One window's voices: their `likeness`, and their embeddings across windows. Returns their numbers."""
        weights = np.minimum(seconds, LONGEST_S)
        clarity = np.sqrt(seconds / (seconds + self._thresholds.across_noise_ms / 1000))
        new = np.column_stack([unit(across) * weights[:, None], clarity * weights, seconds])
        old = new[:0] if self._profiles is None else self._profiles
        known = len(old)
        evidence = np.pad(self._evidence, ((0, 0), (0, len(new)), (0, len(new))))
        evidence[:2, known:, known:] = within
        evidence[2:, known:, :known] = new[:, :-2] @ old[:, :-2].T, np.outer(new[:, -2], old[:, -2])
        evidence[2:, :known, known:] = evidence[2:, known:, :known].swapaxes(1, 2)
        self._evidence, self._profiles = evidence, np.vstack([old, new])
        numbers = np.arange(len(new)) + len(self._group_of_voice)
        self._group_of_voice = np.concatenate([self._group_of_voice, np.arange(len(new)) + known])
        self._unsettled += len(new)
        if self._unsettled >= BLOCK:
            groups = agglomerate(evidence, self._profiles[:, -1], self._score, SURE, most=MOST_KEPT)
            self._evidence, self._profiles = merged(evidence, groups), sum_by(groups, self._profiles)
            self._group_of_voice, self._unsettled = groups[self._group_of_voice], 0
        return numbers

    def of_voices(self, count: int | None = None) -> Labels:
        """The person of each voice so far. With `count`, that many people, if there are as many voices."""
        assert self._profiles is not None
        people = agglomerate(self._evidence, self._profiles[:, -1], self._score, fewest=count or 1, most=count)
        if not count:
            evidence, seconds = merged(self._evidence, people), sum_by(people, self._profiles[:, -1])
            if not agglomerate(evidence, seconds, self._score, -ALONE).any():
                people *= 0
        return people[self._group_of_voice]

    def _score(self, evidence: Table, seconds: Table, other_seconds: Table) -> Table:
        within, within_most, across, across_most = evidence
        thresholds = self._thresholds
        within_weight = WITHIN_WEIGHT * within_most / (within_most + WITHIN_HALF)
        across_weight = across_most / (across_most + ACROSS_HALF)
        total = within_weight * (within / (within_most + 1e-12) - thresholds.within)
        total += across_weight * (across / (across_most + 1e-12) - thresholds.across)
        least, greatest = np.minimum(seconds, other_seconds), np.maximum(seconds, other_seconds)
        prior = (DOUBT + RARITY * np.log1p(greatest / 10)) / least
        surely = across_weight * across / (across_most + 1e-12) - thresholds.across - SAME
        score: Table = np.maximum(total / (within_weight + across_weight + 1e-12) + prior, surely)
        return score
