"""How likely each 32 ms of audio is to hold a voice, by Silero VAD."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wordcue.inference.audio import SAMPLES_PER_MS, Audio, Floats
from wordcue.inference.runtime import Session

FRAME_SAMPLES = 512
FRAME_MS = FRAME_SAMPLES // SAMPLES_PER_MS
CONTEXT_SAMPLES = 64
VOICED = 0.5
SHORTEST_SPEECH_FRAMES = 4
WARM_UP_FRAMES = 16


@cache
def _session() -> Session:
    return Session(Path(__file__).with_name("silero_vad.onnx"))


def detect_voice(chunks: Iterable[Audio]) -> Iterator[tuple[Floats, Floats]]:
    """The audio as rows of one frame each, the last filled up with silence, and each row's probability."""
    hidden = cell = np.zeros((1, 1, 128), np.float32)
    held = np.zeros(CONTEXT_SAMPLES, np.float32)

    def rate() -> tuple[Floats, Floats]:
        nonlocal held, hidden, cell
        rows = sliding_window_view(held, CONTEXT_SAMPLES + FRAME_SAMPLES)[::FRAME_SAMPLES].copy()
        held = held[len(rows) * FRAME_SAMPLES :]
        probabilities, hidden, cell = _session()(input=rows, h=hidden, c=cell)
        return rows[:, CONTEXT_SAMPLES:], probabilities

    for chunk in chunks:
        held = np.concatenate([held, chunk])
        if len(held) >= CONTEXT_SAMPLES + FRAME_SAMPLES:
            yield rate()
    if len(held) > CONTEXT_SAMPLES:
        held = np.pad(held, (0, CONTEXT_SAMPLES + FRAME_SAMPLES - len(held)))
        yield rate()


def voice_probabilities(audio: Audio) -> Floats:
    """For one stretch of audio, heard without what came before."""
    return np.concatenate([np.zeros(0, np.float32), *(probabilities for _, probabilities in detect_voice([audio]))])


def has_speech(audio: Audio) -> bool:
    peak = np.abs(audio).max(initial=0)
    if peak < 1e-4:
        return False
    # The detector takes any sudden start for a voice, so it hears the opening twice.
    opening = audio[: WARM_UP_FRAMES * FRAME_SAMPLES]
    voice = voice_probabilities(np.concatenate([opening[::-1], audio]) * (0.5 / peak))[len(opening) // FRAME_SAMPLES :]
    return bool((voice > VOICED).sum() >= SHORTEST_SPEECH_FRAMES)
