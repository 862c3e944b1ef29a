"""What Parakeet and Whisper share when torch runs them."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from transformers.utils import logging

from wordcue.core.errors import WordcueError
from wordcue.core.progress import OnProgress
from wordcue.inference.audio import Floats
from wordcue.inference.batching import Batcher, Item, Result
from wordcue.inference.checkpoint import Checkpoint
from wordcue.inference.devices import DeviceError, first_sentence
from wordcue.inference.download import download

CPU_DTYPE, GPU_DTYPE = torch.float32, torch.float16
_MPS_TURN = threading.RLock()  # Apple's backend isn't safe to call from two threads at once


class Device:
    """A device that has been seen to work. On a GPU, tensors are in half precision."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.dtype = CPU_DTYPE if name == "cpu" else GPU_DTYPE
        try:
            to_host(torch.ones(2, 2, device=name, dtype=self.dtype).square())
        except (AssertionError, RuntimeError) as error:  # the first from a torch that was built without it
            raise DeviceError(name, first_sentence(error)) from error

    def floats(self, array: Floats) -> torch.Tensor:
        return torch.from_numpy(np.ascontiguousarray(array)).to(self.name, self.dtype)

    def integers(self, values: Sequence[int] | Sequence[Sequence[int]]) -> torch.Tensor:
        return torch.tensor(values, dtype=torch.long, device=self.name)

    def load(self, architecture: Any, folder: Path) -> Any:
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        model, report = architecture.from_pretrained(folder, dtype=self.dtype, output_loading_info=True)
        if report["missing_keys"]:  # transformers would fill them with noise
            raise WordcueError(f"{folder}: lacks {min(report['missing_keys'])}. Fetch the checkpoint again.")
        with self._explained():
            return model.to(self.name).eval().requires_grad_(False)

    def batcher(
        self,
        run: Callable[[Sequence[Item]], Sequence[Result]],
        length: Callable[[Item], int] = lambda _: 0,
        *,
        limit: int,
        pads: bool = True,
    ) -> Batcher[Item, Result]:
        def run_on_device(items: Sequence[Item]) -> Sequence[Result]:
            with torch.inference_mode(), self._explained(can_shrink=len(items) > 1):
                return run(items)

        return Batcher(run_on_device, length, limit=limit, pads=pads)

    def check_finite(self, tensor: torch.Tensor) -> None:
        """An overflow would otherwise pass for silence."""
        if not tensor.isfinite().all():
            raise DeviceError(self.name, "this model overflows in half precision")

    @contextmanager
    def _explained(self, *, can_shrink: bool = False) -> Iterator[None]:
        try:
            with _MPS_TURN if self.name == "mps" else nullcontext():
                yield
        except RuntimeError as error:
            if can_shrink and "out of memory" in str(error):  # Apple's backend has no class for it
                raise MemoryError from error
            raise DeviceError(self.name, first_sentence(error)) from error


def open_checkpoint(model: str, model_type: str, on_progress: OnProgress) -> Checkpoint:
    folder = download(model, on_progress)
    if not (folder / "config.json").exists():
        raise WordcueError(f"{model}: lacks config.json. Give --model a checkpoint in transformers' format.")
    try:
        checkpoint = Checkpoint(folder)
    except (SafetensorError, ValueError) as error:
        way_out = f"Fetch them again, after `wordcue models remove {model} --checkpoint` if they are a download."
        raise WordcueError(f"{model}: its files in {folder} are damaged ({error}). {way_out}") from error
    if (found := checkpoint.config.get("model_type")) != model_type:
        raise WordcueError(f"{model}: is a '{found}' model. Choose its --backend.")
    return checkpoint


def to_host(tensor: torch.Tensor) -> Floats:
    return np.asarray(tensor.cpu().float().numpy())
