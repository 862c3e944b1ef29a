"""Choosing and loading the model and head for a job."""

import threading
from dataclasses import replace
from pathlib import Path

from wordcue.backends.protocol import Heard, Hints, Setup
from wordcue.backends.whisper.config import WINDOW_MS
from wordcue.backends.whisper.head_files import check_fits, read_head, shipped_head
from wordcue.backends.whisper.network import Network
from wordcue.backends.whisper.onnx_network import OnnxNetwork
from wordcue.backends.whisper.recogniser import Recogniser
from wordcue.core.errors import UsageError
from wordcue.inference.audio import Audio
from wordcue.inference.devices import load_on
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


class WhisperBackend:
    """With no model named, the task decides which to fetch, so loading waits for the first `check` or `recognise`."""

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
        if setup.model:
            self._load(setup.model)

    def check(self, hints: Hints) -> None:
        model = self._model_for(hints)
        network = self._load(model).network
        if hints.translate and not network.config.can_translate:
            raise UsageError(f"{model} can't translate. Leave out --model, or use --model {TRANSLATING_MODEL}.")
        if hints.language and not network.vocabulary.code_for(hints.language):
            raise UsageError(
                f"{model} doesn't know {language_name(hints.language)}. "
                "Check --language, or give --model a Whisper model that does."
            )

    def recognise(self, audio: Audio, hints: Hints) -> Heard:
        heard = self._load(self._model_for(hints)).recognise(audio, hints)
        return replace(heard, notices=self._notices + heard.notices)

    def _model_for(self, hints: Hints) -> str:
        return self._setup.model or (TRANSLATING_MODEL if hints.translate else DEFAULT_MODEL)

    def _load(self, model: str) -> Recogniser:
        with self._lock:
            if model not in self._loaded:
                network, self._notices = load_network(model, self._setup)
                self.parallel_windows = network.parallel_windows
                if self._given_head and self._head_path:
                    check_fits(self._given_head, self._head_path, network.config, model)
                self._loaded[model] = Recogniser(network, self._given_head or shipped_head(network.config))
            return self._loaded[model]
