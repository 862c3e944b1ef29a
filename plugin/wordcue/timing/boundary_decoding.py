"""From a head's scores for each boundary by itself to times that make sense together."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wordcue.core.model import Word
from wordcue.inference.audio import Floats
from wordcue.timing.boundary_inputs import FRAME_MS, OFFSETS, REACH_FRAMES, Indices, spelling

Weights = NDArray[np.float64]

SHARPNESS = 0.6  # where words touch, an end and a start tell of the same event, and shouldn't count twice
PAUSE_WEIGHT = 0.15  # of any one length of pause, against none
SHORTEST_PAUSE_MS = 30
SHORTEST_WORD_FRAMES = 2
FRAMES_PER_LETTER, FRAMES_PER_WORD = 6.0, 2.0
DURATION_SPREAD = 0.6  # of its logarithm
IMPOSSIBLE = 1e-30  # not zero: words crammed into too little time must still get some answer

LAGS = np.arange(-2 * REACH_FRAMES, 2 * REACH_FRAMES + 1)


def place(words: Sequence[Word], scores: Floats, rough_frames: Indices) -> list[Word]:
    """Each boundary at the median of its posterior, which is the time of least expected error.

    `scores` and `rough_frames` have a row for each start and each end, in turn.
    """
    evidence = np.exp(SHARPNESS * (scores - scores.max(axis=1, keepdims=True)).clip(min=-40), dtype=np.float64)
    posteriors = _posteriors(evidence, _steps(words, rough_frames))
    times_ms = (rough_frames + _medians(posteriors)) * FRAME_MS
    ends_ms, next_starts_ms = times_ms[1:-1:2], times_ms[2::2]
    touching = next_starts_ms - ends_ms < SHORTEST_PAUSE_MS
    ends_ms[touching] = next_starts_ms[touching] = (ends_ms + next_starts_ms)[touching] / 2
    spans_ms = times_ms.round().astype(int).reshape(-1, 2).tolist()
    return [replace(word, start_ms=start, end_ms=end) for word, (start, end) in zip(words, spans_ms, strict=True)]


def _steps(words: Sequence[Word], rough_frames: Indices) -> Weights:
    """How likely each distance is from one boundary to the next: a word's length, then a pause's, in turn."""
    frames = np.diff(rough_frames)[:, None] + LAGS
    steps = np.full(frames.shape, IMPOSSIBLE)
    lengths, pauses = frames[::2], frames[1::2]
    usual = FRAMES_PER_WORD + FRAMES_PER_LETTER * np.array([[spelling(word.text)[1]] for word in words])
    surprise = np.log(lengths.clip(min=1) / usual) / DURATION_SPREAD
    steps[::2] += (lengths >= SHORTEST_WORD_FRAMES) / (1 + surprise**2 / 4) ** 2.5  # heavy tails, for drawls and songs
    steps[1::2] += (pauses == 0) + PAUSE_WEIGHT * (pauses > 0)
    return steps


def _posteriors(evidence: Weights, steps: Weights) -> Weights:
    """Forward and backward along the chain of boundaries."""
    forward, backward = evidence.copy(), np.ones_like(evidence)
    for index, step in enumerate(steps):
        forward[index + 1] *= np.convolve(step, forward[index] / forward[index].sum(), "valid")
    for index in reversed(range(len(steps))):
        ahead = backward[index + 1] * evidence[index + 1]
        backward[index] = np.convolve(steps[index, ::-1], ahead / ahead.sum(), "valid")
    return forward * backward


def _medians(posteriors: Weights) -> Weights:
    """In frames from the rough time, with each frame's weight spread evenly over it."""
    shares = posteriors / posteriors.sum(axis=1, keepdims=True)
    below = shares.cumsum(axis=1)
    rows, middle = np.arange(len(shares)), (below >= 0.5).argmax(axis=1)
    medians: Weights = OFFSETS[middle] + 0.5 - (below[rows, middle] - 0.5) / shares[rows, middle]
    return medians
