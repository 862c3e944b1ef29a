"""Rough word times from where the decoder looked. This needs no head, so it serves every model and script."""

from collections.abc import Sequence

import numpy as np

from wordcue.backends.protocol import Floats
from wordcue.backends.whisper.shape import FRAME_MS
from wordcue.model import Word
from wordcue.timing.ctc import Calibration, FrameScores, align, place

CALIBRATION = Calibration(0, 0)


def time_by_attention(
    words: Sequence[Word], tokens: Sequence[range], attention: Floats, duration_ms: int
) -> tuple[Word, ...]:
    """`tokens` are each word's rows of `attention`, which is (tokens, heads, frames)."""
    looks = (attention / (np.linalg.norm(attention, axis=2, keepdims=True) + 1e-9)).mean(axis=1).T
    floor = np.full(len(looks), 0.02, np.float32)
    return place(words, FRAME_MS * align(FrameScores(looks, floor, floor), tokens), CALIBRATION, duration_ms)
