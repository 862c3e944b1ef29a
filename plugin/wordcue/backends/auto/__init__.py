"""The default backend: Parakeet for the languages that it knows, and Whisper for the rest. See docs/languages.md."""

import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import cast

from wordcue.backends import load_backend
from wordcue.backends.auto.choice import implied_backend
from wordcue.backends.auto.doubt import Stretch, rest_of
from wordcue.backends.auto.joining import hear_stretches, join
from wordcue.backends.auto.opinion import Screener
from wordcue.backends.auto.screen import Screening
from wordcue.backends.parakeet import DEFAULT_MODEL, ParakeetBackend
from wordcue.backends.parakeet.text_language import LANGUAGES
from wordcue.backends.protocol import Backend, Heard, Hints, Setup
from wordcue.core.errors import WordcueError
from wordcue.inference.audio import SAMPLES_PER_MS, Audio
from wordcue.timing.order import in_order


class AutoBackend:
    """Loads each model when a job or a window first needs it."""

    max_window_ms = ParakeetBackend.max_window_ms
    min_window_ms = ParakeetBackend.min_window_ms
    parallel_windows = 1  # `delegate` has the figures for a job

    def __init__(self, setup: Setup) -> None:
        self._setup = replace(setup, model=None) if setup.model == DEFAULT_MODEL else setup
        self._implied = implied_backend(self._setup)
        self._screener = Screener(setup.on_progress)
        self._loaded: dict[str, Backend] = {}
        self._whisper_turns: dict[Backend, threading.Semaphore] = {}
        self._lock = threading.Lock()

    def delegate(self, hints: Hints) -> Backend:
        """The one that hears every window of such a job, and so decides their length and how many run at once."""
        return self._backend(self._name_for(hints) or "parakeet")

    def check(self, hints: Hints) -> None:
        self.delegate(hints).check(hints)
        if not self._name_for(hints):
            self._screener.fetch()

    def recognise(self, audio: Audio, hints: Hints) -> Heard:
        whole = Stretch(0, len(audio) // SAMPLES_PER_MS)
        if name := self._name_for(hints):
            return replace(self._backend(name).recognise(audio, hints), backends=(name,))
        parakeet = cast(ParakeetBackend, self._backend("parakeet"))
        draft = parakeet.draft(audio, hints)
        verdict = Screening(audio, in_order(draft.words, whole.end_ms), self._screener).verdict(hints.main_language)
        if verdict.foreign:
            stretches, parts = verdict.foreign, [self._hear_foreign(audio, verdict.foreign, verdict.language, hints)]
        elif verdict.misheard:
            stretches = [stretch for stretch, _ in verdict.misheard]
            parts = [
                self._hear("parakeet", audio, [each], replace(hints, language=code)) for each, code in verdict.misheard
            ]
        else:
            return replace(parakeet.finish(draft, hints), language=verdict.language, backends=("parakeet",))
        # Another language beside its own throws Parakeet off, so it hears the rest anew.
        rest = rest_of(stretches, whole.end_ms)
        parts += [self._hear("parakeet", audio, [each], replace(hints, language=verdict.language)) for each in rest]
        return replace(join(parts, whole.end_ms), layers=draft.layers)

    def _hear_foreign(self, audio: Audio, stretches: Sequence[Stretch], around: str | None, hints: Hints) -> Heard:
        """The large Whisper has the last word on the language. `around` is that of the rest of the window."""
        whisper = self._backend("whisper")
        try:
            whisper.check(hints)
        except WordcueError as error:
            way_out = "It is needed for speech in a language that Parakeet lacks. If there is none, give --language."
            raise WordcueError(f"{error} {way_out}") from error
        turn: AbstractContextManager[object] = nullcontext()
        if whisper.parallel_windows < self._backend("parakeet").parallel_windows:
            # Asked before waiting for a turn, as the answer may need one too.
            around = around or hints.main_language()
            turn = self._whisper_turns.setdefault(whisper, threading.Semaphore(whisper.parallel_windows))
        with turn:
            heard = self._hear(
                "whisper", audio, stretches, replace(hints, main_language=lambda: around) if around else hints
            )
        if heard.language in LANGUAGES:
            return self._hear("parakeet", audio, stretches, replace(hints, language=heard.language))
        return heard

    def _hear(self, name: str, audio: Audio, stretches: Sequence[Stretch], hints: Hints) -> Heard:
        return replace(hear_stretches(self._backend(name), audio, stretches, hints), backends=(name,))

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
