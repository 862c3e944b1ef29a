"""Choosing and loading the model and head for a job."""

import threading
from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import Path

from wordcue.backends.protocol import Heard, Hints, Setup
from wordcue.backends.whisper.config import WINDOW_MS
from wordcue.backends.whisper.head_files import check_fits, has_shipped_head, read_head, shipped_head
from wordcue.backends.whisper.network import Network
from wordcue.backends.whisper.onnx_network import OnnxNetwork
from wordcue.backends.whisper.recogniser import Recogniser
from wordcue.backends.whisper.scoring import LetterScorer
from wordcue.backends.whisper.tokens import LANGUAGES, code_among
from wordcue.core.errors import UsageError
from wordcue.core.model import Word
from wordcue.inference.audio import Audio
from wordcue.inference.devices import load_on
from wordcue.inference.download import RELEASES, changed_weights_notices
from wordcue.inference.runtime import parallel_windows
from wordcue.text.languages import language_name

DEFAULT_MODEL = "openai/whisper-large-v3-turbo"
TRANSLATING_MODEL = "openai/whisper-medium"
OPTIONS = ("head", "vocab")


def load_network(model: str, setup: Setup) -> tuple[Network, tuple[str, ...]]:
    """With a notice if a GPU had to be given up."""

    def on_gpu(device: str) -> Network:
        from wordcue.backends.whisper.torch_network import TorchNetwork

        return TorchNetwork(model, device, setup.on_progress)

    return load_on(setup.device, on_gpu, lambda: OnnxNetwork(model, setup.on_progress))


def _check_job(hints: Hints, model: str, languages: Container[str], *, can_translate: bool) -> None:
    if hints.translate and not can_translate:
        raise UsageError(f"{model} can't translate. Leave out --model, or use --model {TRANSLATING_MODEL}.")
    if hints.language and not code_among(hints.language, languages):
        raise UsageError(
            f"{model} doesn't know {language_name(hints.language)}. "
            "Check --language, or give --model a Whisper model that does."
        )


class WhisperBackend:
    """The task decides which model to fetch, if any, so loading waits for the first `check` or `recognise`."""

    max_window_ms = WINDOW_MS
    min_window_ms = 25_000  # a window costs the same whatever its length

    def __init__(self, setup: Setup) -> None:
        if unknown := sorted(setup.options.keys() - OPTIONS):
            raise UsageError(f"Whisper has no option '{unknown[0]}'. Its options are {' and '.join(OPTIONS)}.")
        self._head_path, vocab = (Path(path) if (path := setup.options.get(name)) else None for name in OPTIONS)
        if vocab and not self._head_path:
            raise UsageError("--vocab lists the letters of a head. Add --head.")
        self._given_head = read_head(self._head_path, vocab) if self._head_path else None
        self._setup = setup
        self._loaded: dict[str, Recogniser] = {}
        self._notices: tuple[str, ...] = ()
        self._lock = threading.Lock()
        self.parallel_windows = parallel_windows()

    def check(self, hints: Hints) -> None:
        model = self._model_for(hints)
        if model in RELEASES:  # known without downloading it
            _check_job(hints, model, LANGUAGES, can_translate=not model.endswith("turbo"))
        network = self._load(model).network
        _check_job(hints, model, network.vocabulary.languages, can_translate=network.config.can_translate)

    def recognise(self, audio: Audio, hints: Hints) -> Heard:
        heard = self._load(self._model_for(hints)).recognise(audio, hints)
        return replace(heard, notices=self._notices + heard.notices)

    def scorer(self, words: Sequence[Word], hints: Hints) -> LetterScorer | None:
        head = self._load(self._model_for(hints)).head
        return LetterScorer(head.alphabet) if head else None

    def _model_for(self, hints: Hints) -> str:
        return self._setup.model or (TRANSLATING_MODEL if hints.translate else DEFAULT_MODEL)

    def _load(self, model: str) -> Recogniser:
        with self._lock:
            if model not in self._loaded:
                network, self._notices = load_network(model, self._setup)
                self.parallel_windows = network.parallel_windows
                if self._given_head and self._head_path:
                    check_fits(self._given_head, self._head_path, network.config, model)
                head = self._given_head or shipped_head(network.config)
                if not head and has_shipped_head(model):
                    self._notices += changed_weights_notices(model)
                self._loaded[model] = Recogniser(network, head, is_primed=model in RELEASES)
            return self._loaded[model]
