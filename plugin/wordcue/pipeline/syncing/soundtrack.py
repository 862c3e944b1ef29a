"""Media as the reference: its voice is detected once from end to end, and its words only where they are asked for."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from wordcue.backends.protocol import Hints
from wordcue.core.model import Word
from wordcue.core.notices import Notice, Span
from wordcue.core.progress import TRANSCRIBING, OnProgress, Progress
from wordcue.inference.audio import Floats
from wordcue.inference.vad import FRAME_MS, detect_voice
from wordcue.media.level import even_out
from wordcue.media.recording import Recording
from wordcue.pipeline.recognition import Engine
from wordcue.speech.listener import hear_in_order
from wordcue.speech.repair import Passage, hear
from wordcue.speech.windows import Window, near_speech, pack
from wordcue.timing.sync.evidence import Line
from wordcue.timing.sync.fitting import Fit
from wordcue.timing.sync.looking import look_and_fit
from wordcue.timing.sync.voice import speech_of_voice


class Soundtrack:
    """Several subtitle files may be fitted to one. Its windows wait in a temporary file, which `stack` removes."""

    def __init__(
        self, recording: Recording, engine: Engine | None, hints: Hints, on_progress: OnProgress, stack: ExitStack
    ) -> None:
        self.notices: list[Notice] = []
        self._engine, self._hints, self._on_progress = engine, hints, on_progress
        self._spool = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._places: list[int] = []
        self._spans_ms: list[Span] = []
        self._heard: dict[int, Sequence[Word]] = {}
        voice = [np.zeros(0, np.float32)]

        def rated() -> Iterator[tuple[Floats, Floats]]:
            done_ms = 0
            for samples, probabilities in detect_voice(even_out(recording.read(self.notices.append))):
                voice.append(probabilities)
                done_ms += len(probabilities) * FRAME_MS
                on_progress(Progress("Finding speech", done_ms, recording.info.duration_ms))
                yield samples, probabilities

        if engine:
            sizes = engine.main_backend
            for window in pack(near_speech(rated()), sizes.max_window_ms, sizes.min_window_ms):
                self._places.append(self._spool.tell())
                self._spans_ms.append((self._spans_ms[-1][1] if self._spans_ms else 0, window.hand_over_ms))
                np.save(self._spool, window.frames)
        else:
            for _ in rated():
                pass
        self.voice = speech_of_voice(np.concatenate(voice))

    def fit(self, lines: Sequence[Line], language: str | None) -> Fit:
        """`language` is that of the lines, so that numbers are spelt alike on both sides."""
        return look_and_fit(lines, replace(self.voice, language=language), self._spans_ms, self._listen)

    def _listen(self, numbers: Sequence[int]) -> list[Sequence[Word]]:
        if self._engine and not self._heard and not self._hints.language and len(numbers) > 2:
            # Once two windows clear of the titles agree on the language, no other needs a second model's opinion.
            languages = self._recognise(self._engine, numbers[len(numbers) // 2 - 1 :][:2])
            if len(languages) == 1:
                self._hints = replace(self._hints, language=languages.pop())
        if self._engine and (fresh := [number for number in numbers if number not in self._heard]):
            self._recognise(self._engine, fresh)
        return [self._heard[number] for number in numbers]

    def _recognise(self, engine: Engine, numbers: Sequence[int]) -> set[str | None]:
        """Keeps their words, and gives their languages."""
        total, languages = len(self._heard) + len(numbers), set()

        def report() -> None:
            self._on_progress(Progress(TRANSCRIBING, len(self._heard), total))

        def hear_window(window: Window) -> Passage:
            engine.on_window()
            return hear(engine.backend, window, self._hints)

        ahead = 2 * engine.main_backend.parallel_windows
        passages = hear_in_order(map(self._window, numbers), hear_window, engine.pool, ahead, report)
        for number, (_, passage) in zip(numbers, passages, strict=True):
            from_ms, to_ms = self._spans_ms[number]
            self._heard[number] = [word for word in passage.words if from_ms <= word.middle_ms < to_ms]
            languages.add(passage.language)
            report()
        return languages

    def _window(self, number: int) -> Window:
        self._spool.seek(self._places[number])
        return Window(np.load(self._spool), self._spans_ms[number][1])
