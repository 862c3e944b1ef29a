"""The people whom the head learns from, each with a few seconds of speech."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordcue.inference.audio import SAMPLES_PER_MS, Audio
from wordcue.media.audio import read_audio
from wordcue.media.source import Source

FOLDERS = ("training", "training-accented")
HOLD_OUT_EVERY = 10
STEP_MS = 10
STEP_SAMPLES = STEP_MS * SAMPLES_PER_MS
SPEECH_RANGE_DB = 28
KEPT_PAUSE_STEPS = 31


@dataclass(frozen=True, slots=True)
class Person:
    number: int
    audio: Audio
    is_accented: bool

    @property
    def is_held_out(self) -> bool:
        return self.number % HOLD_OUT_EVERY == 0


def read_people(speech: Path) -> list[Person]:
    paths = [path for folder in FOLDERS for path in sorted((speech / folder).glob("*.opus"))]
    return [Person(n, _without_long_pauses(read(path)), path.parent.name != FOLDERS[0]) for n, path in enumerate(paths)]


def read(path: Path) -> Audio:
    return np.concatenate(list(read_audio(Source.of(path))))


def levels_db(audio: Audio) -> NDArray[np.float64]:
    """Of each step, smoothed over 50 ms."""
    power = np.square(audio[: len(audio) // STEP_SAMPLES * STEP_SAMPLES]).reshape(-1, STEP_SAMPLES).mean(axis=1)
    return 10 * np.log10(np.convolve(power, np.ones(5) / 5, "same") + 1e-10)


def is_speech(levels: NDArray[np.float64]) -> NDArray[np.bool_]:
    floor, top = np.percentile(levels, [5, 95])
    return np.asarray(levels > max(top - SPEECH_RANGE_DB, min(floor + 6, top - 12)))


def _without_long_pauses(audio: Audio) -> Audio:
    kept = np.convolve(is_speech(levels_db(audio)), np.ones(KEPT_PAUSE_STEPS), "same") > 0
    audio = audio[: len(kept) * STEP_SAMPLES].reshape(-1, STEP_SAMPLES)[kept].ravel()
    return (audio * (0.05 / audio.std())).astype(np.float32)
