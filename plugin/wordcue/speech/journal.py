"""A line on disk for each finished window, so that a job that is killed goes on where it stopped."""

import base64
import hashlib
import io
import json
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from wordcue.backends.protocol import FrameEvidence
from wordcue.core.model import Word
from wordcue.core.styling import Run, TextStyle
from wordcue.speech.repair import Passage
from wordcue.speech.speakers.head import Embeddings
from wordcue.speech.windows import Window

KINDS: dict[str, Callable[..., object]] = {
    kind.__name__: kind for kind in (Passage, Word, Run, TextStyle, Embeddings, FrameEvidence)
}


class Journal:
    """Windows are known by their samples and place, so a line can never be taken for other audio."""

    def __init__(self, path: Path, hear: Callable[[Window], Passage]) -> None:
        self._path, self._hear = path, hear
        self._lock = threading.Lock()
        self._offsets: dict[bytes, int] = {}  # of each line's passage, which is read only when its window comes
        with suppress(OSError), path.open("rb") as file:
            for line in file:
                key, _, passage = line.partition(b" ")
                self._offsets[key] = file.tell() - len(passage)

    def hear(self, window: Window) -> Passage:
        key = hashlib.sha256(window.frames.tobytes()).hexdigest()[:24]
        if passage := self._recall(key):
            return passage
        passage = self._hear(window)
        line = f"\n{key} {json.dumps(passage, default=_encode)}"
        with self._lock, suppress(OSError), open(self._path, "a", opener=_private) as file:
            file.write(line)
        return passage

    def _recall(self, key: str) -> Passage | None:
        if key.encode() in self._offsets:
            # A line that the kill cut off, or that is damaged in any other way, is heard again.
            with suppress(OSError, ValueError, TypeError, KeyError, EOFError), self._path.open("rb") as file:
                file.seek(self._offsets[key.encode()])
                passage = _decode(json.loads(file.readline()))
                return passage if isinstance(passage, Passage) else None
        return None


def _encode(value: Any) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        np.save(file := io.BytesIO(), value)
        return {"array": base64.b64encode(file.getvalue()).decode()}
    return {type(value).__name__: [getattr(value, each.name) for each in fields(value)]}


def _decode(value: object) -> object:
    if isinstance(value, list):
        return tuple(map(_decode, value))
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    return np.load(io.BytesIO(base64.b64decode(content))) if kind == "array" else KINDS[kind](*map(_decode, content))


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
