"""Which language a phrase sounds like, by the smallest Whisper."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wordcue.backends.whisper.config import FRAME_MS
from wordcue.backends.whisper.decoding import log_softmax
from wordcue.backends.whisper.features import frame_count, log_mel
from wordcue.backends.whisper.merging import encoder_inputs
from wordcue.core.progress import OnProgress
from wordcue.inference.audio import Audio, Floats
from wordcue.inference.once import Once
from wordcue.inference.runtime import Session
from wordcue.inference.store import Recipe, prepared

if TYPE_CHECKING:
    from wordcue.inference.checkpoint import Checkpoint

MODEL, MEL_BANDS = "openai/whisper-tiny", 80
PADDED_FRAMES = 6000 // FRAME_MS  # an eighth of the work of Whisper's usual 30 s, and nearly as good

Ear = Callable[[Audio], Floats]  # a phrase to the log-probability of each of Whisper's `LANGUAGES`


def _export(checkpoint: "Checkpoint", folder: Path) -> None:
    from wordcue.backends.whisper.export_language_id import export  # onnx is slow to import, and needed only once

    export(checkpoint, folder)


RECIPE = Recipe("language-id", "whisper", 1, _export)


def _load(on_progress: OnProgress) -> Session:
    return Session(prepared(MODEL, RECIPE, on_progress) / "language_id.onnx")


class AcousticModel:
    def __init__(self, on_progress: OnProgress) -> None:
        self.load = Once(partial(_load, on_progress))

    def __call__(self, audio: Audio) -> Floats:
        frames = max(frame_count(audio), PADDED_FRAMES)
        inputs = encoder_inputs(log_mel(audio, MEL_BANDS, frames * FRAME_MS), np.arange(frames + 1))
        return log_softmax(self.load()(**inputs)[0][0])
