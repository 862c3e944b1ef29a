"""Linking the voices of all windows into people, in time and memory that grow no faster than the recording."""

import numpy as np

from wordcue.speech.speakers.linkage import Labels, Table, agglomerate, merged, sum_by, unit
from wordcue.speech.speakers.turns import WITHIN

ACROSS = 0.62  # the cosine above which voices in different windows are one person's
ACROSS_NOISE_S = 0.3
BLOCK = 120  # voices that gather before those that are surely one person's are merged for good
MOST_KEPT = 240
LONGEST_S = 6.0  # more speech in one window says no more, as it all shares that window's bias
TINY = 1e-12

# Scores and these margins are differences of cosines.
SURE = 0.03
DOUBT = 0.03  # against a person who speaks for one second; it falls as they say more
RARITY = 0.005  # adds to that beside someone who says much, and so has more chances to sound odd
SAME = 0.15  # this far above the threshold across windows, nothing within them counts
SAME_HALF_S2 = 10  # the evidence at which a likeness across windows counts half towards that
ALONE = 0.08  # a second person must be this clear, since a false one puts dashes into a monologue


class People:
    """Groups of voices, and the evidence on each pair of groups: from the windows they share, and from the others."""

    def __init__(self, fewest: int) -> None:
        self._fewest = fewest
        self._group_of_voice = np.zeros(0, np.intp)
        self._evidence = np.zeros((4, 0, 0))
        self._profiles = np.zeros((0, 0))  # of each group: its weighted embeddings, their clarity, and its seconds
        self._unsettled = 0

    def add(self, within: Table, across: Table, seconds: Table) -> Labels:
        """One window's voices: their `likeness`, and their embeddings across windows. Returns their numbers."""
        weights = np.minimum(seconds, LONGEST_S)
        clarity = np.sqrt(seconds / (seconds + ACROSS_NOISE_S))
        new = np.column_stack([unit(across) * weights[:, None], clarity * weights, seconds])
        known = len(self._profiles)
        old = self._profiles.reshape(known, new.shape[1])
        evidence = np.pad(self._evidence, ((0, 0), (0, len(new)), (0, len(new))))
        evidence[:2, known:, known:] = within
        evidence[2:, known:, :known] = new[:, :-2] @ old[:, :-2].T, np.outer(new[:, -2], old[:, -2])
        evidence[2:, :known, known:] = evidence[2:, known:, :known].swapaxes(1, 2)
        self._evidence, self._profiles = evidence, np.vstack([old, new])
        numbers = np.arange(len(new)) + len(self._group_of_voice)
        self._group_of_voice = np.concatenate([self._group_of_voice, np.arange(len(new)) + known])
        self._unsettled += len(new)
        if self._unsettled >= BLOCK:
            groups = agglomerate(evidence, self._profiles[:, -1], self._score, SURE, self._fewest, MOST_KEPT)
            self._evidence, self._profiles = merged(evidence, groups), sum_by(groups, self._profiles)
            self._group_of_voice, self._unsettled = groups[self._group_of_voice], 0
        return numbers

    def of_voices(self, count: int | None = None) -> Labels:
        """The person of each voice so far. With `count`, that many people, if there are as many voices."""
        evidence, seconds = self._evidence, self._profiles[:, -1]
        people = agglomerate(evidence, seconds, self._score, fewest=count or 1, most=count)
        if not count and not agglomerate(merged(evidence, people), sum_by(people, seconds), self._score, -ALONE).any():
            people[:] = 0
        return people[self._group_of_voice]

    def _score(self, evidence: Table, seconds: Table, other_seconds: Table) -> Table:
        """Above zero for one person."""
        within, within_most, across, across_most = evidence
        # Pairs across windows grow as the square of those within them, but are no more independent.
        within_weight, across_weight = np.sqrt(within_most), np.sqrt(np.sqrt(across_most))
        total = within_weight * (within / (within_most + TINY) - WITHIN)
        total += across_weight * (across / (across_most + TINY) - ACROSS)
        least, greatest = np.minimum(seconds, other_seconds), np.maximum(seconds, other_seconds)
        prior = (DOUBT + RARITY * np.log1p(greatest / 10)) / least
        surely = across / (across_most + SAME_HALF_S2) - ACROSS - SAME
        score: Table = np.maximum(total / (within_weight + across_weight + TINY) + prior, surely)
        return score
