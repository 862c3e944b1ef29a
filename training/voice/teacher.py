"""Silero VAD, from its makers' package: the teacher, and the yardstick of the benchmark."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wordcue.inference.audio import Audio, Floats
from wordcue.inference.runtime import Session
from wordcue.inference.vad import FRAME_SAMPLES

CONTEXT_SAMPLES = 64


@cache
def _session() -> Session:
    return Session(Path(str(distribution("silero-vad").locate_file("silero_vad/data/silero_vad_16k_sequence.onnx"))))


def rate_by_silero(audio: Audio) -> Floats:
    """How likely each frame is to hold speech."""
    padded = np.pad(audio, (CONTEXT_SAMPLES, -len(audio) % FRAME_SAMPLES))
    rows = sliding_window_view(padded, CONTEXT_SAMPLES + FRAME_SAMPLES)[::FRAME_SAMPLES].copy()
    state = np.zeros((1, 1, 128), np.float32)
    return _session()(input=rows, h=state, c=state)[0]
