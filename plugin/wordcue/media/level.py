"""Evening out loudness, so that a quiet speaker is heard as well as a loud one."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wordcue.inference.audio import SAMPLE_RATE_HZ, Audio

STEP_SAMPLES = SAMPLE_RATE_HZ // 10
TARGET_RMS = 0.15  # of the loudest step nearby
MAX_GAIN = 300.0
HOLD_STEPS = 20  # on each side: longer than a pause for breath, so that the noise in it isn't raised
FADE_STEPS = 10
REACH_SAMPLES = (HOLD_STEPS + FADE_STEPS + 1) * STEP_SAMPLES
BLOCK_SAMPLES = 80 * STEP_SAMPLES


def even_out(chunks: Iterable[Audio]) -> Iterator[Audio]:
    """The same samples with a slowly moving gain. The result doesn't depend on how they were chunked."""
    held = np.zeros(REACH_SAMPLES, np.float32)
    for chunk in chunks:
        held = np.concatenate([held, chunk])
        while len(held) >= BLOCK_SAMPLES + 2 * REACH_SAMPLES:
            yield _level_middle(held[: BLOCK_SAMPLES + 2 * REACH_SAMPLES])
            held = held[BLOCK_SAMPLES:]
    if len(held) > REACH_SAMPLES:
        yield _level_middle(np.pad(held, (0, REACH_SAMPLES + -len(held) % STEP_SAMPLES)))[: len(held) - REACH_SAMPLES]


def _level_middle(audio: Audio) -> Audio:
    steps = audio.reshape(-1, STEP_SAMPLES)
    loudest = sliding_window_view(steps.std(axis=1), 2 * HOLD_STEPS + 1).max(axis=1)
    log_gains = np.log(TARGET_RMS / np.maximum(loudest, TARGET_RMS / MAX_GAIN))
    gains = np.exp(sliding_window_view(log_gains, 2 * FADE_STEPS + 1).mean(axis=1))
    ramps = gains[1:-1, None] + np.diff(gains)[1:, None] * np.linspace(0, 1, STEP_SAMPLES, False, dtype=np.float32)
    levelled: Audio = audio[REACH_SAMPLES:-REACH_SAMPLES] * ramps.ravel()
    return levelled
