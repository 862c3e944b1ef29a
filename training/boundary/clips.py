"""Speech with its word times: what every stage of the training passes on."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from wordcue.core.model import Word
from wordcue.inference.audio import Audio, Floats
from wordcue.timing.boundary_inputs import Indices

VOWELS = ("AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW")
STOPS = ("P", "T", "K", "B", "D", "G", "CH", "JH")
FRICATIVES = ("F", "TH", "S", "SH", "V", "DH", "Z", "ZH", "HH")
SONORANTS = ("M", "N", "NG", "L", "R", "W", "Y")
SILENCE = "SIL"
PHONES = (SILENCE, *VOWELS, *STOPS, *FRICATIVES, *SONORANTS)
UNLABELLED = -100  # torch's losses skip it


@dataclass(frozen=True, slots=True)
class Phone:
    name: str
    start_ms: float
    end_ms: float
    word: int | None  # its word's index; None in a pause


@dataclass(frozen=True, slots=True)
class Clip:
    name: str
    audio: Audio
    words: tuple[Word, ...]  # at the times to be learnt
    phones: tuple[Phone, ...] = ()  # English only; they tile the clip
    rough: tuple[Word, ...] = ()  # the same words at the recogniser's times, where it heard them


def with_phones(clip: Clip, phones: list[Phone]) -> Clip:
    """The clip with each word timed by its first and last phone."""
    starts = {phone.word: round(phone.start_ms) for phone in reversed(phones)}
    ends = {phone.word: round(phone.end_ms) for phone in phones}
    words = tuple(replace(word, start_ms=starts[i], end_ms=ends[i]) for i, word in enumerate(clip.words))
    return replace(clip, words=words, phones=tuple(phones))


@dataclass(frozen=True, slots=True)
class Example:
    """A clip as a head sees it."""

    name: str
    words: tuple[Word, ...]
    rough: tuple[Word, ...]
    mel: Floats
    phones: Indices  # for each frame, its place in PHONES or UNLABELLED
    layers: NDArray[np.float16] | None = None  # the encoder's, side by side
