"""Every way to cut published captions into cues, and how likely given costs make each.

Only cue breaks are modelled. The published line breaks are the most even split of each cue, so they teach nothing.
"""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from training.breaks.corpus import Published
from wordcue.captions.weights import LENGTH_KNOTS

LINE = 42
LONGEST_CUE = 60  # the publisher's limit
STRETCH_WORDS = 50

Floats = NDArray[np.float64]


class Lattice:
    """An edge is a possible cue. The text is cut into stretches at sentence ends, and they are summed side by side."""

    def __init__(self, files: list[Published]) -> None:
        edges = []
        lengths: list[int] = []
        self.words = 0
        for file in files:
            columns = [0, *accumulate(len(text) + 1 for text in file.texts)]
            for cues in _stretches(file, columns):
                first, last = cues[0][0], cues[-1][1]
                for start, end in _possible_cues(columns, first, last):
                    place = (len(lengths), start - first, end - first, self.words + end - 1)
                    edges.append((*place, columns[end] - columns[start] - 1, (start, end) in cues))
                lengths.append(last - first)
            self.words += len(file.texts)
        self.lengths = np.array(lengths)
        self.stretch, self.start, self.end, self.last_word, widths, chosen = np.array(edges).T
        self.chosen = chosen.astype(bool)
        units = np.eye(len(LENGTH_KNOTS))
        self.knot_shares = np.stack([np.interp(widths / LINE, LENGTH_KNOTS, unit) for unit in units], axis=1)

    def probabilities(self, costs: Floats) -> tuple[float, Floats]:
        """The log of the sum over all cuttings, and the probability of each edge."""
        reach, longest, stretches = (self.end - self.start).max(), self.lengths.max(), len(self.lengths)
        weights = np.exp(-costs)
        spans = np.zeros((longest, reach, stretches))
        spans[self.start, self.end - self.start - 1, self.stretch] = weights
        forward, backward = np.zeros((2, longest + reach + 1, stretches))
        forward[0] = 1
        backward[self.lengths, np.arange(stretches)] = 1
        for start in range(longest):
            forward[start + 1 : start + 1 + reach] += forward[start] * spans[start]
        for start in reversed(range(longest)):
            backward[start] += (backward[start + 1 : start + 1 + reach] * spans[start]).sum(0)
        through = forward[self.start, self.stretch] * weights * backward[self.end, self.stretch]
        return float(np.log(backward[0]).sum()), through / backward[0, self.stretch]


def _stretches(file: Published, columns: list[int]) -> Iterator[list[tuple[int, int]]]:
    """Runs of cues, less any that breaks the publisher's own limit."""
    run: list[tuple[int, int]] = []
    for start, end in file.cues:
        if allowed := columns[end] - columns[start] - 1 <= LONGEST_CUE:
            run.append((start, end))
        if run and (not allowed or (end - run[0][0] >= STRETCH_WORDS and file.texts[end - 1][-1] in ".?")):
            yield run
            run = []
    if run:
        yield run


def _possible_cues(columns: list[int], first: int, last: int) -> Iterator[tuple[int, int]]:
    for start in range(first, last):
        for end in range(start + 1, last + 1):
            if columns[end] - columns[start] - 1 > LONGEST_CUE:
                break
            yield start, end
