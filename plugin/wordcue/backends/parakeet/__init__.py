"""NVIDIA's Parakeet TDT: the fast path, for 25 European languages."""

from wordcue.backends.parakeet.decoding import decode, spell
from wordcue.backends.parakeet.network import OnnxNetwork
from wordcue.backends.parakeet.shape import MAX_WINDOW_MS
from wordcue.backends.parakeet.timing import Timer
from wordcue.backends.protocol import Audio, Heard, Hints, Setup
from wordcue.errors import UsageError

DEFAULT_MODEL = "nvidia/parakeet-tdt-0.6b-v3"
LANGUAGES = frozenset("bg cs da de el en es et fi fr hr hu it lt lv mt nl pl pt ro ru sk sl sv uk".split())  # noqa: SIM905


class ParakeetBackend:
    max_window_ms = MAX_WINDOW_MS

    def __init__(self, setup: Setup) -> None:
        self._network = OnnxNetwork(setup.model or DEFAULT_MODEL, setup.on_progress)
        self._timer = Timer(self._network.shape)
        self._is_default = setup.model in (None, DEFAULT_MODEL)
        self.parallel_windows = self._network.parallel_windows

    def check(self, hints: Hints) -> None:
        if hints.translate:
            raise UsageError("Parakeet can't translate. Use --backend whisper.")
        if self._is_default and hints.language not in (None, *LANGUAGES):
            raise UsageError(f"Parakeet doesn't know the language '{hints.language}'. Use --backend whisper.")

    def recognise(self, audio: Audio, hints: Hints) -> Heard:
        encoded = self._network.encode(audio, self._timer.layers)
        tokens = decode(self._network, encoded.frames)
        if hints.glossary:
            from wordcue.backends.parakeet.terms import with_terms

            tokens = with_terms(hints.glossary, self._network, encoded.frames, tokens)
        words = spell(tokens)
        timed = self._timer.time(hints.respell(words) if hints.respell else words, audio, encoded)
        return Heard(tuple(timed))
