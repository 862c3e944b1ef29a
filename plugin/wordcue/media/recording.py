"""Sound to be heard, from a file or from memory, with what is known of it beforehand."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import av
import numpy as np
from numpy.typing import NDArray

from wordcue.core.errors import UsageError
from wordcue.core.notices import Notice
from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.inference.audio import SAMPLE_RATE_HZ, Audio, Floats
from wordcue.media.audio import read_audio
from wordcue.media.decoding import BLOCK_S
from wordcue.media.mixdown import Mixer
from wordcue.media.probe import AudioTrack, MediaInfo, probe
from wordcue.media.source import Source
from wordcue.media.tracks import Wanted, choose_tracks

MAX_CHANNELS = 64
RATES_HZ = range(1000, 768_001)

OnNotice = Callable[[Notice], None]
OnLevels = Callable[[Floats], None]


class Reader(Protocol):
    def __call__(self, on_notice: OnNotice, on_levels: OnLevels | None = None) -> Iterator[Audio]:
        """As `read_audio`."""


@dataclass(frozen=True, slots=True)
class Recording:
    info: MediaInfo
    heard_tracks: tuple[AudioTrack, ...]  # none for samples in memory
    read: Reader  # from the start, each time

    @property
    def audio_tracks(self) -> tuple[int, ...]:
        return tuple(track.number for track in self.heard_tracks)


def from_file(source: Source, audio_track: Wanted, on_progress: OnProgress = ignore_progress) -> Recording:
    info = probe(source)
    chosen = choose_tracks(source, info.tracks, audio_track, on_progress)
    return Recording(info, chosen, partial(read_audio, source, [track.number for track in chosen]))


def from_samples(samples: NDArray[Any], rate_hz: int) -> Recording:
    """Floats from -1 to 1 or signed integers: one row, or a column for each channel."""
    channels = samples[:, None] if samples.ndim == 1 else samples
    if channels.ndim != 2 or not 0 < channels.shape[1] <= MAX_CHANNELS or samples.dtype.kind not in "fi":
        wanted = "Give floats or signed integers, shaped (samples,) or (samples, channels)."
        raise UsageError(f"An array of {samples.dtype} shaped {samples.shape} is not audio. {wanted}")
    if rate_hz not in RATES_HZ:
        raise UsageError(f"sample_rate_hz must be a whole number from {RATES_HZ[0]} to {RATES_HZ[-1]}, not {rate_hz}.")
    full_scale = np.iinfo(samples.dtype).max + 1 if samples.dtype.kind == "i" else 1

    def read(on_notice: OnNotice, on_levels: OnLevels | None = None) -> Iterator[Audio]:
        mixer, resampler = Mixer(), av.AudioResampler(format="flt", layout="mono", rate=SAMPLE_RATE_HZ)
        for first in range(0, len(channels), BLOCK_S * rate_hz):
            block = np.nan_to_num(channels[first : first + BLOCK_S * rate_hz] / full_scale, posinf=0, neginf=0)
            mono = mixer.mix(block.T.astype(np.float32), [""] * channels.shape[1])
            frame = av.AudioFrame.from_ndarray(mono[None], format="flt", layout="mono")
            frame.sample_rate = rate_hz
            yield from map(_samples_of, resampler.resample(frame))
        yield from map(_samples_of, resampler.resample(None))

    return Recording(MediaInfo(1000 * len(channels) // rate_hz, None, ()), (), read)


def _samples_of(frame: av.AudioFrame) -> Audio:
    return np.asarray(frame.to_ndarray()[0], np.float32)
