"""The mel spectrogram that Parakeet, Whisper and the boundary head each scale in their own way."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wordcue.inference.audio import SAMPLE_RATE_HZ, Audio, Floats

HOP_SAMPLES = SAMPLE_RATE_HZ // 100
FRAMES_PER_BLOCK = 256  # small enough to stay in the processor's cache


def mel_power(padded: Audio, window: Floats, bands: int) -> Floats:
    """Frames by bands, one frame each 10 ms. The caller pads the audio; the FFT is as long as `window`."""
    frames = sliding_window_view(padded, len(window))[::HOP_SAMPLES]
    starts, bins, weights = _mel_filters(len(window), bands)
    power = np.empty((len(frames), bands), np.float32)
    for start in range(0, len(frames), FRAMES_PER_BLOCK):
        spectrum = np.fft.rfft(frames[start : start + FRAMES_PER_BLOCK] * window)
        # Not a matrix product: the filters are narrow, and BLAS threads would spin beside the encoder's.
        weighted = (spectrum.real**2 + spectrum.imag**2)[:, bins] * weights
        power[start : start + FRAMES_PER_BLOCK] = np.add.reduceat(weighted, starts, axis=1)
    return power


@cache
def _mel_filters(fft_size: int, bands: int) -> tuple[list[int], list[int], Floats]:
    """Slaney's triangles of equal area, run together: where each starts, then every tap's bin and weight."""
    hz_per_mel, knee_mel, log_step = 200 / 3, 15, np.log(6.4) / 27  # linear up to 1 kHz, logarithmic above
    mels = np.linspace(0, knee_mel + np.log(SAMPLE_RATE_HZ / 2 / 1000) / log_step, bands + 2)
    edges_hz = np.where(mels < knee_mel, mels * hz_per_mel, 1000 * np.exp((mels - knee_mel) * log_step))
    bins_hz = np.fft.rfftfreq(fft_size, 1 / SAMPLE_RATE_HZ)
    starts: list[int] = []
    taps: list[tuple[int, float]] = []
    for low, peak, high in sliding_window_view(edges_hz, 3):
        triangle = np.interp(bins_hz, [low, peak, high], [0, 2 / (high - low), 0])
        starts.append(len(taps))
        taps += [(int(index), triangle[index]) for index in np.flatnonzero(triangle)] or [(0, 0.0)]
    return starts, [index for index, _ in taps], np.array([weight for _, weight in taps], np.float32)
