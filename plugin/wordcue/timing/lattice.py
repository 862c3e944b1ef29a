"""Forward and backward over every way to lay known tokens on frames, in a band, so that the cost is linear.

State n is "n tokens have been said". In each frame a path says the next token, waits, or passes over a whole line.
Between lines it may also rest, as for a solo, which costs the same however long it lasts.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordcue.inference.audio import Floats

Integers = NDArray[np.intp]
Logs = NDArray[np.float64]
NEVER = -1e12  # finite, so that sums and differences stay numbers
REST_ENDS = -5.0  # in any one frame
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
    rest: float  # for beginning a rest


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
    reached = np.full(count + 1 + len(chain.lines), NEVER)  # the states, then a rest at each of `lines`
    reached[0] = 0
    entries = []
    for block in blocks:
        steps = _Steps(chain, block, score)
        entries.append(reached[steps.band])
        reached[steps.band] = steps.forward(entries[-1])[-1]
    if (total := reached[count]) < NEVER / 2:
        return None

    placing = Placing(np.zeros((count, len(SHARES)), np.intp), np.zeros(count), np.zeros(count))
    later = np.zeros(count)  # each token's probability in the blocks after this one
    ahead = np.full(len(reached), NEVER)
    ahead[count] = 0
    for block, entry in zip(reversed(blocks), reversed(entries), strict=True):
        steps, tokens = _Steps(chain, block, score), slice(block.states.start, block.states.stop - 1)
        before, after = steps.forward(entry)[:-1] - total, steps.backward(ahead[steps.band])
        ahead[steps.band] = after[0]
        said = np.exp(before[:, steps.leaving] + steps.says + after[1:, steps.arriving])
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
    """The moves within one block. A row holds the states of its band, then the rests between them."""

    def __init__(self, chain: Chain, block: Block, score: Score) -> None:
        low, high = block.states.start, block.states.stop
        self.says, self.silent = score(block.frames, range(low, high - 1))
        lines = np.arange(*np.searchsorted(chain.lines, [low, high]))
        self.band = np.concatenate([block.states, len(chain.waits) + lines])
        self.leaving, self.arriving = slice(high - low - 1), slice(1, high - low)
        self._edges, self._rests, self._rest = chain.lines[lines] - low, slice(high - low, None), chain.rest
        self._waits = np.concatenate([chain.waits[low:high], np.zeros(len(lines))])
        self.firsts, self.stops, self.skips = self._edges[:-1], self._edges[1:], chain.skip * np.diff(self._edges)

    def forward(self, entry: Logs) -> Logs:
        rows, edges, rests = np.empty((len(self.silent) + 1, len(entry))), self._edges, self._rests
        rows[0] = entry
        for before, after, says, silent in zip(rows, rows[1:], self.says, self.silent, strict=False):
            after[:] = before + self._waits
            after[rests] = np.logaddexp(after[rests], before[edges] + self._rest)
            after[edges] = np.logaddexp(after[edges], before[rests] + REST_ENDS)
            after[self.stops] = np.logaddexp(after[self.stops], before[self.firsts] + self.skips)
            after += silent
            after[self.arriving] = np.logaddexp(after[self.arriving], before[self.leaving] + says)
        return rows

    def backward(self, leaving: Logs) -> Logs:
        rows, edges, rests = np.empty((len(self.silent) + 1, len(leaving))), self._edges, self._rests
        rows[0] = leaving
        for after, before, says, silent in zip(rows, rows[1:], self.says[::-1], self.silent[::-1], strict=False):
            before[:] = after + self._waits
            before[edges] = np.logaddexp(before[edges], after[rests] + self._rest)
            before[rests] = np.logaddexp(before[rests], after[edges] + REST_ENDS)
            before[self.firsts] = np.logaddexp(before[self.firsts], after[self.stops] + self.skips)
            before += silent
            before[self.leaving] = np.logaddexp(before[self.leaving], after[self.arriving] + says)
        return rows[::-1]
