"""The layers that Parakeet's head reads, from the same int8 graph that users run."""

import numpy as np
from numpy.typing import NDArray

from wordcue.backends.parakeet.config import FRAME_MS
from wordcue.backends.parakeet.network import OnnxNetwork
from wordcue.inference.audio import Audio


class LowerLayers(OnnxNetwork):
    """Stops after the last layer that the head reads, which saves two thirds of the time."""

    frame_ms = FRAME_MS

    def __call__(self, audio: Audio) -> NDArray[np.float16]:
        return np.hstack(list(self.lower_layers(audio).values())).astype(np.float16)
