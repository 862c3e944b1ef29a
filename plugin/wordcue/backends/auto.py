"""The default backend: Parakeet for the languages that it knows, and Whisper for the rest."""

import threading
from dataclasses import replace

from wordcue.backends import load_backend
from wordcue.backends.parakeet import LANGUAGES
from wordcue.backends.parakeet.shape import MAX_WINDOW_MS
from wordcue.backends.protocol import Audio, Backend, Heard, Hints, Setup
from wordcue.backends.runtime import share_cores


class AutoBackend:
    max_window_ms = MAX_WINDOW_MS

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._loaded: dict[str, Backend] = {}
        self._lock = threading.Lock()
        self.parallel_windows = share_cores()[0]

    def check(self, hints: Hints) -> None:
        self._backend(self._name_for(hints)).check(hints)

    def recognise(self, audio: Audio, hints: Hints) -> Heard:
        name = self._name_for(hints)
        heard = self._backend(name).recognise(audio, hints)
        return replace(heard, language=heard.language or hints.language, backend=name)

    def _name_for(self, hints: Hints) -> str:
        is_whispers = hints.translate or self._setup.options or hints.language not in (None, *LANGUAGES)
        return "whisper" if is_whispers else "parakeet"

    def _backend(self, name: str) -> Backend:
        with self._lock:
            if name not in self._loaded:
                self._loaded[name] = load_backend(name, self._setup)
            return self._loaded[name]
