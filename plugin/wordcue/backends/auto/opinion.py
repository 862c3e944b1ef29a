"""How a stretch of audio sounds to the smallest Whisper."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wordcue.backends.parakeet.text_language import LANGUAGES
from wordcue.core.progress import OnProgress
from wordcue.inference.audio import SAMPLES_PER_MS, Audio

if TYPE_CHECKING:
    from wordcue.backends.whisper.onnx_network import OnnxNetwork

SCREENING_MODEL = "openai/whisper-tiny"
LONGEST_SAMPLE_MS, LEAST_PADDED_MS, PADDING_MS = 10_000, 6000, 1000  # far cheaper than Whisper's usual 30 s
HEARD_IN_NOISE = frozenset({"br", "cy", "haw", "jv", "km", "la", "nn", "sn"})  # what it takes music and wind for


@dataclass(frozen=True, slots=True)
class Opinion:
    """A language is native if Parakeet knows it, and otherwise foreign."""

    probabilities: Mapping[str, float]

    def of(self, language: str) -> float:
        return self.probabilities.get(language, 0)

    @property
    def native(self) -> str:
        """The likeliest native language."""
        return max(sorted(LANGUAGES), key=self.of)

    @property
    def nativeness(self) -> float:
        return self.of(self.native)

    @property
    def foreignness(self) -> float:
        """Of all foreign languages together, as it may waver between neighbours."""
        return sum(map(self.of, self.probabilities.keys() - LANGUAGES))

    @property
    def distinctness(self) -> float:
        """Of the likeliest foreign language that noise isn't taken for."""
        return max(map(self.of, self.probabilities.keys() - LANGUAGES - HEARD_IN_NOISE), default=0)


class Screener:
    """Loads its model when first asked."""

    def __init__(self, on_progress: OnProgress) -> None:
        self._on_progress = on_progress
        self._network: OnnxNetwork | None = None
        self._lock = threading.Lock()

    def fetch(self) -> None:
        """So that a job that began with a connection can end without one."""
        from wordcue.backends.whisper.onnx_network import RECIPE
        from wordcue.inference.store import prepared

        prepared(SCREENING_MODEL, RECIPE, self._on_progress)

    def __call__(self, audio: Audio) -> Opinion:
        from wordcue.backends.whisper.decoding import EncoderPass
        from wordcue.backends.whisper.onnx_network import OnnxNetwork

        with self._lock:
            self._network = self._network or OnnxNetwork(SCREENING_MODEL, self._on_progress)
        excess = max(len(audio) - LONGEST_SAMPLE_MS * SAMPLES_PER_MS, 0)
        middle = audio[excess // 2 :][: len(audio) - excess]
        padded_ms = max(len(middle) // SAMPLES_PER_MS + PADDING_MS, LEAST_PADDED_MS)
        return Opinion(EncoderPass(self._network, middle, padded_ms).languages())
