"""The backend that the user has chosen without naming it."""

import json
from pathlib import Path

from wordcue.backends.protocol import Setup
from wordcue.core.errors import UsageError, WordcueError
from wordcue.inference.download import download
from wordcue.inference.store import full_name, stored_models

WHISPER_OPTIONS = {"head", "vocab"}
MODEL_TYPES = {"parakeet_tdt": "parakeet", "whisper": "whisper", "stt": "kyutai", "moshi": "kyutai"}


def implied_backend(setup: Setup) -> str | None:
    if setup.options:
        return "whisper" if setup.options.keys() & WHISPER_OPTIONS else "kyutai"
    if not setup.model:
        return None
    name = full_name(setup.model)
    stored = (each.backend for each in stored_models() if each.model == name and each.backend in MODEL_TYPES.values())
    return next(stored, None) or _by_config(name, setup)


def _by_config(model: str, setup: Setup) -> str:
    path: Path = download(model, setup.on_progress, ["config.json"]) / "config.json"
    try:
        model_type = str(json.loads(path.read_bytes())["model_type"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise WordcueError(
            f"{model}: has no config.json that gives its model_type. Give --model a checkpoint in transformers' format."
        ) from error
    if model_type not in MODEL_TYPES:
        raise UsageError(
            f"{model}: is a '{model_type}' model. Use Parakeet TDT, Whisper or Kyutai, or name its --backend."
        )
    return MODEL_TYPES[model_type]
