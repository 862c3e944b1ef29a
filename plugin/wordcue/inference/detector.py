"""How likely each 32 ms of audio is to hold a voice, singing or music, by the detector of training/voice."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wordcue.inference.audio import Audio, Floats
from wordcue.inference.runtime import Session
from wordcue.inference.vad import FRAME_SAMPLES

HOP_SAMPLES = FRAME_SAMPLES // 2  # from one spectrum to the next
CONTEXT_SAMPLES = 9 * HOP_SAMPLES  # what the convolutions need before a frame
LOOKAHEAD_FRAMES = 4  # a bark or a first note begins much as a word does
STATE_SHAPE = (2, 1, 128)

_HANN = np.hanning(FRAME_SAMPLES + 1)[:-1].astype(np.float32)


class Rated(NamedTuple):
    """Audio as rows of one frame each, and each row's probabilities."""

    samples: Floats
    voice: Floats  # spoken or sung
    singing: Floats
    music: Floats  # of instruments


@cache
def _session() -> Session:
    return Session(Path(__file__).with_name("voice.onnx"))


def rate_frames(chunks: Iterable[Audio]) -> Iterator[Rated]:
    """A frame comes out once LOOKAHEAD_FRAMES more have come in. The last is filled up with silence."""
    state = np.zeros(STATE_SHAPE, np.float32)
    held = np.zeros(CONTEXT_SAMPLES, np.float32)
    unborn = LOOKAHEAD_FRAMES  # the first ratings are of the time before the audio
    for chunk in _followed_by_silence(chunks):
        held = np.concatenate([held, chunk])
        if count := (len(held) - CONTEXT_SAMPLES) // FRAME_SAMPLES:
            pieces = sliding_window_view(held[: CONTEXT_SAMPLES + count * FRAME_SAMPLES], FRAME_SAMPLES)[::HOP_SAMPLES]
            spectra = np.fft.rfft(pieces * _HANN)
            ratings, state = _session()(power=(spectra.real**2 + spectra.imag**2)[None], state=state)
            rows = held[CONTEXT_SAMPLES - LOOKAHEAD_FRAMES * FRAME_SAMPLES :][: count * FRAME_SAMPLES]
            if count > unborn:
                yield Rated(rows.reshape(count, FRAME_SAMPLES)[unborn:], *ratings[0, unborn:].T)
            held, unborn = held[count * FRAME_SAMPLES :], max(unborn - count, 0)


def _followed_by_silence(chunks: Iterable[Audio]) -> Iterator[Audio]:
    yield from chunks
    yield np.zeros((LOOKAHEAD_FRAMES + 1) * FRAME_SAMPLES - 1, np.float32)
