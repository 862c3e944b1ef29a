"""Maximum likelihood for the conditional random field."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from wordcue.backends.auto.evidence import IS_NATIVE
from wordcue.backends.auto.language_id import (
    FEATURES,
    TRANSITIONS,
    Weights,
    entry_scores,
    forward,
    log_sum,
    phrase_scores,
)
from wordcue.backends.auto.spans import Span
from wordcue.backends.whisper.tokens import LANGUAGES
from wordcue.inference.audio import Floats
from wordcue.inference.vad import FRAME_MS

NAMES = (*FEATURES, *TRANSITIONS)
LEAST_SHARE = 0.25  # of a phrase, for a language in it to count as a right answer
WEIGHT_DECAY = 0.05

Answers = NDArray[np.bool_]  # phrases by languages


def right_answers(phrases: Sequence[Span], spoken: NDArray[np.str_]) -> Answers:
    """Any foreign language will do for another, as the large model decides. Any native one will do for music."""
    answers = np.zeros((len(phrases), len(LANGUAGES)), np.bool_)
    for row, phrase in zip(answers, phrases, strict=True):
        codes, counts = np.unique(spoken[phrase.start_ms // FRAME_MS : phrase.end_ms // FRAME_MS], return_counts=True)
        for code in codes[counts >= LEAST_SHARE * counts.sum()]:
            is_it = np.array(LANGUAGES) == code
            row |= IS_NATIVE if not code else is_it if IS_NATIVE[is_it].any() else ~IS_NATIVE
    return answers


def fit(windows: Sequence[tuple[Floats, Answers]]) -> Weights:
    lengths = sorted({len(features) for features, _ in windows})
    batches = [
        (
            np.stack([f for f, _ in windows if len(f) == n], 1).astype(float),
            np.stack([a for _, a in windows if len(a) == n], 1),
        )
        for n in lengths
    ]

    def loss(values: Floats) -> float:
        weights, total = dict(zip(NAMES, values, strict=True)), WEIGHT_DECAY * float(values @ values)
        for features, answers in batches:
            scores = phrase_scores(features, weights)
            total += _log_total(scores, weights) - _log_total(np.where(answers, scores, -1e4), weights)
        return total

    values = minimize(loss, np.zeros(len(NAMES)), method="L-BFGS-B", options={"ftol": 1e-5}).x
    return {name: round(float(value), 2) for name, value in zip(NAMES, values, strict=True)}


def _log_total(scores: Floats, weights: Weights) -> float:
    """Over all paths through each window."""
    return float(log_sum(forward(scores, entry_scores(weights), weights["change"])[-1]).sum())
