"""The best way to set each run of words as one cue's lines, for many runs at once.

Tables are indexed [number of words, first word].
"""

from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from wordcue.captions.break_costs import BreakCosts
from wordcue.captions.rules import Rules
from wordcue.captions.weights import Costs

Integers = NDArray[np.int64]
Number = TypeVar("Number", bound=np.generic)

NEEDLESS_LINE = 10.0  # one line, if it fits
THIRD_LINE = 1.0
EVENEST = -1.25  # for the most even split, which settles near ties of sense
IMBALANCE_SHARES = (-1, -0.4, -0.2, 0, 0.2, 0.45, 1)  # a line less the one above; a longer lower line reads better
IMBALANCE_COSTS = (5.0, 2.0, 0.55, 0.0, 0.35, 1.8, 4.2)
# The published captions stop short of two full lines. A fuller cue is chosen when it saves a poor break.
FULL_SHARES = (1.43, 1.55, 2)
FULL_COSTS = (0.0, 4.0, 7.0)
FULL_COSTS_ELSEWHERE = (0.0, 1.0, 2.5)  # most languages take more letters than English to finish a clause


def ahead(values: NDArray[Number], first: int, starts: int, reach: int) -> NDArray[Number]:
    """The table of values[first + start + count], with the last value standing in past the end."""
    part = values[first : first + starts + reach]
    return sliding_window_view(np.pad(part, (0, starts + reach - len(part)), "edge"), starts)


class Layout:
    """`costs[count, start]` is the cost of the best lines for those words, infinite where they don't fit."""

    def __init__(self, widths: Integers, starts: int, line_break: Costs, breaks: BreakCosts, rules: Rules) -> None:
        """`widths` is each run's length on one line, and `line_break[count, start]` is for a break after it."""
        limit = rules.max_line_length
        reach = len(widths) - 1
        totals = widths[:, :starts]
        fits = widths[1:] <= limit
        line_reach = int(fits.any(axis=1).sum())
        too_wide = 2 * limit + 1
        lines = np.where(fits, widths[1:], too_wide)[:line_reach]
        imbalance = np.full(limit + too_wide + 1, np.inf, np.float32)
        imbalance[: 2 * limit + 1] = np.interp(np.arange(-limit, limit + 1) / limit, IMBALANCE_SHARES, IMBALANCE_COSTS)

        inner = np.where(totals <= limit, np.float32(0), np.float32(np.inf))
        inner[0] = np.inf
        shares = np.arange(totals.max() + 1) / limit
        self.costs: Costs = inner + _length_costs(shares, 1, breaks).take(totals)
        self._line_counts = np.ones(totals.shape, np.int8)
        self._heads: list[NDArray[np.int16]] = []  # for two lines and up: the words above the last line
        for above in range(1, rules.max_lines):
            longer = np.full_like(inner, np.inf)
            heads = np.zeros(totals.shape, np.int16)
            for head in range(above, min(above * line_reach, reach - 1) + 1):
                tail = min(line_reach, reach - head)
                mean_above = np.minimum(totals[head] // above, limit)
                excess = lines[:tail, head : head + starts] - mean_above
                costs = imbalance.take(excess + limit, mode="clip")
                before, after = widths[1, head - 1 : head - 1 + starts], widths[1, head : head + starts]
                costs += np.float32(EVENEST) * ((excess >= -before) & (excess <= after + 1))
                costs += inner[head] + line_break[head]
                rows = slice(head + 1, head + 1 + tail)
                np.putmask(heads[rows], costs < longer[rows], head)
                np.minimum(longer[rows], costs, out=longer[rows])
            inner = longer
            costs = inner + _length_costs(shares, above + 1, breaks).take(totals)
            np.putmask(self._line_counts, costs < self.costs, above + 1)
            np.minimum(self.costs, costs, out=self.costs)
            self._heads.append(heads)

    def line_ends(self, counts: Integers) -> Integers:
        """Given a number of words for each start: how many are set by the end of each line, or 0 for no such line."""
        starts = np.arange(len(counts))
        lines = self._line_counts[counts, starts]
        ends = np.zeros((len(counts), len(self._heads) + 1), np.int64)
        ends[starts, lines - 1] = counts
        for above, heads in reversed(list(enumerate(self._heads, 1))):
            ends[:, above - 1] += heads[ends[:, above], starts]
        return ends


def _length_costs(shares: NDArray[np.float64], lines: int, breaks: BreakCosts) -> Costs:
    if lines == 1:
        return breaks.weights.length_costs(shares).astype(np.float32)
    as_two = shares * 2 / lines
    fullness = np.interp(as_two, FULL_SHARES, FULL_COSTS if breaks.is_english else FULL_COSTS_ELSEWHERE)
    costs = breaks.weights.length_costs(as_two) + fullness + (lines - 2) * THIRD_LINE
    return (costs + NEEDLESS_LINE * (as_two <= 1)).astype(np.float32)
