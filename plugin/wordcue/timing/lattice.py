"""Forward and backward over every way to lay known tokens on frames, in a band, so that the cost is linear.

State n is "n tokens have been said". In each frame a path says the next token, waits, or passes over a whole line.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordcue.inference.audio import Floats

Integers = NDArray[np.intp]
Logs = NDArray[np.float64]
NEVER = -1e12  # finite, so that sums and differences stay numbers
SHARES = np.array([0.9, 0.5, 0.1])  # of a token's probability that lies at or after each of its `Placing.frames`


@dataclass(frozen=True, slots=True)
class Block:
    """Frames, and the states that a path can be in during them."""

    frames: range
    states: range


@dataclass(frozen=True, slots=True)
class Chain:
    """What a text's shape adds to a path, as log-probabilities."""

    waits: Logs  # for each frame spent in each state
    lines: Integers  # the state at each line's start, and the last state
    skip: float  # for each token of a line that is passed over


@dataclass(frozen=True, slots=True)
class Placing:
    """A row for each token."""

    frames: Integers  # its earliest, median and latest likely frame
    scores: Logs  # its mean log-probability where it lies
    skipped: Logs  # the probability that its line was passed over


# For frames and tokens: the log-probability of each token in each frame, and that of none.
Score = Callable[[range, range], tuple[Floats, Floats]]


def place_tokens(chain: Chain, blocks: Sequence[Block], score: Score) -> Placing | None:
    """None if no path fits. Only each block's first frame is kept on the way forward, and the rest is done again."""
    count = len(chain.waits) - 1
    reached = np.full(count + 1, NEVER)
    reached[0] = 0
    entries = []
    for block in blocks:
        band = slice(block.states.start, block.states.stop)
        entries.append(reached[band].copy())
        reached[band] = _Steps(chain, block, score).forward(entries[-1])[-1]
    if not blocks or (total := reached[-1]) < NEVER / 2:
        return None

    placing = Placing(np.zeros((count, len(SHARES)), np.intp), np.zeros(count), np.zeros(count))
    later = np.zeros(count)  # each token's probability in the blocks after this one
    ahead = np.full(count + 1, NEVER)
    ahead[-1] = 0
    for block, entry in zip(reversed(blocks), reversed(entries), strict=True):
        band, tokens = slice(block.states.start, block.states.stop), slice(block.states.start, block.states.stop - 1)
        steps = _Steps(chain, block, score)
        before, after = steps.forward(entry)[:-1] - total, steps.backward(ahead[band])
        ahead[band] = after[0]
        said = np.exp(before[:, :-1] + steps.says + after[1:, 1:])
        passed = np.zeros_like(said)
        for first, stop, skip in zip(steps.firsts, steps.stops, steps.skips, strict=True):
            passed[:, first:stop] = np.exp(before[:, first] + skip + steps.silent + after[1:, stop])[:, None]
        placing.skipped[tokens] += passed.sum(axis=0)
        placing.scores[tokens] += (said * steps.says).sum(axis=0) + chain.skip * passed.sum(axis=0)
        from_here = later[tokens] + (said + passed)[::-1].cumsum(axis=0)[::-1]
        for column, share in enumerate(SHARES):
            crosses = (later[tokens] < share) & (from_here[0] >= share)
            frames = block.frames.start + (from_here >= share).sum(axis=0) - 1
            placing.frames[tokens, column][crosses] = frames[crosses]
        later[tokens] = from_here[0]
    return placing


class _Steps:
    """The moves within one block."""

    def __init__(self, chain: Chain, block: Block, score: Score) -> None:
        low, high = block.states.start, block.states.stop
        self.says, self.silent = score(block.frames, range(low, high - 1))
        self.waits = chain.waits[low:high]
        lines = chain.lines[np.searchsorted(chain.lines, low) : np.searchsorted(chain.lines, high)] - low
        self.firsts, self.stops, self.skips = lines[:-1], lines[1:], chain.skip * np.diff(lines)

    def forward(self, entry: Logs) -> Logs:
        rows = np.empty((len(self.silent) + 1, len(entry)))
        rows[0] = entry
        for before, after, says, silent in zip(rows, rows[1:], self.says, self.silent, strict=False):
            after[:] = before + self.waits + silent
            np.logaddexp(after[1:], before[:-1] + says, out=after[1:])
            after[self.stops] = np.logaddexp(after[self.stops], before[self.firsts] + self.skips + silent)
        return rows

    def backward(self, leaving: Logs) -> Logs:
        rows = np.empty((len(self.silent) + 1, len(leaving)))
        rows[0] = leaving
        for after, before, says, silent in zip(rows, rows[1:], self.says[::-1], self.silent[::-1], strict=False):
            before[:] = after + self.waits + silent
            np.logaddexp(before[:-1], after[1:] + says, out=before[:-1])
            before[self.firsts] = np.logaddexp(before[self.firsts], after[self.stops] + self.skips + silent)
        return rows[::-1]
