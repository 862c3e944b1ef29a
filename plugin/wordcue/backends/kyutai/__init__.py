"""Kyutai's streaming speech-to-text, through moshi."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from wordcue.backends.kyutai.files import check_options, find_files
from wordcue.backends.kyutai.tokens import FRAME_MS, spell, spell_as_written
from wordcue.backends.parakeet.text_language import read_language
from wordcue.backends.protocol import Heard, Hints, Setup
from wordcue.core.errors import MissingExtraError, UsageError
from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Audio
from wordcue.inference.devices import load_on
from wordcue.inference.once import Once
from wordcue.text.languages import language_name
from wordcue.timing.boundaries import load_refiner

if TYPE_CHECKING:
    from wordcue.backends.kyutai.stream import Stream

DEFAULT_MODEL = "kyutai/stt-1b-en_fr"
LANGUAGES = {DEFAULT_MODEL: ("en", "fr"), "kyutai/stt-2.6b-en": ("en",)}


def _load(model: str, setup: Setup) -> tuple["Stream", tuple[str, ...]]:
    files = find_files(model, setup.options, setup.on_progress)
    from wordcue.backends.kyutai.stream import Stream

    return load_on(setup.device, lambda gpu: Stream(files, gpu), lambda: Stream(files, "cpu"), gpu_packages=["torch"])


class KyutaiBackend:
    # Each window is a new stream, so memory is constant and a model that has fallen silent starts afresh at a pause.
    min_window_ms = 12_000
    max_window_ms = 30_000
    parallel_windows = 1

    def __init__(self, setup: Setup) -> None:
        if not (find_spec("moshi") and find_spec("torch")):
            raise MissingExtraError("The Kyutai backend", "kyutai")
        self._model = setup.model or DEFAULT_MODEL
        self._languages = None if "weights" in setup.options else LANGUAGES.get(self._model)
        check_options(setup.options)
        self._load = Once(partial(_load, self._model, setup))  # not before `check`, so that a refusal downloads nothing

    def check(self, hints: Hints) -> None:
        if hints.translate:
            raise UsageError("Kyutai can't translate. Use --backend whisper.")
        if hints.glossary:
            raise UsageError("Kyutai can't use a glossary. Use --backend parakeet or whisper, or give --script.")
        if self._languages and hints.language and hints.language not in self._languages:
            raise UsageError(f"{self._model} doesn't know {language_name(hints.language)}. Use --backend whisper.")
        self._load()

    def recognise(self, audio: Audio, hints: Hints) -> Heard:
        stream, notices = self._load()
        if len(audio) < FRAME_MS * SAMPLES_PER_MS or not audio.any():
            return Heard((), notices=notices)
        words = spell(stream.run(audio), stream.tokenizer)
        timed = load_refiner().refine(audio, hints.respell(words) if hints.respell else words)
        return Heard(timed, hints.language or self._language_of(words), notices=notices)

    def stream(self, chunks: Iterable[Audio], hints: Hints) -> Iterator[tuple[Sequence[Word], Sequence[Word]]]:
        stream, _ = self._load()
        return spell_as_written(stream.follow(chunks), stream.tokenizer)

    def _language_of(self, words: Sequence[Word]) -> str | None:
        """The model doesn't say, so it is read from the text, as for Parakeet."""
        if self._languages and words:
            hits = read_language(words).hits
            return max(self._languages, key=lambda language: hits.get(language, 0))
        return None
