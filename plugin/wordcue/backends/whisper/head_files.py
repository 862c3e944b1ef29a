"""Heads on disk: those that ship, those that `train-head` writes, and the published Hindi format."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from wordcue.backends.whisper.config import ModelConfig
from wordcue.backends.whisper.head import BLANK, SPACE, Alphabet, Head
from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.files import atomic_output, read_bytes, read_text
from wordcue.timing.ctc import Calibration

FORMAT_VERSION = 1
SHIPPED_FOLDER = Path(__file__).with_name("heads")
HEAD_LIMIT_MB, VOCAB_LIMIT_MB = 200, 5
# Its authors measured starts 38.9 ms late and ends 103 ms early, taking an end as the start of its last frame.
PUBLISHED_CALIBRATION = Calibration(start_ms=-38.9, end_ms=103.0 - 20)
_RECORD_KEY = "wordcue_head"


def shipped_head(config: ModelConfig) -> Head | None:
    """The one that was trained on this very encoder, if any was."""
    for path in sorted(SHIPPED_FOLDER.glob("*.safetensors")):
        with safe_open(path, "numpy") as file:
            if json.loads(file.metadata()[_RECORD_KEY])["fingerprint"] == config.fingerprint:
                return read_head(path)
    return None


def has_shipped_head(model: str) -> bool:
    return (SHIPPED_FOLDER / f"{model.rpartition('/')[2]}.safetensors").is_file()


def read_head(path: Path, vocab: Path | None = None) -> Head:
    published = read_bytes(path, HEAD_LIMIT_MB).startswith(b"PK\3\4")
    if published and vocab is None:
        raise UsageError(f"{path}: a head in this format doesn't list its letters. Add --vocab and its JSON file.")
    try:
        head = _read_published(path, vocab) if published and vocab else _read_own(path)
        letters, edges = head(np.zeros((2, head.width), np.float32))
        if letters.shape[1] != len(head.alphabet.symbols) or not {BLANK, SPACE} < head.alphabet.ids.keys():
            raise ValueError("the outputs are not its symbols")
        if not np.isfinite(letters).all() or (edges is not None and edges.shape[1] != 2):
            raise ValueError("the weights are broken")
    except (SafetensorError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise WordcueError(f"{path}: not a character head, or damaged. `wordcue train-head` makes one.") from error
    if vocab and not published:
        raise UsageError(f"{path}: lists its own letters. Leave out --vocab.")
    return head


def check_fits(head: Head, path: Path, config: ModelConfig, model: str) -> None:
    """The published format doesn't record its encoder, so there only the size can be checked."""
    if head.width != config.width or head.fingerprint not in (None, config.fingerprint):
        trained_on = head.model or f"a model {head.width} wide"
        raise UsageError(f"{path}: was trained on {trained_on}, and doesn't fit {model}. Give its model with --model.")


def write_head(head: Head, path: Path, *, force: bool) -> None:
    record = {
        "version": FORMAT_VERSION,
        "model": head.model,
        "fingerprint": head.fingerprint,
        "symbols": list(head.alphabet.symbols),
        "romanised": head.alphabet.romanised,
        "calibration": asdict(head.calibration),
    }
    weights = {name: np.ascontiguousarray(weight, np.float16) for name, weight in head.weights.items()}
    with atomic_output(path, force=force) as draft:
        draft.write_bytes(save(weights, {_RECORD_KEY: json.dumps(record)}))


def _read_own(path: Path) -> Head:
    with safe_open(path, "numpy") as file:
        record = json.loads(file.metadata()[_RECORD_KEY])
        if record["version"] > FORMAT_VERSION:
            raise WordcueError(f"{path}: was made by a newer wordcue. Upgrade to use it.")
        weights = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
    alphabet = Alphabet(record["symbols"], record["romanised"])
    calibration = Calibration(**{name: float(shift) for name, shift in record["calibration"].items()})
    return Head(weights, alphabet, calibration, record["model"], record["fingerprint"])


def _read_published(path: Path, vocab: Path) -> Head:
    from wordcue.inference.torch_files import read_torch_file

    saved = read_torch_file(path)
    symbols = _read_symbols(vocab)
    if len(symbols) != saved["vocab_size"]:
        raise WordcueError(
            f"{vocab}: has {len(symbols)} symbols, but {path.name} has {saved['vocab_size']}. "
            "Give --vocab the file that came with the head."
        )
    weights = {f"out.{name}": np.array(saved["state_dict"][name], np.float32) for name in ("weight", "bias")}
    return Head(weights, Alphabet(symbols), PUBLISHED_CALIBRATION)


def _read_symbols(vocab: Path) -> list[str]:
    try:
        ids: Any = json.loads(read_text(vocab, VOCAB_LIMIT_MB))
        if sorted(ids.values()) == list(range(len(ids))) and {BLANK, SPACE} <= ids.keys():
            return sorted(ids, key=ids.get)
    except (AttributeError, RecursionError, TypeError, ValueError):
        pass
    raise WordcueError(
        f"{vocab}: not a JSON object that numbers characters from 0, with {BLANK} and {SPACE} among them. "
        "Give --vocab the file that came with the head."
    )
