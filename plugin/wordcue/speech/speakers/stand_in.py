"""Layers for the speaker head, where the backend that writes the words has none that it can read."""

from functools import partial

from wordcue.backends.parakeet import DEFAULT_MODEL
from wordcue.backends.parakeet.network import RECIPE, LowerNetwork
from wordcue.backends.protocol import Layers
from wordcue.core.progress import OnProgress
from wordcue.inference.audio import Audio
from wordcue.inference.once import Once
from wordcue.inference.store import is_prepared


class StandIn:
    """The lowest third of Parakeet's encoder, which is loaded when a window first needs it."""

    def __init__(self, on_progress: OnProgress) -> None:
        self._network = Once(partial(LowerNetwork, DEFAULT_MODEL, on_progress))

    @property
    def is_at_hand(self) -> bool:
        """Whether it needs no download."""
        return is_prepared(DEFAULT_MODEL, RECIPE)

    def __call__(self, audio: Audio) -> Layers:
        network = self._network()
        return Layers(network.config.fingerprint, network.lower_layers(audio))
