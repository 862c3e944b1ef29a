"""Parakeet learnt from whole utterances. Given speech that is cut off at an end, it often writes nothing at all."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wordcue.backends.parakeet.config import MARGIN_MS
from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Audio

EDGE_SAMPLES = 100 * SAMPLES_PER_MS
FADE_SAMPLES = 200 * SAMPLES_PER_MS
ABRUPT, ROOM_TONE = 0.25, 0.02  # of the window's level


def is_cut_off(audio: Audio) -> bool:
    return bool(max(audio[:EDGE_SAMPLES].std(), audio[-EDGE_SAMPLES:].std()) > ABRUPT * audio.std())


def with_margins(audio: Audio) -> Audio:
    """The sound dies away at both ends, into room tone. Plain silence there does only half as much good."""
    margin = MARGIN_MS * SAMPLES_PER_MS
    fade = np.pad(np.linspace(1, 0, FADE_SAMPLES, dtype=np.float32) ** 3, (0, margin - FADE_SAMPLES))
    padded = np.pad(audio, margin, "reflect")
    padded[:margin] *= fade[::-1]
    padded[-margin:] *= fade
    padded += ROOM_TONE * audio.std() * np.random.default_rng(0).standard_normal(len(padded), np.float32)
    return padded


def without_margins(words: Sequence[Word], length_ms: int) -> list[Word]:
    """The words on the clock of the audio itself, less any that lie wholly outside it."""
    moved = (replace(word, start_ms=word.start_ms - MARGIN_MS, end_ms=word.end_ms - MARGIN_MS) for word in words)
    return [word for word in moved if word.end_ms > 0 and word.start_ms < length_ms]
