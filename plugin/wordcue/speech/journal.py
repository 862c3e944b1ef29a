"""A line on disk for each finished window, so that a job that is killed goes on where it stopped."""

import hashlib
import json
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from wordcue.core.model import Word
from wordcue.speech.repair import Passage
from wordcue.speech.windows import Window


class Journal:
    """Windows are known by their samples and place, so a line can never be taken for other audio."""

    def __init__(self, path: Path, hear: Callable[[Window], Passage]) -> None:
        self._path, self._hear = path, hear
        self._lock = threading.Lock()
        self._passages: dict[str, Passage] = {}
        with suppress(OSError):
            for line in path.read_bytes().splitlines():
                with suppress(ValueError):  # cut off by the kill
                    key, (words, unheard_ms, language, backends, notices) = json.loads(line)
                    spans = tuple((start_ms, end_ms) for start_ms, end_ms in unheard_ms)
                    self._passages[key] = Passage(
                        tuple(Word(*w) for w in words), spans, language, tuple(backends), tuple(notices)
                    )

    def hear(self, window: Window) -> Passage:
        key = hashlib.sha256(window.frames.tobytes()).hexdigest()[:24]
        if key in self._passages:
            return self._passages.pop(key)
        passage = self._hear(window)
        with self._lock, suppress(OSError), open(self._path, "a", opener=_private) as file:
            file.write("\n" + json.dumps([key, astuple(passage)]))
        return passage


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
