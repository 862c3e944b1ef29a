"""Words that a backend makes up over the murmur of a crowd."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from wordcue.core.model import Word
from wordcue.inference.vad import FRAME_MS
from wordcue.speech.windows import Frames, Window

PHRASE_PAUSE_MS = 700
AROUND_MS = 250  # a real word rises out of what comes before and after it
CONFIDENT = 0.8  # the mean of a phrase; speech as loud as its noise is heard at 0.9 and more
SURELY_VOICED, LEAST_SURE_SHARE = 0.9, 0.15
FLAT_DB = 7  # syllables rise and fall by more, even in noise as loud as they are


def without_murmur(window: Window, words: Sequence[Word]) -> tuple[list[Word], list[tuple[int, int]]]:
    """The words that stay, and the spans of those that go: where the backend, the detector and the level all doubt."""
    pauses = (n for n in range(1, len(words)) if words[n].start_ms - words[n - 1].end_ms >= PHRASE_PAUSE_MS)
    kept: list[Word] = []
    dropped_ms = []
    for first, stop in pairwise([0, *pauses, len(words)] if words else []):
        phrase = words[first:stop]
        span_ms = phrase[0].start_ms, phrase[-1].end_ms
        if np.mean([word.confidence for word in phrase]) < CONFIDENT and is_murmur(window.frames, *span_ms):
            dropped_ms.append(span_ms)
        else:
            kept += phrase
    return kept, dropped_ms


def is_murmur(frames: Frames, start_ms: int, end_ms: int) -> bool:
    """Many voices at once fill one another's pauses, and the detector is never sure of them."""
    around = frames[max(start_ms - AROUND_MS, 0) // FRAME_MS : (end_ms + AROUND_MS) // FRAME_MS + 1]
    level_db = 10 * np.log10(np.convolve(around["samples"].var(axis=1), np.ones(3), "valid") + 1e-10)
    is_flat = np.ptp(np.percentile(level_db, [10, 90])) < FLAT_DB
    return bool(is_flat and (around["voice"] > SURELY_VOICED).mean() < LEAST_SURE_SHARE)
