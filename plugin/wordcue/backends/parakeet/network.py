"""Parakeet on the CPU, in int8 on ONNX Runtime."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wordcue.backends.parakeet.config import CONFIG_FILE, MEL_FRAMES_PER_FRAME, TAPPED_LAYERS, ModelConfig
from wordcue.backends.parakeet.decoding import NO_TOKENS, Emission, Tokens, decode
from wordcue.backends.parakeet.features import log_mel
from wordcue.core.progress import Progress
from wordcue.inference.audio import Audio, Floats
from wordcue.inference.once import Once
from wordcue.inference.runtime import EncoderSession, Session, parallel_windows
from wordcue.inference.store import Recipe, prepared

if TYPE_CHECKING:
    from wordcue.inference.checkpoint import Checkpoint

_TAPS = [f"layer{number}" for number in TAPPED_LAYERS]
SUBSAMPLING_BLOCK = 32 * MEL_FRAMES_PER_FRAME  # a whole window's activations would take 100 MB


def _export(checkpoint: "Checkpoint", folder: Path) -> None:
    from wordcue.backends.parakeet.export import export  # onnx is slow to import, and needed only once

    export(checkpoint, folder)


RECIPE = Recipe("parakeet", "parakeet_tdt", 3, _export)


@dataclass(frozen=True, slots=True)
class Encoded:
    """One pass of the encoder. All arrays are time by channels."""

    frames: Floats
    layers: dict[int, Floats]
    mel: Floats


class LowerNetwork:
    """As far as the layers that the heads read."""

    def __init__(self, model: str, on_progress: Callable[[Progress], None] = lambda _: None) -> None:
        self._folder = folder = prepared(model, RECIPE, on_progress)
        self.config = ModelConfig(**json.loads((folder / CONFIG_FILE).read_bytes()))
        self._lower_encoder = Once(partial(EncoderSession, folder / "encoder.onnx", _TAPS))
        self._subsampling = Session(folder / "subsampling.onnx")

    def lower_layers(self, audio: Audio) -> dict[int, Floats]:
        """`TAPPED_LAYERS` alone, for a third of the work."""
        return dict(zip(TAPPED_LAYERS, self._lower_encoder()(*_TAPS, frames=self.subsample(audio)[1]), strict=True))

    def subsample(self, audio: Audio) -> tuple[Floats, Floats]:
        """The log-mel, and the frames that the first layer reads."""
        mel = log_mel(audio, self.config.mel_bands)
        blocks = []
        for start in range(0, len(mel), SUBSAMPLING_BLOCK):
            context = min(start, MEL_FRAMES_PER_FRAME)  # a frame sees as far back as the one before it
            (block,) = self._subsampling(mel=mel[start - context : start + SUBSAMPLING_BLOCK])
            blocks.append(block[1:] if context else block)
        return mel, np.concatenate(blocks)


class OnnxNetwork(LowerNetwork):
    def __init__(self, model: str, on_progress: Callable[[Progress], None] = lambda _: None) -> None:
        super().__init__(model, on_progress)
        self.parallel_windows = parallel_windows()
        self._encoder = EncoderSession(self._folder / "encoder.onnx")
        self._predictor, self._joint = (Session(self._folder / f"{name}.onnx") for name in ("predictor", "joint"))

    def encode(self, audio: Audio, layers: Sequence[int] = ()) -> Encoded:
        mel, frames = self.subsample(audio)
        encoded, *taps = self._encoder("encoded", *(f"layer{n}" for n in layers), frames=frames)
        return Encoded(encoded, dict(zip(layers, taps, strict=True)), mel)

    def decode(self, frames: Floats, barred: Tokens = NO_TOKENS) -> list[Emission]:
        return decode(self, frames, barred)

    def predict(self, token: int, state: Floats | None) -> tuple[Floats, Floats]:
        """What the tokens so far suggest comes next, and the state after `token`."""
        state = np.zeros(self.config.state_shape, np.float32) if state is None else state
        prediction, next_state = self._predictor(token=np.array([token], np.int64), state=state)
        return prediction, next_state

    def join(self, frame: Floats, prediction: Floats) -> Floats:
        logits: Floats = self._joint(frame=frame[None], prediction=prediction)[0][0]
        return logits
