"""Exact times for Parakeet's words."""

from collections.abc import Sequence

from wordcue.backends.parakeet.network import Encoded
from wordcue.backends.parakeet.shape import Shape
from wordcue.backends.protocol import SAMPLES_PER_MS, Audio
from wordcue.model import Word
from wordcue.timing.order import in_order


class Timer:
    def __init__(self, shape: Shape) -> None:
        self.layers: Sequence[int] = ()  # the encoder's layers that `time` reads

    def time(self, words: Sequence[Word], audio: Audio, encoded: Encoded) -> list[Word]:
        return in_order(words, len(audio) // SAMPLES_PER_MS)
