"""Finding a Kyutai model's files: the user's own, and the rest from a folder or the hub."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.files import read_bytes
from wordcue.core.progress import OnProgress
from wordcue.inference.download import CONFIG_FILE, download

CONFIG_LIMIT_MB = 1
_NAMED_BY = {"weights": "moshi_name", "codec": "mimi_name", "tokenizer": "tokenizer_name"}
PARTS = ("config", *_NAMED_BY)


@dataclass(frozen=True, slots=True)
class Files:
    config: Path
    weights: Path
    codec: Path
    tokenizer: Path
    codec_config: Path | None = None


def check_options(options: Mapping[str, str]) -> None:
    if unknown := sorted(options.keys() - PARTS):
        raise UsageError(f"Kyutai has no option '{unknown[0]}'. Its options are {', '.join(PARTS)}.")


def find_files(model: str, options: Mapping[str, str], on_progress: OnProgress) -> Files:
    """Downloads only what `options` doesn't give."""
    paths = {part: Path(path) for part, path in options.items()}
    _check_present(paths)
    if "config" not in paths:
        paths["config"] = download(model, on_progress, [CONFIG_FILE]) / CONFIG_FILE
    config = {"moshi_name": "model.safetensors"} | _read_config(paths["config"])
    names = {part: str(config.get(key, key)) for part, key in _NAMED_BY.items() if part not in paths}
    if name := config.get("mimi_config_name"):
        if (beside := paths["config"].parent / str(name)).is_file():
            paths["codec_config"] = beside
        else:
            names["codec_config"] = str(name)
    if names:
        folder = download(model, on_progress, list(names.values()))
        paths |= {part: folder / name for part, name in names.items()}
    _check_present(paths)
    return Files(**paths)


def _read_config(path: Path) -> dict[str, object]:
    try:
        config = json.loads(read_bytes(path, CONFIG_LIMIT_MB))
    except ValueError as error:
        raise WordcueError(f"{path}: not JSON ({error}). Give the config.json of a Kyutai STT model.") from error
    if not isinstance(config, dict) or not isinstance(config.get("stt_config"), dict):
        raise WordcueError(f"{path}: has no stt_config. Use a Kyutai speech-to-text model in moshi's own format.")
    return config


def _check_present(paths: Mapping[str, Path]) -> None:
    for part, path in paths.items():
        if not path.is_file():
            raise WordcueError(f"{path}: the model's {part.replace('_', ' ')} file is missing. Check the name.")
