"""The log-mel spectrogram that Whisper was trained on."""

import numpy as np

from wordcue.backends.whisper.config import FRAME_MS, WINDOW_MS
from wordcue.inference.audio import SAMPLES_PER_MS, Audio, Floats
from wordcue.inference.mel import HOP_SAMPLES, mel_power

_HANN = np.hanning(401)[:-1].astype(np.float32)
_RANGE_BELS = 8


def log_mel(audio: Audio, bands: int, padded_ms: int = WINDOW_MS) -> Floats:
    """Frames by bands of the audio, followed by silence up to `padded_ms`."""
    samples = padded_ms // FRAME_MS * FRAME_MS * SAMPLES_PER_MS
    if len(audio) > samples:
        raise ValueError(f"{len(audio) // SAMPLES_PER_MS} ms of audio don't fit in {padded_ms} ms")
    padded = np.pad(np.pad(audio, (0, samples - len(audio))), len(_HANN) // 2, "reflect")
    bels = np.log10(np.maximum(mel_power(padded, _HANN, bands)[: samples // HOP_SAMPLES], 1e-10))
    mel: Floats = (np.maximum(bels, bels.max() - _RANGE_BELS) + 4) / 4
    return mel


def frame_count(audio: Audio) -> int:
    """How many of the encoder's frames hold audio, not padding."""
    return max(-(-len(audio) // (FRAME_MS * SAMPLES_PER_MS)), 1)
