"""Average-link clustering, on evidence that adds up when clusters merge."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]
Labels = NDArray[np.intp]
# From evidence (a table for each kind) and the sizes of its rows and columns: above zero for one person.
Score = Callable[[Table, Table, Table], Table]


def unit(vectors: Table) -> Table:
    scaled: Table = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled


def sum_by(labels: Labels, rows: Table) -> Table:
    sums = np.zeros((labels.max() + 1, *rows.shape[1:]))
    np.add.at(sums, labels, rows)
    return sums


def merged(evidence: Table, labels: Labels) -> Table:
    """The evidence between clusters, from that between their members."""
    return sum_by(labels, sum_by(labels, evidence.T).swapaxes(0, 1)).transpose(2, 0, 1)


def renumbered(labels: Labels) -> Labels:
    """From 0, in order of appearance."""
    _, firsts, places = np.unique(labels, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[places]


def agglomerate(
    evidence: Table, sizes: Table, score: Score, above: float = 0, fewest: int = 1, most: int | None = None
) -> Labels:
    """Merges the best pair for as long as its score is `above` that, or there are more clusters than `most`."""
    evidence, sizes, labels = evidence.copy(), sizes.copy(), np.arange(len(sizes))
    scores, is_left = score(evidence, sizes[:, None], sizes), np.ones(len(sizes), bool)
    np.fill_diagonal(scores, -np.inf)
    for count in range(len(sizes), fewest, -1):
        kept, gone = divmod(int(scores.argmax()), len(sizes))
        if scores[kept, gone] <= above and count <= (most or count):
            break
        labels[labels == gone], is_left[gone] = kept, False
        sizes[kept] += sizes[gone]
        evidence[:, kept] += evidence[:, gone]
        evidence[:, :, kept] = evidence[:, kept]
        scores[kept] = scores[:, kept] = np.where(is_left, score(evidence[:, kept], sizes[kept], sizes), -np.inf)
        scores[gone] = scores[:, gone] = scores[kept, kept] = -np.inf
    return renumbered(labels)
