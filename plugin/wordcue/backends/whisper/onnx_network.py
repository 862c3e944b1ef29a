"""Whisper on the CPU, in int8 on ONNX Runtime."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from wordcue.backends.whisper.config import CONFIG_FILE, ModelConfig
from wordcue.backends.whisper.merging import encoder_inputs, row_edges
from wordcue.backends.whisper.network import Step
from wordcue.backends.whisper.tokens import Vocabulary
from wordcue.core.progress import Progress
from wordcue.inference.audio import Floats
from wordcue.inference.runtime import EncoderSession, Session, parallel_windows, usable_cores
from wordcue.inference.store import Recipe, prepared

if TYPE_CHECKING:
    from wordcue.inference.checkpoint import Checkpoint


def _export(checkpoint: "Checkpoint", folder: Path) -> None:
    from wordcue.backends.whisper.export import export  # onnx is slow to import, and needed only once

    export(checkpoint, folder)


RECIPE = Recipe("whisper", "whisper", 3, _export)
FEWEST_FRAMES_TO_MERGE = 400  # a few words have no context to make up for it, and little time to save


class OnnxNetwork:
    def __init__(self, model: str, on_progress: Callable[[Progress], None] = lambda _: None) -> None:
        folder = prepared(model, RECIPE, on_progress)
        self.config = ModelConfig(**json.loads((folder / CONFIG_FILE).read_bytes()))
        self.parallel_windows = parallel_windows()
        self.encoder = EncoderSession(folder / "encoder.onnx")
        spare_cores = usable_cores() - self.parallel_windows
        self.memory, self.decoder = (Session(folder / f"{name}.onnx", spare_cores) for name in ("memory", "decoder"))
        self.vocabulary = Vocabulary(folder)
        self._tokens, self._positions = (np.load(folder / f"{name}.npy", "r") for name in ("tokens", "positions"))

    def encode(self, mel: Floats, frames: int | None = None) -> "OnnxEncoded":
        if frames is not None and self.config.merges_frames:
            inputs = encoder_inputs(mel, row_edges(frames), may_merge=frames >= FEWEST_FRAMES_TO_MERGE)
        else:
            inputs = encoder_inputs(mel, np.arange(len(mel) // 2 + 1))
        rows, owners = self.encoder("features", "owners", **inputs)
        return OnnxEncoded(self, rows[0], owners)

    def embed(self, tokens: Sequence[int], position: int) -> Floats:
        rows = self._tokens[list(tokens)].astype(np.float32)
        return np.asarray(rows + self._positions[position : position + len(tokens)])


class OnnxEncoded:
    def __init__(self, network: OnnxNetwork, rows: Floats, owners: NDArray[np.int64]) -> None:
        """`owners` has each frame's row."""
        self.features = rows[owners]
        self._rows, self._owners, self._sizes = rows, owners, np.bincount(owners).astype(np.float32)
        self._network = network
        config = network.config
        nothing = np.zeros((config.attention_heads, 0, config.width // config.attention_heads), np.float32)
        self._past = {f"{kind}{n}": nothing for n in range(config.decoder_layers) for kind in ("keys", "values")}

    @cached_property
    def _memory(self) -> dict[str, Floats]:
        names = [f"audio_{name}" for name in self._past]
        return dict(zip(names, self._network.memory(*names, features=self._rows), strict=True))

    def step(self, tokens: Sequence[int], position: int) -> Step:
        mask = np.triu(np.full((len(tokens), position + len(tokens)), -np.inf, np.float32), position + 1)
        logits, attention, *cached = self._network.decoder(
            "logits",
            "attention",
            *(f"all_{name}" for name in self._past),
            embedded=self._network.embed(tokens, position),
            mask=mask,
            log_sizes=np.log(self._sizes),
            **{name: past[:, :position] for name, past in self._past.items()},
            **self._memory,
        )
        self._past = dict(zip(self._past, cached, strict=True))
        return Step(logits, np.asarray(attention / self._sizes, np.float32)[..., self._owners])
