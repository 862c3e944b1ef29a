"""What a boundary head is shown: the sound, and at each junction between words, their spelling and rough times."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Audio, Floats
from wordcue.inference.mel import HOP_SAMPLES, mel_power

Indices = NDArray[np.int64]

FRAME_MS = HOP_SAMPLES // SAMPLES_PER_MS
MEL_BANDS = 48
WINDOW = np.pad(np.hanning(320), 96).astype(np.float32)  # 20 ms: a longer one blurs bursts and closures
MEL_FLOOR = 1e-6  # of the window's level

REACH_FRAMES = 96  # how far from its rough time a boundary is looked for
OFFSETS = np.arange(-REACH_FRAMES, REACH_FRAMES + 1)

LETTERS = "abcdefghijklmnopqrstuvwxyz"
NOTHING, UNKNOWN, FIRST_LETTER = 0, 1, 2
EDGE_LETTERS = 5


@dataclass(frozen=True, slots=True)
class Junctions:
    """A row before each word, and one after the last. The second axis is the word before, then the word after."""

    letters: Indices  # each word's first letters, then its last
    facts: Floats  # each word's length, punctuation, rough duration and rough gap
    rough_frames: Indices  # the end of the word before, and the start of the word after


def log_mel(audio: Audio) -> Floats:
    """Frames by bands, whatever the recording's level. Frame n is centred on 10 n ms."""
    power = mel_power(np.pad(audio, len(WINDOW) // 2), WINDOW, MEL_BANDS)
    level = np.square(np.sqrt(power.mean(axis=1)).mean()) + 1e-20  # of amplitudes, so that one bang counts for little
    mel: Floats = np.log(power / level + MEL_FLOOR) / 4 + 1
    return mel


def junctions(words: Sequence[Word]) -> Junctions:
    spelt = [spelling(word.text) for word in words]
    starts, ends = (np.array([(word.start_ms, word.end_ms) for word in words]) / FRAME_MS).T
    gaps = np.append(starts[1:] - ends[:-1], REACH_FRAMES)
    facts = np.column_stack(
        [
            np.ones(len(words)),
            np.log([count for _, count in spelt]),
            [unicodedata.category(word.text[-1:] or " ")[0] == "P" for word in words],
            np.log1p(np.maximum(ends - starts, 0) / 10),
            np.tanh(gaps / 8),
            np.tanh(gaps / 40),
        ]
    )
    frames = np.column_stack([np.append(0, ends), np.append(starts, 0)]).round().astype(np.int64)
    return Junctions(_paired(np.array([ids for ids, _ in spelt], np.int64)), _paired(facts.astype(np.float32)), frames)


@lru_cache(maxsize=4096)
def spelling(text: str) -> tuple[tuple[int, ...], int]:
    """The ids of a word's first and last letters, romanised, and about how many letters it takes to say."""
    ids: list[int] = []
    for character in text:
        if character.isnumeric() or character in "%&@" or unicodedata.category(character) in ("Sc", "Sm"):
            ids += [UNKNOWN] * 4
        elif character.isalpha() and unicodedata.east_asian_width(character) == "W":  # its reading varies by language
            ids += [UNKNOWN] * 3
        elif unicodedata.category(character)[0] in "LM":
            ids += [FIRST_LETTER + LETTERS.index(letter) for letter in anyascii(character).lower() if letter in LETTERS]
    ids = ids or [UNKNOWN]
    padding = [NOTHING] * EDGE_LETTERS
    return (*(ids + padding)[:EDGE_LETTERS], *(padding + ids)[-EDGE_LETTERS:]), len(ids)


def _paired(rows: NDArray[np.generic]) -> NDArray:  # type: ignore[type-arg]
    padded = np.pad(rows, ((1, 1), (0, 0)))
    return np.stack([padded[:-1], padded[1:]], axis=1)
