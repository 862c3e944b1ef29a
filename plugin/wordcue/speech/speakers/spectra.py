"""Audio as the speaker head that needs no encoder takes it."""

import numpy as np

from wordcue.inference.audio import SAMPLES_PER_MS, Audio, Floats
from wordcue.inference.mel import HOP_SAMPLES, mel_power

FRAME_MS = 80  # of both heads
FRAME_SAMPLES = FRAME_MS * SAMPLES_PER_MS
BANDS, SPECTRA_PER_FRAME = 80, 4
WINDOW = np.hanning(512).astype(np.float32)  # long enough to show the harmonics of a voice


def spectra(audio: Audio) -> Floats:
    """Log-mel, as frames by spectra by bands. Only the level is evened out, since the colour tells of the speaker."""
    margin = (len(WINDOW) - HOP_SAMPLES) // 2
    padded = np.pad(audio / (audio.std() + 1e-6), (margin, margin + -len(audio) % FRAME_SAMPLES))
    power = mel_power(padded, WINDOW, BANDS).reshape(-1, SPECTRA_PER_FRAME, 2, BANDS).mean(axis=2)
    logs: Floats = np.log(power + 1e-4)
    return logs
