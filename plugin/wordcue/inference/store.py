"""The user's cache of models, each prepared once for ONNX Runtime from its publisher's checkpoint."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from wordcue.core.errors import WordcueError
from wordcue.core.files import write_text
from wordcue.core.progress import OnProgress
from wordcue.inference.checksums import Stamp, stamp_of, verified

if TYPE_CHECKING:
    from wordcue.inference.checkpoint import Checkpoint

RECORD_FILE = "prepared.json"
DAMAGED = "damaged"


@dataclass(frozen=True, slots=True)
class Recipe:
    """How one architecture is prepared."""

    backend: str  # or what else the model is prepared for
    model_type: str  # as in the checkpoint's config.json
    version: int  # raise it whenever `build` writes something different
    build: Callable[["Checkpoint", Path], None]  # fills the folder with all that later runs need


@dataclass(frozen=True, slots=True)
class Stored:
    model: str  # or the folder's name, if its record is damaged
    backend: str
    folder: Path

    @property
    def size_bytes(self) -> int:
        return sum(file.stat().st_size for file in self.folder.iterdir() if file.is_file())


def store_folder() -> Path:
    return Path(os.environ.get("WORDCUE_MODELS") or platformdirs.user_cache_path("wordcue") / "models")


def stored_models() -> list[Stored]:
    """A damaged one has `DAMAGED` for its backend."""
    return [_stored(folder) for folder in sorted(store_folder().glob("[!.]*")) if (folder / RECORD_FILE).exists()]


def _stored(folder: Path) -> Stored:
    try:
        record = json.loads((folder / RECORD_FILE).read_bytes())
        return Stored(str(record["model"]), str(record["backend"]) if _is_intact(folder) else DAMAGED, folder)
    except (OSError, ValueError, LookupError, TypeError):
        return Stored(folder.name, DAMAGED, folder)


def _is_intact(folder: Path, *, thorough: bool = False) -> bool:
    path = folder / RECORD_FILE
    try:
        record = json.loads(path.read_bytes())
        if "files" in record:
            files = verified(folder, record["files"], thorough=thorough)
        else:  # an earlier release kept no checksums, but wrote its record last
            is_untouched = all(each.stat().st_mtime_ns <= path.stat().st_mtime_ns for each in folder.iterdir())
            files = _stamps(folder) if is_untouched else None
        if files and files != record.get("files"):
            with suppress(WordcueError, OSError):  # a read-only store is only slower
                write_text(path, json.dumps(record | {"files": files}), force=True)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False
    return bool(files)


def _stamps(folder: Path) -> dict[str, Stamp]:
    return {path.name: stamp_of(path) for path in sorted(folder.glob("[!.]*")) if path.name != RECORD_FILE}


def discard_damaged() -> list[str]:
    """Reads every prepared model in full, and removes those that have changed. Returns their names."""
    damaged = [stored for stored in stored_models() if not _is_intact(stored.folder, thorough=True)]
    _remove(damaged)
    return [stored.model for stored in damaged]


def remove_prepared(model: str) -> int:
    """Returns the bytes freed."""
    names, prefix = (model, full_name(model)), _folder_prefix(model)
    return _remove([each for each in stored_models() if each.model in names or each.folder.name.startswith(prefix)])


def _remove(models: list[Stored]) -> int:
    freed_bytes = sum(stored.size_bytes for stored in models)
    for stored in models:
        try:
            (stored.folder / RECORD_FILE).unlink()  # first, so that half a folder is never taken for a model
            shutil.rmtree(stored.folder)
        except OSError as error:
            raise WordcueError(f"{stored.folder}: can't be removed ({error.strerror}). Delete it by hand.") from error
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


def _folder_prefix(model: str) -> str:
    name = re.sub(r"[^\w.-]+", "-", Path(full_name(model)).name).lstrip(".")[:60]
    return f"{name}-{model_identity(model)}-"


def is_prepared(model: str, recipe: Recipe) -> bool:
    return _is_intact(_folder(model, recipe))


def _folder(model: str, recipe: Recipe) -> Path:
    return store_folder() / f"{_folder_prefix(model)}{recipe.backend}{recipe.version}"


def prepared(model: str, recipe: Recipe, on_progress: OnProgress) -> Path:
    """The folder that `recipe` made from `model`. While that is intact, this touches no network."""
    folder = _folder(model, recipe)
    if _is_intact(folder):
        return folder
    from filelock import FileLock

    from wordcue.inference.download import download

    source = download(model, on_progress, verify=True)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f".{folder.name}.lock")):
            if not _is_intact(folder):
                _prepare(model, source, recipe, folder, on_progress)
    except OSError as error:
        way_out = "Free some space, or set WORDCUE_MODELS to another folder."
        raise WordcueError(f"{folder.parent}: can't store {model} ({error.strerror}). {way_out}") from error
    return folder


def _prepare(model: str, source: Path, recipe: Recipe, folder: Path, on_progress: OnProgress) -> None:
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
        record = {"model": full_name(model), "backend": recipe.backend, "files": _stamps(draft)}
        (draft / RECORD_FILE).write_text(json.dumps(record))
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
