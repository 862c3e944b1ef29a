"""Speech with known words, as the encoder sees it."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from wordcue.backends.whisper.config import FRAME_MS, WINDOW_MS
from wordcue.backends.whisper.decoding import EncoderPass
from wordcue.backends.whisper.features import frame_count
from wordcue.backends.whisper.network import Network
from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Audio

FRAME_SAMPLES = FRAME_MS * SAMPLES_PER_MS
PAUSE_FRAMES = 160 // FRAME_MS
OPEN_WINDOWS = 8  # that are being filled at once


@dataclass(frozen=True, slots=True)
class Clip:
    audio: Audio  # one window at most
    words: tuple[Word, ...]
    timed: bool = False  # the words' times are right, and are to be learnt


@dataclass(frozen=True, slots=True)
class Example:
    features: NDArray[np.float16]
    loudness_db: NDArray[np.float32]  # by frame
    words: tuple[Word, ...]
    timed: bool

    def pauses(self) -> NDArray[np.bool_]:
        """The frames of every stretch that is too quiet, for too long, to be part of a word."""
        floor_db, speech_db = np.percentile(self.loudness_db, [3, 90])
        quiet = self.loudness_db < np.clip(floor_db + 6, speech_db - 35, speech_db - 20)
        run = np.ones(PAUSE_FRAMES)
        return np.convolve(np.convolve(quiet, run) == PAUSE_FRAMES, run, "valid") > 0


def encode_clips(network: Network, clips: Iterable[Clip]) -> Iterator[Example]:
    """Short clips share a window, since a pass costs the same however little it holds."""
    windows = _packed(clips)
    with ThreadPoolExecutor(network.parallel_windows) as pool:
        while batch := list(islice(windows, network.parallel_windows)):
            for examples in pool.map(lambda window: _encode(network, window), batch):
                yield from examples


def _packed(clips: Iterable[Clip]) -> Iterator[list[Clip]]:
    def room(window: list[Clip]) -> int:
        return WINDOW_MS // FRAME_MS - sum(frame_count(clip.audio) for clip in window)

    windows: list[list[Clip]] = []
    for clip in clips:
        windows.sort(key=room)
        if fitting := next((window for window in windows if room(window) >= frame_count(clip.audio)), None):
            fitting.append(clip)
            continue
        if len(windows) == OPEN_WINDOWS:
            yield windows.pop(0)
        windows.append([clip])
    yield from windows


def _encode(network: Network, window: list[Clip]) -> list[Example]:
    frames = [np.pad(clip.audio, (0, -len(clip.audio) % FRAME_SAMPLES)).reshape(-1, FRAME_SAMPLES) for clip in window]
    features = EncoderPass(network, np.concatenate(frames).ravel()).features.astype(np.float16)
    parts = np.split(features, np.cumsum([len(each) for each in frames])[:-1])
    return [
        Example(part, 10 * np.log10(np.square(samples).mean(axis=1) + 1e-10), clip.words, clip.timed)
        for clip, samples, part in zip(window, frames, parts, strict=True)
    ]
