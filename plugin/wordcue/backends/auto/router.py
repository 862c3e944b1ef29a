"""Hearing a window whose language isn't given: each run of one language goes to the backend that writes it."""

import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from wordcue.backends.auto.acoustic import Ear
from wordcue.backends.auto.evidence import Evidence
from wordcue.backends.auto.joining import join, placed
from wordcue.backends.auto.language_id import Run, identify, runs_of
from wordcue.backends.auto.second_opinion import RELATIVES, suspected_language
from wordcue.backends.auto.spans import LONGEST_PHRASE_MS, Span
from wordcue.backends.parakeet import Draft, ParakeetBackend
from wordcue.backends.parakeet.text_language import LANGUAGES, LATIN, alphabet_for, alphabet_of
from wordcue.backends.protocol import Backend, Heard, Hints
from wordcue.core.errors import WordcueError
from wordcue.inference.audio import SAMPLES_PER_MS, Audio
from wordcue.timing.order import in_order

FEWEST_PHRASES_TO_SAMPLE = 6  # in a shorter window, a sample would save Parakeet too little


class LanguageRouter:
    def __init__(self, parakeet: ParakeetBackend, whisper: Backend, ear: Ear) -> None:
        self._parakeet, self._whisper, self._ear = parakeet, whisper, ear
        self._whisper_turns: dict[int, threading.Semaphore] = {}

    def recognise(self, audio: Audio, hints: Hints) -> Heard:
        length_ms = len(audio) // SAMPLES_PER_MS
        if not length_ms or not audio.any():
            return self._parakeet.recognise(audio, hints)
        evidence = Evidence(audio, self._ear)
        if runs := self._runs_if_all_foreign(audio, evidence):
            return replace(self._hear_apart(audio, runs, hints), layers=self._parakeet.lower_layers(audio))
        draft = self._parakeet.draft(audio, hints)
        words = in_order(draft.words, length_ms)
        runs = runs_of(evidence.phrases, identify(evidence.features(words), hints.main_language))
        checked = [(run[0], suspected_language(run, evidence, words, hints.main_language) or run[1]) for run in runs]
        notices = self._missing_whisper(hints) if checked != runs else ()
        runs = runs if notices else checked
        is_right = all(_is_written(run, draft) for run in runs)
        # Another language beside its own throws Parakeet off, so then it hears its own anew.
        heard = self._finish(draft, runs, hints) if is_right else self._hear_apart(audio, runs, hints)
        return replace(heard, layers=draft.layers, notices=(*heard.notices, *notices))

    def _missing_whisper(self, hints: Hints) -> tuple[str, ...]:
        """Speech that is merely unclear must not fail for want of a network."""
        try:
            self._whisper.check(hints)
        except WordcueError as error:
            return (f"Some speech may be in another language, and the model that could tell is missing. {error}",)
        return ()

    def _runs_if_all_foreign(self, audio: Audio, evidence: Evidence) -> list[Run]:
        """Spares Parakeet most of a foreign window. It hears the least foreign part, as an accent can fool the ear."""
        phrases = evidence.phrases
        if len(phrases) < FEWEST_PHRASES_TO_SAMPLE or evidence.foreignness(phrases[len(phrases) // 2]) < 1 / 2:
            return []
        sample = min(phrases, key=evidence.foreignness)
        words = in_order(self._parakeet.draft(sample.cut(audio), Hints()).words, sample.length_ms)
        languages = identify(evidence.extrapolated(words, sample), lambda: None)
        return runs_of(phrases, languages) if LANGUAGES.isdisjoint(languages) else []

    def _finish(self, draft: Draft, runs: Sequence[Run], hints: Hints) -> Heard:
        heard = self._parakeet.finish(draft, hints)
        parts = [
            replace(heard, words=tuple(replace(w, language=code) for w in heard.words if span.holds(w)), language=code)
            for span, code in runs
        ]
        return replace(join(parts, runs[-1][0].end_ms), backends=("parakeet",), evidence=heard.evidence)

    def _hear_apart(self, audio: Audio, runs: Sequence[Run], hints: Hints) -> Heard:
        around = next((code for _, code in runs if code in LANGUAGES), None)
        parts = [
            self._hear_native(audio, span, code, hints)
            if code in LANGUAGES
            else self._hear_foreign(audio, span, replace(hints, main_language=_tie_break(span, code, around, hints)))
            for span, code in runs
        ]
        return join(parts, runs[-1][0].end_ms)

    def _hear_native(self, audio: Audio, span: Span, language: str, hints: Hints) -> Heard:
        heard = self._parakeet.recognise(span.cut(audio), replace(hints, language=language))
        return placed(replace(heard, backends=("parakeet",)), span)

    def _hear_foreign(self, audio: Audio, span: Span, hints: Hints) -> Heard:
        """The large Whisper has the last word on the language."""
        try:
            self._whisper.check(hints)
        except WordcueError as error:
            why = "It is needed for speech in a language that Parakeet lacks. If there is none, give --language."
            raise WordcueError(f"{error} {why}") from error
        turn: AbstractContextManager[object] = nullcontext()
        if (most := self._whisper.parallel_windows) < self._parakeet.parallel_windows:
            hints.main_language()  # before waiting for a turn, as finding it may need one too
            turn = self._whisper_turns.setdefault(most, threading.Semaphore(most))
        with turn:
            heard = self._whisper.recognise(span.cut(audio), hints)
        if heard.language and heard.language in LANGUAGES:
            native = self._hear_native(audio, span, heard.language, hints)
            if native.words or not heard.words:
                return native
        return placed(replace(heard, backends=("whisper",)), span)


def _tie_break(span: Span, guess: str, around: str | None, hints: Hints) -> Callable[[], str | None]:
    """What the large model should lean to in a close call. It often half takes Hindi for English.

    So where several phrases have spoken for a foreign language, the native speech around them doesn't count.
    """
    if span.length_ms <= LONGEST_PHRASE_MS or guess in RELATIVES.values():
        return lambda: around or hints.main_language()
    return lambda: main if (main := around or hints.main_language()) and main not in LANGUAGES else guess


def _is_written(run: Run, draft: Draft) -> bool:
    """Whether Parakeet knows the run's language, and has kept to its alphabet."""
    span, language = run
    alphabets = {alphabet_of(word.text) for word in draft.words if span.holds(word)}
    return language in LANGUAGES and alphabets <= {LATIN, alphabet_for(language)}
