"""The main language of a piece of media, from speech at several places in it."""

import threading
from collections.abc import Callable, Iterator

import numpy as np

from wordcue.backends.protocol import Backend, Hints
from wordcue.core.progress import OnProgress, Progress
from wordcue.inference.audio import SAMPLES_PER_MS, Audio
from wordcue.media.level import even_out
from wordcue.media.recording import Recording
from wordcue.speech.windows import speech_windows

PLACES = (0.15, 0.4, 0.65, 0.9)  # clear of the titles
LONGEST_SURVEY_MS = 20 * 60_000  # the audio is decoded as far as the last place
SAMPLES_MS = 16_000  # in all
STAGE = "Detecting the language"


class Survey:
    """Has the backend hear one window of samples, once, when the first thread asks."""

    def __init__(self, backend: Backend, recording: Recording, on_progress: OnProgress) -> None:
        self._backend, self._recording, self._on_progress = backend, recording, on_progress
        self._length_ms = min(recording.info.duration_ms or LONGEST_SURVEY_MS, LONGEST_SURVEY_MS)
        self._found: list[str | None] = []
        self._lock = threading.Lock()

    def language(self, hints: Hints = Hints()) -> str | None:  # noqa: B008
        """None when there is no speech."""
        with self._lock:
            if not self._found:
                audio = self._speech()
                self._found.append(self._backend.recognise(audio, hints).language if len(audio) else None)
            return self._found[0]

    def second_opinion(self, hints: Hints) -> Callable[[], str | None]:
        """For `Hints.main_language`. Media that fits one window has nothing more to tell."""
        return lambda: None if self._is_short else self.language(Hints(translate=hints.translate))

    @property
    def _is_short(self) -> bool:
        return self._length_ms <= self._backend.max_window_ms

    def _speech(self) -> Audio:
        places_ms = [] if self._is_short else [int(place * self._length_ms) for place in PLACES]
        samples = list(self._samples(places_ms)) or list(self._samples([0]))
        return np.concatenate([np.zeros(0, np.float32), *samples])

    def _samples(self, places_ms: list[int]) -> Iterator[Audio]:
        """The first speech after each place. Music has none, so it is passed over."""
        read_ms = 0

        def after(place_ms: int) -> Iterator[Audio]:
            nonlocal read_ms
            for chunk in chunks:
                read_ms += len(chunk) // SAMPLES_PER_MS
                self._on_progress(Progress(STAGE, min(read_ms, self._length_ms), self._length_ms))
                if read_ms >= place_ms:
                    yield chunk

        chunks = self._recording.read(lambda _: None)
        for place_ms in places_ms:
            sample_ms = min(self._backend.max_window_ms, SAMPLES_MS) // len(places_ms)
            if window := next(speech_windows(even_out(after(place_ms)), max(sample_ms, 5000), sample_ms // 2), None):
                yield window.audio[: sample_ms * SAMPLES_PER_MS]
