"""Reading a transformers checkpoint a tensor at a time, without torch."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
import numpy as np
from safetensors import safe_open

from wordcue.core.progress import Progress
from wordcue.inference.audio import Floats
from wordcue.inference.download import TORCH_WEIGHTS
from wordcue.inference.torch_files import read_torch_file


class Checkpoint:
    def __init__(self, folder: Path, on_progress: Callable[[Progress], None] = lambda _: None) -> None:
        self.folder = folder
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        self._on_progress = on_progress
        self._read: set[str] = set()
        self._files: dict[str, Path] = {}
        for path in sorted(folder.glob("model*.safetensors")):
            with safe_open(path, "numpy") as file:
                self._files.update(dict.fromkeys(file.keys(), path))
        if not self._files:
            for path in sorted(folder.glob(TORCH_WEIGHTS)):
                self._files.update(dict.fromkeys(read_torch_file(path), path))

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def __getitem__(self, name: str) -> Floats:
        # Opened anew each time: a mapping left open would keep every page that was read in memory.
        if self._files[name].match(TORCH_WEIGHTS):
            tensor = np.array(read_torch_file(self._files[name])[name], np.float32)
        else:
            with safe_open(self._files[name], "numpy") as file:
                tensor = np.asarray(file.get_tensor(name), np.float32)
        self._read.add(name)
        self._on_progress(Progress("Preparing the model", len(self._read), len(self._files)))
        return tensor

    def get(self, name: str) -> Floats | None:
        return self[name] if name in self._files else None
