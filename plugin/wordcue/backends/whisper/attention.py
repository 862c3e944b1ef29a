"""Rough word times from where the decoder looked. This needs no head, so it serves every model and script."""

from collections.abc import Sequence

import numpy as np

from wordcue.backends.whisper.config import FRAME_MS
from wordcue.core.model import Word
from wordcue.inference.audio import Floats
from wordcue.timing.ctc import Calibration, FrameScores, align, place

# Both measured on base and small, against the times that the heads learn from.
IDLE_ATTENTION = 0.06  # a frame that gets less from every token is a pause
CALIBRATION = Calibration(start_ms=30, end_ms=75)


def time_by_attention(
    words: Sequence[Word], tokens: Sequence[range], attention: Floats, duration_ms: int
) -> tuple[Word, ...]:
    """`tokens` are each word's rows of `attention`, which is (tokens, heads, frames)."""
    looks = (attention / (np.linalg.norm(attention, axis=2, keepdims=True) + 1e-9)).mean(axis=1).T
    idle = np.full(len(looks), IDLE_ATTENTION, np.float32)
    return place(words, FRAME_MS * align(FrameScores(looks, idle, idle), tokens), CALIBRATION, duration_ms)
