"""All that the decoding rules need of a runtime: encode once, then step the decoder."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from wordcue.backends.whisper.config import ModelConfig
from wordcue.backends.whisper.tokens import Vocabulary
from wordcue.inference.audio import Floats


class Step(NamedTuple):
    """A row for each token fed, about the token that follows it."""

    logits: Floats  # (tokens, vocabulary)
    attention: Floats  # (tokens, the checkpoint's alignment heads, frames): cross-attention after its softmax


class Encoded(Protocol):
    """One window after the encoder, with the decoder's cache for it. One thread uses it."""

    @property
    def features(self) -> Floats:
        """(frames, width): the encoder's last hidden state."""

    def step(self, tokens: Sequence[int], position: int) -> Step:
        """Feed `tokens` after the first `position` tokens fed so far. Any later ones are forgotten."""


class Network(Protocol):
    @property
    def config(self) -> ModelConfig: ...

    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def parallel_windows(self) -> int:
        """How many threads should encode and decode at once."""

    def encode(self, mel: Floats, frames: int | None = None) -> Encoded:
        """`mel` is (10 ms frames, bands): an even number of frames, and 3,000 at most.

        Told how many of the encoder's `frames` hold audio, it may save work at some cost in exactness.
        """
