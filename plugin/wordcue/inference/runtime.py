"""ONNX Runtime sessions, and how many cores they may use."""

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from numpy.typing import NDArray

from wordcue.core.errors import UsageError, WordcueError

# Without this it reports to its makers and stores a device id. Its disable_telemetry_events() stops neither.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

CPU_QUOTA_FILE = Path("/sys/fs/cgroup/cpu.max")
MOST_WINDOWS = 4

Results = list[NDArray[Any]]

onnxruntime.disable_telemetry_events()  # for the tracing on Windows


def usable_cores() -> int:
    """WORDCUE_THREADS, or else the cores that affinity and a container's quota leave to this process."""
    if chosen := os.environ.get("WORDCUE_THREADS"):
        if not chosen.isdecimal() or int(chosen) < 1:
            raise UsageError(f"WORDCUE_THREADS is '{chosen}'. Set it to a number of threads, or unset it.")
        return int(chosen)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota, period = CPU_QUOTA_FILE.read_text().split() if CPU_QUOTA_FILE.exists() else ("max", "")
    return cores if quota == "max" else min(cores, math.ceil(int(quota) / int(period)))


def parallel_windows() -> int:
    """Whole windows keep cores busiest, but each needs memory."""
    return min(usable_cores(), MOST_WINDOWS)


class Session:
    """A graph that any number of threads may run at once, each on its own core and `helpers` more.

    It loads in the background, while the caller gets on with the audio.
    """

    def __init__(self, path: Path, helpers: int = 0, outputs: Sequence[str] = ()) -> None:
        """Given `outputs`, only the part of the graph that leads to them is loaded and run."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1 + helpers
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it plans anew for every length of window, and keeps the plans
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        loader = ThreadPoolExecutor(1, "wordcue-load")
        self._loading = loader.submit(_load, path, options, outputs)
        loader.shutdown(wait=False)

    def __call__(self, *outputs: str, **inputs: NDArray[Any]) -> Results:
        """The named outputs, or all of them."""
        results: Results = self._loading.result().run(list(outputs) or None, inputs)
        return results


class EncoderSession(Session):
    """Runs each call on a pool of one thread a core, whose idle threads help the busy ones.

    So a lone window gets every core, and several windows get one each, which is faster than sharing them.
    """

    def __init__(self, path: Path, outputs: Sequence[str] = ()) -> None:
        super().__init__(path, usable_cores(), outputs)

    def __call__(self, *outputs: str, **inputs: NDArray[Any]) -> Results:
        answer: SimpleQueue[tuple[Results, str]] = SimpleQueue()
        self._loading.result().run_async(list(outputs), inputs, lambda got, _, error: answer.put((got, error)), None)
        results, error = answer.get()
        if error:
            raise RuntimeError(error)
        return results


def _part_of(path: Path, outputs: Sequence[str]) -> bytes:
    import onnx  # slow to import, and seldom needed

    whole = onnx.load(path, load_external_data=False)
    part = onnx.utils.Extractor(whole).extract_model([each.name for each in whole.graph.input], list(outputs))
    return bytes(part.SerializeToString())


def _load(path: Path, options: onnxruntime.SessionOptions, outputs: Sequence[str]) -> onnxruntime.InferenceSession:
    try:
        if outputs:
            options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(path.parent))
        return onnxruntime.InferenceSession(
            _part_of(path, outputs) if outputs else path, options, ["CPUExecutionProvider"]
        )
    except Exception as error:  # its own have no common base
        way_out = "If there is memory enough, it is damaged: `wordcue models remove` has it prepared again."
        raise WordcueError(f"{path}: can't be loaded ({type(error).__name__}). {way_out}") from error
