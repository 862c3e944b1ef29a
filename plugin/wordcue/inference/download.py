"""Finding a publisher's checkpoint: in a folder, or downloaded from the Hugging Face hub."""

import io
import logging
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from wordcue.core.errors import WordcueError
from wordcue.core.progress import OnProgress, Progress
from wordcue.inference.checksums import is_damaged_download
from wordcue.inference.devices import first_sentence


class Release(NamedTuple):
    revision: str
    size_gb: float


# The shipped heads read these very weights.
RELEASES = {
    "nvidia/parakeet-tdt-0.6b-v3": Release("541d1f99c6b0c3cd0b11a95167540bb8edefd82b", 2.5),
    "openai/whisper-tiny": Release("169d4a4341b33bc18d8881c4b69c2e104e1cc0af", 0.15),
    "openai/whisper-base": Release("e37978b90ca9030d5170a5c07aadb050351a65bb", 0.3),
    "openai/whisper-small": Release("973afd24965f72e36ca33b3055d56a652f456b4d", 1.0),
    "openai/whisper-medium": Release("abdf7c39ab9d0397620ccaea8974cc764cd0953e", 3.1),
    "openai/whisper-large-v3-turbo": Release("41f01f3fe87f28c78e2fbf8b568835947dd65ed9", 1.6),
}
CONFIG_FILE = "config.json"
CHECKPOINT_FILES = ("*.json", "merges.txt", "model.safetensors", "model-*.safetensors")
TORCH_WEIGHTS = "pytorch_model*.bin"  # all that older fine-tunes have
REPORT_EVERY_S = 0.1

Snapshot = Callable[..., str]


def download(
    model: str, on_progress: OnProgress, files: Sequence[str] = CHECKPOINT_FILES, *, verify: bool = False
) -> Path:
    """The folder that holds `model`. The hub is asked only if its cache lacks one of `files`.

    With `verify`, the files are read in full, and any that differs from the hub's hash is fetched again.
    """
    if Path(model).is_dir():
        return Path(model)
    snapshot, release = partial(_snapshot_download(), model), RELEASES.get(model)
    revisions = [release.revision, "main"] if release else ["main"]  # a mirror may serve only the latest
    for revision in revisions:
        with suppress(OSError, ValueError):
            folder = Path(snapshot(revision=revision, allow_patterns=list(files), local_files_only=True))
            damaged = list(filter(is_damaged_download, folder.glob("*.*"))) if verify else []
            for path in damaged:
                path.resolve().unlink()
                path.unlink()
            if not damaged and _is_whole(folder, files):
                return folder
    stage = f"Downloading {model}" + (f" ({release.size_gb} GB)" if release else "")

    def report(done: int, total: int | None) -> None:
        if list(files) != [CONFIG_FILE]:
            on_progress(Progress(stage, done, total, is_download=True))

    try:
        return _watched(lambda bar: _fetch(partial(snapshot, tqdm_class=bar), revisions, files), report)
    except _DownloadError as failure:
        raise WordcueError(f"{model}: {_explain(failure.args[0])}") from failure.args[0]


def changed_weights_notices(model: str) -> tuple[str, ...]:
    """For a model that should have a head, when none fits its encoder."""
    if model not in RELEASES:
        return ()
    message = (
        f"{model}: its weights aren't those that wordcue's head was trained on, so word times are less exact. "
        f"Run `wordcue models remove {model} --checkpoint`, and fetch it from huggingface.co itself."
    )
    return (message,)


class _DownloadError(Exception):
    """Tells the hub's errors from those of the caller's `on_progress`."""


def _snapshot_download() -> Snapshot:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # for its downloader, which is not Python
    from huggingface_hub import constants, snapshot_download

    constants.HF_HUB_DISABLE_TELEMETRY = True  # it may have read the environment already
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    return snapshot_download


def _is_whole(folder: Path, files: Sequence[str]) -> bool:
    """An interrupted download, or another program's, may have left only some of the files."""
    if files != CHECKPOINT_FILES:
        return all((folder / name).is_file() for name in files)
    present = [path for path in folder.iterdir() if path.is_file()]
    weights = [path for path in present if path.match("model*.safetensors")]
    weights = weights or [path for path in present if path.match(TORCH_WEIGHTS)]
    shard_count = weights[0].stem.partition("-of-")[2] if weights else ""
    names = {path.name for path in present}
    has_tokenizer = not names.isdisjoint({"tokenizer.json", "vocab.json"})
    return CONFIG_FILE in names and has_tokenizer and len(weights) >= int(shard_count or 1)


def _fetch(snapshot: Snapshot, revisions: Sequence[str], files: Sequence[str]) -> Path:
    revision, *others = revisions
    try:
        folder = Path(snapshot(revision=revision, allow_patterns=list(files)))
    except Exception as error:
        if others and _status_of(error) == 404:
            return _fetch(snapshot, others, files)
        raise
    if files == CHECKPOINT_FILES and not any(folder.glob("model*.safetensors")):
        snapshot(revision=revision, allow_patterns=TORCH_WEIGHTS, ignore_patterns="*.fp32*")
    return folder


def _watched(fetch: Callable[[type], Path], report: Callable[[int, int | None], None]) -> Path:
    """In a thread: the hub waits for its own, so Ctrl-C would otherwise wait for the whole download."""
    from tqdm import tqdm  # type: ignore[import-untyped]

    bars: list[Any] = []
    cancelled = threading.Event()
    folder: Future[Path] = Future()

    class SilentBar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False, "mininterval": 60})
            bars.append(self)

        def update(self, n: float | None = 1) -> Any:
            if cancelled.is_set():
                raise KeyboardInterrupt
            return super().update(n)

    def run() -> None:
        try:
            folder.set_result(fetch(SilentBar))
        except BaseException as error:
            folder.set_exception(_DownloadError(error))

    threading.Thread(target=run, daemon=True).start()
    try:
        is_running = True
        while is_running:
            is_running = bool(wait([folder], REPORT_EVERY_S).not_done)
            total, done = max(((bar.total or 0, bar.n) for bar in bars), default=(0, 0))
            if bars:  # the hub has answered
                report(int(done), int(total) or None)
    finally:
        cancelled.set()
    return folder.result()


def _status_of(error: BaseException) -> int | None:
    from huggingface_hub.errors import HfHubHTTPError

    refusal = error if isinstance(error, HfHubHTTPError) else error.__cause__
    return int(refusal.response.status_code) if isinstance(refusal, HfHubHTTPError) else None


def _explain(error: BaseException) -> str:
    from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError

    if isinstance(error, HFValidationError | RepositoryNotFoundError):
        return "neither a folder nor a model that you can download from huggingface.co. Check the name."
    if _status_of(error) in (401, 403):
        return "huggingface.co refused the download. Check your access with `hf auth login`, or give --model a folder."
    cause = getattr(error, "strerror", None) or first_sentence(error.__cause__ or error)
    return f"the download failed ({cause}). Check the name, connection and free space, or give --model a folder."
