"""The user's cache of models, each prepared once for ONNX Runtime from its publisher's checkpoint."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from wordcue.core.errors import WordcueError
from wordcue.core.progress import Progress

if TYPE_CHECKING:
    from wordcue.inference.checkpoint import Checkpoint

RECORD_FILE = "prepared.json"


@dataclass(frozen=True, slots=True)
class Recipe:
    """How one architecture is prepared."""

    backend: str
    model_type: str  # as in the checkpoint's config.json
    version: int  # raise it whenever `build` writes something different
    build: Callable[["Checkpoint", Path], None]  # fills the folder with all that later runs need


@dataclass(frozen=True, slots=True)
class Stored:
    model: str
    backend: str
    folder: Path

    @property
    def size_bytes(self) -> int:
        return sum(file.stat().st_size for file in self.folder.iterdir())


def store_folder() -> Path:
    return Path(os.environ.get("WORDCUE_MODELS") or platformdirs.user_cache_path("wordcue") / "models")


def stored_models() -> list[Stored]:
    records = {path.parent: json.loads(path.read_bytes()) for path in store_folder().glob(f"[!.]*/{RECORD_FILE}")}
    return [Stored(record["model"], record["backend"], folder) for folder, record in sorted(records.items())]


def remove_prepared(model: str) -> int:
    """Returns the bytes freed."""
    matches = [stored for stored in stored_models() if stored.model in (model, full_name(model))]
    freed_bytes = sum(stored.size_bytes for stored in matches)
    for stored in matches:
        (stored.folder / RECORD_FILE).unlink()  # first, so that half a folder is never taken for a model
        shutil.rmtree(stored.folder)
    return freed_bytes


def remove_checkpoint(model: str) -> int:
    """Only from the hub's cache: a folder of the user's is never touched. Returns the bytes freed."""
    from huggingface_hub import CacheNotFound, scan_cache_dir

    try:
        downloads = scan_cache_dir()
    except CacheNotFound:
        return 0
    repos = [repo for repo in downloads.repos if repo.repo_id == model]
    removal = downloads.delete_revisions(*(revision.commit_hash for repo in repos for revision in repo.revisions))
    removal.execute()
    return removal.expected_freed_size


def full_name(model: str) -> str:
    return str(Path(model).resolve()) if Path(model).is_dir() else model


def model_identity(model: str) -> str:
    """Changes when a model's folder or file does. A repository is taken as it was when first fetched."""
    files = sorted(Path(model).glob("*.*")) if Path(model).is_dir() else [Path(model)]
    stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()]
    return hashlib.sha256(repr((full_name(model), stamps)).encode()).hexdigest()[:10]


def prepared(model: str, recipe: Recipe, on_progress: Callable[[Progress], None]) -> Path:
    """The folder that `recipe` made from `model`. Once it is there, this touches no network."""
    name = re.sub(r"[^\w.-]+", "-", Path(full_name(model)).name).lstrip(".")[:60]
    folder = store_folder() / f"{name}-{model_identity(model)}-{recipe.backend}{recipe.version}"
    if (folder / RECORD_FILE).exists():
        return folder
    from filelock import FileLock

    from wordcue.inference.download import download

    source = download(model, on_progress)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f".{folder.name}.lock")):
            if not (folder / RECORD_FILE).exists():
                _prepare(model, source, recipe, folder, on_progress)
    except OSError as error:
        way_out = "Free some space, or set WORDCUE_MODELS to another folder."
        raise WordcueError(f"{folder.parent}: can't store {model} ({error.strerror}). {way_out}") from error
    return folder


def _prepare(model: str, source: Path, recipe: Recipe, folder: Path, on_progress: Callable[[Progress], None]) -> None:
    from safetensors import SafetensorError

    from wordcue.inference.checkpoint import Checkpoint

    way_out = f"Give --model a {recipe.backend} checkpoint in transformers' format."
    draft = folder.with_name(f".{folder.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)  # left by a process that was killed
    draft.mkdir()
    try:
        checkpoint = Checkpoint(source, on_progress)
        if (found := checkpoint.config.get("model_type")) != recipe.model_type:
            raise WordcueError(f"{model}: is a '{found}' model. Choose its --backend. Or: {way_out}")
        recipe.build(checkpoint, draft)
        (draft / RECORD_FILE).write_text(json.dumps({"model": full_name(model), "backend": recipe.backend}))
        for path in draft.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        for older in stored_models():
            if (older.model, older.backend) == (full_name(model), recipe.backend):
                shutil.rmtree(older.folder, ignore_errors=True)
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    except (FileNotFoundError, KeyError) as error:
        lacking = Path(error.filename).name if isinstance(error, FileNotFoundError) else error
        raise WordcueError(f"{model}: lacks {lacking}. {way_out}") from error
    except (SafetensorError, json.JSONDecodeError) as error:
        raise WordcueError(f"{model}: its files in {source} are damaged ({error}). Fetch them again.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
