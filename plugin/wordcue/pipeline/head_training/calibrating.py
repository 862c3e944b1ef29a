"""Measuring how early or late a head places words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wordcue.backends.whisper.config import FRAME_MS
from wordcue.backends.whisper.head import Head
from wordcue.backends.whisper.timing import HeadScores
from wordcue.pipeline.head_training.examples import Example
from wordcue.timing.ctc import Calibration

SAME_PAUSE_MS = 200
FEWEST_BOUNDARIES = 10


def calibrate(head: Head, examples: Sequence[Example]) -> Calibration:
    """Against the true times where there are any, or else against the sound at the edges of pauses."""
    timed = [example for example in examples if example.timed]
    if timed:
        shifts_ms = list(np.concatenate([errors_ms(head, example) for example in timed]).T * -1)
    else:
        shifts_ms = [
            np.concatenate(side) for side in zip(*(_to_pauses_ms(head, each) for each in examples), strict=True)
        ]
    return Calibration(*(float(np.median(side)) if len(side) >= FEWEST_BOUNDARIES else 0.0 for side in shifts_ms))


def errors_ms(head: Head, example: Example) -> NDArray[np.float64]:
    """How late each word's start and end are, before calibration."""
    true_ms: NDArray[np.float64] = np.array([(word.start_ms, word.end_ms) for word in example.words], np.float64)
    return _spans_ms(head, example) - true_ms.reshape(-1, 2)


def _spans_ms(head: Head, example: Example) -> NDArray[np.float64]:
    return HeadScores(head, example.features.astype(np.float32)).spans_ms(example.words)


def _to_pauses_ms(head: Head, example: Example) -> list[NDArray[np.float64]]:
    """From a word's start to the end of the pause before it, and from a word's end to the start of the pause after."""
    changes = np.diff(example.pauses().astype(int))
    sides = []
    for times_ms, change in zip(_spans_ms(head, example).T, (-1, 1), strict=True):
        apart_ms = (np.flatnonzero(changes == change)[:, None] + 1) * FRAME_MS - times_ms
        nearest_ms = apart_ms[np.arange(len(apart_ms)), np.abs(apart_ms).argmin(axis=1)]
        sides.append(nearest_ms[np.abs(nearest_ms) <= SAME_PAUSE_MS])
    return sides
