"""Forced alignment: the likeliest way to lay known words over per-frame letter scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from wordcue.core.model import Word
from wordcue.inference.audio import Floats
from wordcue.timing.order import in_order

Spelling = Sequence[int]  # columns of FrameScores.letters; never empty


@dataclass(frozen=True, slots=True)
class FrameScores:
    """Log-probabilities, or anything else where more is likelier. The first axis is the frame."""

    letters: Floats  # (frames, letters)
    blank: Floats  # between the letters of a word
    gap: Floats  # between words
    edges: Floats | None = None  # (frames, 2): a word starts, or ends, where this frame begins
    words: Floats | None = None  # (frames, words): added wherever that word lies


@dataclass(frozen=True, slots=True)
class Calibration:
    """What to add to aligned times. A CTC head starts words late and ends them early, each head by its own amount."""

    start_ms: float = 0.0
    end_ms: float = 0.0


def align(scores: FrameScores, spellings: Sequence[Spelling]) -> NDArray[np.float64]:
    """Each word's first frame and the frame after its last, as rows. Every word gets a span, however tight the fit."""
    frames = len(scores.letters)
    if len(spellings) > frames or not spellings:
        cuts = np.linspace(0, frames, len(spellings) + 1)
        return np.column_stack([cuts[:-1], cuts[1:]])
    columns, owners = _states(_thinned(spellings, frames))
    emissions = np.column_stack([scores.letters, scores.blank, scores.gap])[:, columns]
    if scores.words is not None:
        emissions[:, owners >= 0] += scores.words[:, owners[owners >= 0]]
    path = _best_path(emissions, owners, scores.edges)
    spoken = np.flatnonzero(owners[path] >= 0)
    owner, order = owners[path[spoken]], np.arange(len(spellings))
    first, last = np.searchsorted(owner, order), np.searchsorted(owner, order, "right") - 1
    return np.column_stack([spoken[first], spoken[last] + 1]).astype(np.float64)


def place(
    words: Sequence[Word], spans_ms: NDArray[np.float64], calibration: Calibration, duration_ms: int
) -> tuple[Word, ...]:
    """The words at their calibrated times: in order, never overlapping or empty, and inside the audio."""
    starts, ends = (spans_ms + np.array([calibration.start_ms, calibration.end_ms])).T
    shared = (ends[:-1] + starts[1:]) / 2
    ends[:-1], starts[1:] = np.minimum(ends[:-1], shared), np.maximum(starts[1:], shared)
    timed = [
        replace(word, start_ms=round(start), end_ms=round(end))
        for word, start, end in zip(words, starts.tolist(), ends.tolist(), strict=True)
    ]
    return tuple(in_order(timed, duration_ms))


def _thinned(spellings: Sequence[Spelling], frames: int) -> Sequence[Spelling]:
    """A letter takes a frame. Where there are too few, long words give up their last letters."""
    longest = max(map(len, spellings))
    while sum(min(len(spelling), longest) for spelling in spellings) > frames:
        longest = min(longest - 1, frames)
    return [spelling[:longest] for spelling in spellings]


def _states(spellings: Sequence[Spelling]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Letters at the odd places, blanks and gaps at the even: each state's column, and its word or -1."""
    blank, gap = -2, -1
    columns, owners = [gap], [-1]
    for index, spelling in enumerate(spellings):
        columns += [*(column for letter in spelling for column in (blank, letter)), gap][1:]
        owners += [index] * (2 * len(spelling) - 1) + [-1]
    return np.array(columns), np.array(owners)


def _best_path(emissions: Floats, owners: NDArray[np.intp], edges: Floats | None) -> NDArray[np.intp]:
    """Viterbi. Unlike strict CTC it lets a doubled letter go without a blank, so a path always exists."""
    frames, states = emissions.shape
    gaps = np.flatnonzero(owners < 0)
    opening, closing = gaps[:-1] + 1, gaps[1:] - 1
    steps_back = np.zeros((frames, states), np.int8)
    best = np.full(states, -np.inf)
    best[0] = 0
    arriving = np.full(states, -np.inf)
    skipped = np.zeros(states, np.int8)
    for frame in range(frames):
        leaving = best.copy()
        if edges is not None:
            leaving[closing] += edges[frame, 1]
        arriving[1:] = leaving[:-1]
        skipped[3::2] = leaving[1:-2:2] > arriving[3::2]
        np.maximum(arriving[3::2], leaving[1:-2:2], out=arriving[3::2])
        if edges is not None:
            arriving[opening] += edges[frame, 0]
        steps_back[frame] = (arriving > best) * (1 + skipped)
        best = np.maximum(arriving, best) + emissions[frame]
    path = np.empty(frames, np.intp)
    state = states - 2 + int(best[-1] > best[-2] + (0 if edges is None else edges[-1, 1]))
    for frame in reversed(range(frames)):
        path[frame] = state
        state -= int(steps_back[frame, state])
    return path
