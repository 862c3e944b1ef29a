"""The exact rate and offsets, by robust regression of the anchors on the lines' own times."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import hypot, inf, sqrt
from typing import NamedTuple

import numpy as np

from wordcue.timing.sync.anchors import Anchor
from wordcue.timing.sync.evidence import Line, Times
from wordcue.timing.sync.search import USUAL_RATES, Path, Piece

LEAST_SPREAD_MS = 25
MAD_TO_DEVIATION = 1.48
ENOUGH_BY_WORDS = 8  # anchors in a piece, to do without the rougher ones
SIGNIFICANT = 4  # standard errors
SHORTEST_BREAK_MS = 300  # a subtitler's own hand wanders by less
STAIR_MS = 1500  # smaller breaks may be steps in a steady drift
# From the first line to the last. Less drift than this is no reason for another rate.
USUAL_DRIFT_MS, ODD_DRIFT_MS = 120, 300
FEWEST_FOR_A_RATE = 8


class Estimate(NamedTuple):
    value: float
    error: float  # standard
    spread_ms: float  # of the anchors about it


def measured_rate(lines: Sequence[Line], anchors: Mapping[int, Anchor], path: Path, *, stairs: bool = False) -> float:
    """The plainest rate that the anchors allow. With `stairs`, small breaks are taken for drift."""
    groups: list[list[int]] = []
    for number, piece in enumerate(path.pieces):
        if not (stairs and number and abs(piece.offset_ms - path.pieces[number - 1].offset_ms) < STAIR_MS):
            groups.append([])
        groups[-1] += [index for index in piece.lines if index in anchors]
    groups = [group for group in groups if len(group) > 1]
    if sum(map(len, groups)) < FEWEST_FOR_A_RATE:
        return path.rate
    own_ms = [np.array([lines[index].start_ms for index in group], np.float64) for group in groups]
    rate = _slope(own_ms, [np.array([anchors[index].start_ms for index in group]) for group in groups])
    span_ms = max(float(np.ptp(each)) for each in own_ms)

    def allows(other: float, drift_ms: int) -> bool:
        return abs(other - rate.value) <= max(SIGNIFICANT * rate.error, drift_ms / max(span_ms, 1))

    nearest = min(USUAL_RATES, key=lambda usual: abs(usual - rate.value))
    if allows(1, USUAL_DRIFT_MS):
        return 1.0
    return nearest if allows(nearest, ODD_DRIFT_MS) else rate.value


def measured_offsets(lines: Sequence[Line], anchors: Mapping[int, Anchor], path: Path, rate: float) -> Path:
    """The path at this rate, with exact offsets, and without the breaks that are too small to be real."""

    def offset(piece: Piece) -> Estimate:
        own = {index: anchors[index] for index in piece.lines if index in anchors}
        worded = {index: anchor for index, anchor in own.items() if anchor.by_words}
        if len(worded) >= min(ENOUGH_BY_WORDS, len(own) / 2):
            own = worded
        if not own:
            middle_ms = lines[piece.lines[len(piece.lines) // 2]].start_ms
            return Estimate(piece.offset_ms + middle_ms * (path.rate - rate), inf, 0)
        return _centre(np.array([anchor.start_ms - lines[index].start_ms * rate for index, anchor in own.items()]))

    kept: list[tuple[Piece, Estimate]] = []
    for piece in path.pieces:
        estimate = offset(piece)
        while kept and _are_alike(kept[-1][1], estimate):
            piece = replace(piece, lines=range(kept.pop()[0].lines.start, piece.lines.stop))
            estimate = offset(piece)
        kept.append((piece, estimate))
    return Path(rate, tuple(replace(piece, offset_ms=estimate.value) for piece, estimate in kept), path.score)


def _are_alike(first: Estimate, second: Estimate) -> bool:
    chance_ms = max(SIGNIFICANT * hypot(first.error, second.error), first.spread_ms + second.spread_ms)
    return abs(first.value - second.value) < min(max(chance_ms, SHORTEST_BREAK_MS), STAIR_MS)


def _centre(values_ms: Times) -> Estimate:
    """It starts from the densest half, as a detector that errs is late more often than early."""
    ordered_ms, half = np.sort(values_ms), len(values_ms) // 2
    first = int((ordered_ms[half:] - ordered_ms[: len(ordered_ms) - half]).argmin())
    centre_ms = float(np.median(ordered_ms[first : first + half + 1]))
    for _ in range(5):
        weights, spread_ms = _weights(values_ms - centre_ms)
        centre_ms = float(np.average(values_ms, weights=weights))
    return Estimate(centre_ms, spread_ms / sqrt(len(values_ms)), spread_ms)


def _slope(own_ms: Sequence[Times], heard_ms: Sequence[Times]) -> Estimate:
    """One slope for several groups, each with its own intercept, by iteratively reweighted least squares."""
    groups = np.repeat(np.arange(len(own_ms)), [len(each) for each in own_ms])
    own, heard = np.concatenate(own_ms), np.concatenate(heard_ms)
    weights = np.ones(len(own))
    for _ in range(10):
        x, y = (
            each - (np.bincount(groups, weights * each) / np.bincount(groups, weights))[groups] for each in (own, heard)
        )
        moment = max(float(weights @ x**2), 1)
        slope = float(weights @ (x * y)) / moment
        weights, spread_ms = _weights(y - slope * x)
    return Estimate(slope, spread_ms / sqrt(moment), spread_ms)


def _weights(residuals_ms: Times) -> tuple[Times, float]:
    """Geman and McClure's weights, and the spread that they rest on."""
    spread_ms = max(MAD_TO_DEVIATION * float(np.median(np.abs(residuals_ms))), LEAST_SPREAD_MS)
    return 1 / (1 + (residuals_ms / (1.5 * spread_ms)) ** 2) ** 2, spread_ms
