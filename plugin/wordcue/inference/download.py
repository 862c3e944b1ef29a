"""Finding a publisher's checkpoint: in a folder, or downloaded from the Hugging Face hub."""

import io
import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

from wordcue.core.errors import WordcueError
from wordcue.core.progress import Progress
from wordcue.inference.devices import first_sentence

CHECKPOINT_FILES = ("*.json", "merges.txt", "model.safetensors", "model-*.safetensors")
TORCH_WEIGHTS = "pytorch_model*.bin"  # all that older fine-tunes have
REPORT_EVERY_S = 0.1


def download(model: str, on_progress: Callable[[Progress], None], files: Sequence[str] = CHECKPOINT_FILES) -> Path:
    """The folder that holds `model`, fetching those of `files` that the hub's cache lacks."""
    if Path(model).is_dir():
        return Path(model)
    from huggingface_hub import snapshot_download
    from tqdm import tqdm  # type: ignore[import-untyped]

    bars: list[Any] = []
    cancelled = threading.Event()
    folder: Future[str] = Future()

    class SilentBar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False, "mininterval": 60})
            bars.append(self)

        def update(self, n: float | None = 1) -> Any:
            if cancelled.is_set():
                raise KeyboardInterrupt
            return super().update(n)

    def fetch() -> None:
        try:
            found = snapshot_download(model, allow_patterns=list(files), tqdm_class=SilentBar)
            if files == CHECKPOINT_FILES and not any(Path(found).glob("model*.safetensors")):
                found = snapshot_download(
                    model, allow_patterns=TORCH_WEIGHTS, ignore_patterns="*.fp32*", tqdm_class=SilentBar
                )
            folder.set_result(found)
        except BaseException as error:
            folder.set_exception(error)

    # The hub waits for its own threads, so Ctrl-C would otherwise wait for the whole download.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    threading.Thread(target=fetch, daemon=True).start()
    try:
        while wait([folder], REPORT_EVERY_S).not_done:
            done, total = max(((bar.total or 0, bar.n) for bar in bars), default=(0, 0))[::-1]
            on_progress(Progress(f"Downloading {model}", int(done), int(total) or None))
    finally:
        cancelled.set()
    if error := folder.exception():
        raise WordcueError(f"{model}: {_explain(error)}") from error
    return Path(folder.result())


def _explain(error: BaseException) -> str:
    from huggingface_hub.errors import HfHubHTTPError, HFValidationError, RepositoryNotFoundError

    if isinstance(error, HFValidationError | RepositoryNotFoundError):
        return "neither a folder nor a model that you can download from huggingface.co. Check the name."
    refusal = error if isinstance(error, HfHubHTTPError) else error.__cause__
    if isinstance(refusal, HfHubHTTPError) and refusal.response.status_code in (401, 403):
        return "huggingface.co refused the download. Check your access with `hf auth login`, or give --model a folder."
    cause = getattr(error, "strerror", None) or first_sentence(error.__cause__ or error)
    return f"the download failed ({cause}). Check the name, connection and free space, or give --model a folder."
