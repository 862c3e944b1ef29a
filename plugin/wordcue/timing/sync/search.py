"""The rate and the offsets that fit best, to the nearest step: dynamic programming over the lines, a rate at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, permutations

import numpy as np

from wordcue.timing.sync.scoring import STEP_MS, Scorer

FRAME_RATES = {
    "25": Fraction(25),
    "23.976": Fraction(24000, 1001),
    "24": Fraction(24),
    "29.97": Fraction(30000, 1001),
    "30": Fraction(30),
}
# What multiplies the times of subtitles made for one frame rate, to suit another. The commoner pair names a ratio.
CONVERSIONS = {float(FRAME_RATES[a] / FRAME_RATES[b]): (a, b) for a, b in [*permutations(FRAME_RATES, 2)][::-1]}
USUAL_RATES = (1.0, *CONVERSIONS)
ODD_RATES = tuple(0.9 + 0.004 * step for step in range(53))
# Costs are in the scorer's units. A break must explain more than the best of some thousands of offsets does by chance.
BREAK_COST, USUAL_RATE_COST, ODD_RATE_COST = 14.0, 3.0, 9.0
REACH_MS = 10 * 60_000  # of breaks and cuts that cancel each other out
MAX_OVERHANG_MS = 4 * 3600_000  # a cue further from the rest has a slip of the pen in its time
TRIAL_LINES, TRIAL_BLOCKS, FINALISTS = 60, 3, 2


@dataclass(frozen=True, slots=True)
class Piece:
    """Neighbouring lines with one offset."""

    lines: range
    offset_ms: float


@dataclass(frozen=True, slots=True)
class Path:
    """A line belongs at its time multiplied by `rate`, plus its piece's offset."""

    rate: float
    pieces: tuple[Piece, ...]
    score: float


def best_path(scorer: Scorer, rates: Iterable[float]) -> Path:
    """Rates are tried on a few blocks of lines, and only the best on all."""
    count = len(scorer.spoken)
    if count > TRIAL_LINES * TRIAL_BLOCKS:
        firsts = ((count - TRIAL_LINES) * (2 * block + 1) // (2 * TRIAL_BLOCKS) for block in range(TRIAL_BLOCKS))
        trial = [index for first in firsts for index in scorer.spoken[first : first + TRIAL_LINES]]
        rates = sorted(rates, key=lambda rate: -_walk(scorer, rate, trial)[0])[:FINALISTS]
    return max((path_at(scorer, rate) for rate in rates), key=lambda path: path.score)


def odd_rate(scorer: Scorer) -> float:
    """Roughly, a rate that is no ratio of frame rates, as from a recorder whose clock ran fast."""
    first = max((len(scorer.spoken) - TRIAL_LINES) // 2, 0)
    trial = scorer.spoken[first : first + TRIAL_LINES]
    return max(ODD_RATES, key=lambda rate: _walk(scorer, rate, trial)[0])


def path_at(scorer: Scorer, rate: float) -> Path:
    score, offsets = _walk(scorer, rate, scorer.spoken)
    changes = [place for place in range(1, len(offsets)) if offsets[place] != offsets[place - 1]]
    edges = pairwise([0, *(scorer.spoken[place] for place in changes), len(scorer.lines)])
    pieces = (Piece(range(*edge), offsets[place] * STEP_MS) for edge, place in zip(edges, [0, *changes], strict=True))
    return Path(rate, tuple(pieces), score)


def rate_cost(rate: float) -> float:
    return 0 if rate == 1 else USUAL_RATE_COST if rate in CONVERSIONS else ODD_RATE_COST


def _walk(scorer: Scorer, rate: float, indexes: Sequence[int]) -> tuple[float, list[int]]:
    """Viterbi's algorithm: each line keeps the offset of the one before, or pays for a break."""
    offsets = offsets_to_try(scorer, rate)
    totals = np.zeros(len(offsets), np.float32)  # less the best so far, which keeps float32 exact enough
    score, trail = -rate_cost(rate), []
    for index in indexes:
        source = int(totals.argmax())
        score += float(totals[source])
        totals -= totals[source]
        trail.append((source, np.packbits(totals < -BREAK_COST)))
        np.maximum(totals, -BREAK_COST, out=totals)
        totals += scorer.row(index, rate, offsets)
    state = int(totals.argmax())
    score += float(totals[state])
    path = []
    for source, broke in reversed(trail):
        path.append(offsets[state])
        if broke[state // 8] & (128 >> state % 8):
            state = source
    return score, path[::-1]


def offsets_to_try(scorer: Scorer, rate: float) -> range:
    """From that which starts the first line with the media to that which ends the last with it, and some more."""
    first_ms, middle_ms, last_ms = (scorer.lines[scorer.spoken[n]].start_ms for n in (0, len(scorer.spoken) // 2, -1))
    duration_ms = scorer.steps * STEP_MS
    first_ms = round(max(first_ms, middle_ms - duration_ms - MAX_OVERHANG_MS) * rate)
    last_ms = round(min(last_ms, middle_ms + duration_ms + MAX_OVERHANG_MS) * rate)
    low_ms, high_ms = sorted((-first_ms, duration_ms - last_ms))
    reach_ms = min(REACH_MS, duration_ms)
    return range((low_ms - reach_ms) // STEP_MS, (high_ms + reach_ms) // STEP_MS + 1)
