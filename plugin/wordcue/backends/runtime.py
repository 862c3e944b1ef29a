"""ONNX Runtime sessions, and how many cores they may use."""

import math
import os
from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from wordcue.errors import UsageError

CPU_QUOTA_FILE = Path("/sys/fs/cgroup/cpu.max")


def usable_cores() -> int:
    """WORDCUE_THREADS, or else the cores that affinity and a container's quota leave to this process."""
    if chosen := os.environ.get("WORDCUE_THREADS"):
        if not chosen.isdecimal() or int(chosen) < 1:
            raise UsageError(f"WORDCUE_THREADS is '{chosen}'. Set it to a number of threads, or unset it.")
        return int(chosen)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota, period = CPU_QUOTA_FILE.read_text().split() if CPU_QUOTA_FILE.exists() else ("max", "")
    return cores if quota == "max" else min(cores, math.ceil(int(quota) / int(period)))


def share_cores(max_windows: int = 4) -> tuple[int, int]:
    """Windows at once, and threads for each. Whole windows keep cores busiest, but each needs memory."""
    cores = usable_cores()
    windows = min(cores, max_windows)
    return windows, 1 + cores - windows  # ONNX Runtime's pool is shared by the callers, who work too


class Session:
    """A graph that any number of threads may run at once."""

    def __init__(self, path: Path, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it plans anew for every length of window, and keeps the plans
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def __call__(self, *outputs: str, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """The named outputs, or all of them."""
        results: list[NDArray[Any]] = self._session.run(list(outputs) or None, inputs)
        return results
