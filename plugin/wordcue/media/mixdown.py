"""Many channels to one, in a way that speech survives."""

from collections.abc import Sequence

import numpy as np

from wordcue.inference.audio import SAMPLE_RATE_HZ, Audio, Floats
from wordcue.inference.vad import has_speech

CANCELLING = 0.5  # the energy of the channels' sum, against the sum of their energies
FADE_SAMPLES = SAMPLE_RATE_HZ // 50


class Mixer:
    """Decides block by block, since one programme can join stereo, surround and miswired material."""

    def __init__(self) -> None:
        self._weights = np.zeros(0, np.float32)

    def mix(self, channels: Floats, names: Sequence[str]) -> Audio:
        if len(channels) == 1:
            return np.ravel(channels)
        channels = np.ascontiguousarray(channels)
        previous, self._weights = self._weights, _choose_weights(channels, names)
        mono = _weigh(channels, self._weights)
        if len(previous) == len(channels):
            head = channels[:, :FADE_SAMPLES]
            mono[:FADE_SAMPLES] += _weigh(head, previous - self._weights) * np.linspace(1, 0, head.shape[1])
        return mono


def _choose_weights(channels: Floats, names: Sequence[str]) -> Floats:
    centre = np.array([name == "FC" for name in names], np.float32)
    # LFE stays in: recorders with many microphones put a voice in its place.
    sides = np.array([name != "FC" for name in names], np.float32)
    energies = np.einsum("ct,ct->c", channels, channels) * sides
    if np.square(_weigh(channels, sides)).sum() < CANCELLING * energies.sum():
        sides = (np.arange(len(names)) == energies.argmax()).astype(np.float32)  # one channel can't cancel itself
    sides /= sides.sum()
    if centre.any() and has_speech(_weigh(channels, centre)) and not has_speech(_weigh(channels, sides)):
        return centre
    return centre + sides


def _weigh(channels: Floats, weights: Floats) -> Audio:
    mono: Audio = np.einsum("c,ct->t", weights, channels)
    return mono
