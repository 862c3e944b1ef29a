"""Telling apart the voices of one window, and finding the words at which they change."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from wordcue.core.model import Word
from wordcue.speech.speakers.linkage import Labels, Table, agglomerate, renumbered, sum_by, unit
from wordcue.text.sentences import closer, peel

LONGEST_WORD_S = 0.6  # a longer one is drawn out or has swallowed a pause, and says no more about the voice
PAUSE_MS = 300
WITHIN = 0.78  # the cosine above which two stretches of one window are one person's
NOISE_S = 0.1  # speech this short gives an embedding that is half noise
CHANGE_COST = 0.2  # of a new speaker in the middle of a phrase, in seconds times cosine
EDGE_COST, COMMA_COST = 0.2, 0.6  # as shares of that
CAUTION = 0.1  # voices that are less alike by this much are left for the whole recording to decide
ROUNDS = 2


def lengths_s(words: Sequence[Word]) -> Table:
    return np.minimum([(word.end_ms - word.start_ms) / 1000 for word in words], LONGEST_WORD_S)


def change_costs(words: Sequence[Word]) -> Table:
    """Of a new speaker at each word."""
    return np.array([0, *(_change_cost(*pair) for pair in pairwise(words))], float)


def likeness(sums: Table, seconds: Table) -> Table:
    """Evidence on each pair: their cosine, and the most that it could be for so little speech, both weighted."""
    weighted, clarity = unit(sums) * seconds[:, None], seconds * np.sqrt(seconds / (seconds + NOISE_S))
    return np.stack([weighted @ weighted.T, np.outer(clarity, clarity)])


def split_voices(words: Sequence[Word], vectors: Table, fewest: int = 1) -> Labels:
    """A number for each word. It errs towards too many voices, since they can be merged later but never split."""
    seconds, costs = lengths_s(words), change_costs(words)
    sums = unit(vectors) * seconds[:, None]
    edges = [*np.flatnonzero(costs <= EDGE_COST), len(words)]
    starts = [start for a, b in pairwise(edges) for start in _even_parts(a, b, sums, seconds)]
    labels: Labels = np.searchsorted(starts, np.arange(len(words)), "right") - 1
    for _ in range(ROUNDS):
        sizes = sum_by(labels, seconds)
        evidence = likeness(sum_by(labels, sums), sizes)
        labels = agglomerate(evidence, sizes, lambda e, *_: e[0] / e[1], WITHIN + CAUTION, fewest)[labels]
        fits = sums @ unit(sum_by(labels, sums)).T
        path = renumbered(best_path(fits, CHANGE_COST * costs))
        labels = path if path.max() >= min(fewest - 1, labels.max()) else labels
    return labels


def best_path(fits: Table, costs: Table) -> Labels:
    """Viterbi: a column for each row, with the greatest sum less the cost of each row at which it changes."""
    totals = np.array(fits)
    for row in range(1, len(fits)):
        totals[row] += np.maximum(totals[row - 1], totals[row - 1].max() - costs[row])
    path: Labels = totals.argmax(axis=1)
    for row in range(len(fits) - 1, 0, -1):
        if totals[row - 1, path[row]] >= totals[row - 1, path[row - 1]] - costs[row]:
            path[row - 1] = path[row]
    return path


def _change_cost(before: Word, after: Word) -> float:
    mark = closer(peel(before.text)[2])
    if mark == "." or after.start_ms - before.end_ms >= PAUSE_MS:
        return EDGE_COST
    return COMMA_COST if mark else 1


def _even_parts(start: int, end: int, sums: Table, seconds: Table) -> Iterator[int]:
    """Where the parts of a phrase start, once it is cut wherever one person breaks in on another."""
    if end - start > 1:
        before, before_s = sums[start:end].cumsum(axis=0), seconds[start:end].cumsum()
        halves, halves_s = (np.stack([each[:-1], each[-1] - each[:-1]]) for each in (before, before_s))
        cut = int(np.linalg.norm(halves, axis=2).sum(axis=0).argmax())
        cosine, most = likeness(halves[:, cut], halves_s[:, cut])[:, 0, 1]
        if cosine / most < WITHIN + CAUTION:
            yield from _even_parts(start, start + cut + 1, sums, seconds)
            yield from _even_parts(start + cut + 1, end, sums, seconds)
            return
    yield start
