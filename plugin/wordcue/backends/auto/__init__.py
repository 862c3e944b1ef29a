"""The default backend: Parakeet for the languages that it knows, and Whisper for the rest. See docs/languages.md."""

import threading
from dataclasses import replace
from typing import cast

from wordcue.backends import load_backend
from wordcue.backends.auto.acoustic import AcousticModel
from wordcue.backends.auto.choice import implied_backend
from wordcue.backends.auto.router import LanguageRouter
from wordcue.backends.parakeet import DEFAULT_MODEL, ParakeetBackend
from wordcue.backends.parakeet.text_language import LANGUAGES
from wordcue.backends.protocol import Backend, Heard, Hints, Setup
from wordcue.inference.audio import Audio


class AutoBackend:
    """Loads each model when a job or a window first needs it."""

    max_window_ms = ParakeetBackend.max_window_ms
    min_window_ms = ParakeetBackend.min_window_ms
    parallel_windows = 1  # `delegate` has the figures for a job

    def __init__(self, setup: Setup) -> None:
        self._setup = replace(setup, model=None) if setup.model == DEFAULT_MODEL else setup
        self._implied = implied_backend(self._setup)
        self._ear = AcousticModel(setup.on_progress)
        self._loaded: dict[str, Backend] = {}
        self._lock = threading.Lock()
        if not self._implied:
            parakeet = cast(ParakeetBackend, self._backend("parakeet"))
            self._router = LanguageRouter(parakeet, self._backend("whisper"), self._ear)

    def delegate(self, hints: Hints) -> Backend:
        return self._backend(self._name_for(hints) or "parakeet")

    def check(self, hints: Hints) -> None:
        self.delegate(hints).check(hints)
        if not self._name_for(hints):
            self._ear.load()

    def recognise(self, audio: Audio, hints: Hints) -> Heard:
        if name := self._name_for(hints):
            return replace(self._backend(name).recognise(audio, hints), backends=(name,))
        return self._router.recognise(audio, hints)

    def _name_for(self, hints: Hints) -> str | None:
        """None when each window must decide."""
        if self._implied:
            return self._implied
        if hints.translate:
            return "whisper"
        return hints.language and ("parakeet" if hints.language in LANGUAGES else "whisper")

    def _backend(self, name: str) -> Backend:
        with self._lock:
            if name not in self._loaded:
                self._loaded[name] = load_backend(name, self._setup)
            return self._loaded[name]
