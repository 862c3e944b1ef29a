"""The pattern of speech, from the voice detector."""

import numpy as np

from wordcue.inference.audio import Floats
from wordcue.inference.vad import FRAME_MS, SHORTEST_SPEECH_FRAMES, VOICED
from wordcue.timing.sync.evidence import Speech, joined

STILL_VOICED = 0.25  # the edges of a clear voice


def speech_of_voice(voice: Floats) -> Speech:
    """`voice` is a probability for each frame."""
    edges = np.flatnonzero(np.diff(voice > STILL_VOICED, prepend=False, append=False)).reshape(-1, 2)
    spans = []
    for first, after in edges.tolist():
        clear = np.flatnonzero(voice[first:after] > VOICED)
        if len(clear) >= SHORTEST_SPEECH_FRAMES:
            spans.append((first * FRAME_MS, after * FRAME_MS))
    return Speech(len(voice) * FRAME_MS, tuple(joined(spans)))
