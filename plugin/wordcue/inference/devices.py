"""Choosing between ONNX Runtime on the CPU and torch on a GPU. See docs/models.md."""

import os
import platform
import re
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from wordcue.core.errors import MissingExtraError, UsageError, WordcueError

Loaded = TypeVar("Loaded")

DRIVER_FILES = (
    Path("/dev/nvidiactl"),
    Path("/dev/kfd"),  # AMD's ROCm, which torch also calls cuda
    Path("/usr/lib/wsl/lib/libcuda.so"),
    Path(os.environ.get("SYSTEMROOT", "C:/Windows"), "System32", "nvcuda.dll"),
)


class DeviceError(WordcueError):
    """A GPU can't do the job."""

    def __init__(self, device: str, cause: str) -> None:
        super().__init__(device, cause)

    @property
    def problem(self) -> str:
        device, cause = self.args
        return f"The GPU ({device}) can't be used: {cause}."

    def __str__(self) -> str:
        return f"{self.problem} Use --device cpu."


def load_on(
    device: str,
    on_gpu: Callable[[str], Loaded],
    on_cpu: Callable[[], Loaded],
    gpu_packages: Sequence[str] = ("torch", "transformers"),
) -> tuple[Loaded, tuple[str, ...]]:
    """What the fitting loader gives, and a notice if `auto` had to give up a GPU."""
    gpu = _gpu_for(device, gpu_packages)
    if gpu is None:
        return on_cpu(), ()
    try:
        return on_gpu(gpu), ()
    except (DeviceError, ImportError, OSError) as error:  # a torch that lacks its libraries raises the last two
        failure = error if isinstance(error, DeviceError) else DeviceError(gpu, first_sentence(error))
        if device != "auto":
            raise failure from error
        notice = f"{failure.problem} The CPU was used instead."
    return on_cpu(), (notice,)


def first_sentence(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0].partition(". ")[0].removesuffix(".") or type(error).__name__


def _gpu_for(device: str, packages: Sequence[str]) -> str | None:
    if device == "cpu":
        return None
    if device == "auto":
        gpu = _sign_of_gpu()
        return gpu if gpu and all(map(find_spec, packages)) else None
    if not re.fullmatch(r"cuda(:\d+)?|mps", device):
        raise UsageError(f"There is no device '{device}'. Choose from: auto, cpu, cuda, mps.")
    if not all(map(find_spec, packages)):
        raise MissingExtraError(f"--device {device}", "torch")
    return device


def _sign_of_gpu() -> str | None:
    """Without asking torch, which takes seconds to import."""
    if sys.platform == "darwin" and platform.machine() == "arm64":
        return "mps"
    is_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return "cuda" if not is_hidden and any(path.exists() for path in DRIVER_FILES) else None
