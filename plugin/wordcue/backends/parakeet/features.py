"""Audio as Parakeet's encoder takes it."""

import numpy as np

from wordcue.inference.audio import Audio, Floats
from wordcue.inference.mel import HOP_SAMPLES, mel_power

FFT_SIZE, WINDOW_SIZE = 512, 400
WINDOW = np.pad(np.hanning(WINDOW_SIZE), (FFT_SIZE - WINDOW_SIZE) // 2).astype(np.float32)
PRE_EMPHASIS = 0.97


def log_mel(audio: Audio, bands: int) -> Floats:
    """Frames by bands, each band normalised over the window. Frame n is centred on 10 n ms."""
    emphasised = np.concatenate([audio[:1], audio[1:] - PRE_EMPHASIS * audio[:-1]])
    power = mel_power(np.pad(emphasised, FFT_SIZE // 2), WINDOW, bands)[: len(audio) // HOP_SAMPLES]
    mel = np.log(power + 2.0**-24)
    normalised: Floats = (mel - mel.mean(axis=0)) / (mel.std(axis=0, ddof=1) + 1e-5)
    return normalised
