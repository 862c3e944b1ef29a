"""What is kept of each window until the user's text has been laid over the whole recording."""

import pickle
import tempfile
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordcue.backends.protocol import FrameEvidence
from wordcue.core.errors import WordcueError
from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Floats
from wordcue.inference.vad import FRAME_MS
from wordcue.speech.windows import Window
from wordcue.timing.boundaries import load_refiner
from wordcue.timing.forced import Alignable, Scorer
from wordcue.timing.lattice import Integers
from wordcue.timing.refrains import spectra_of


class _Kept(NamedTuple):
    numbers: Integers  # of the window's frames in the media
    audio: NDArray[np.float16]
    own: slice  # of the encoder's frames, less those that a neighbour has
    fingerprint: str | None
    layers: dict[int, Floats]


class Tape:
    """Frames stay in memory, 58 MB an hour for Parakeet. The sound and the head's layers wait in a nameless file."""

    def __init__(self, scorer: Scorer | None) -> None:
        self._scorer = scorer
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._frames: list[Floats] = []
        self._times_ms: list[Integers] = []
        self._ends_ms = [0]
        self._frame_ms = 0

    def close(self) -> None:
        with suppress(OSError):  # what it couldn't write was reported
            self._file.close()

    def add(self, window: Window, evidence: FrameEvidence | None) -> None:
        fingerprint, layers, own = None, {}, slice(0)
        if evidence and self._scorer and evidence.source == self._scorer.source:
            self._frame_ms = evidence.frame_ms
            own_ms = np.arange(len(evidence.frames)) * evidence.frame_ms
            own_ms = own_ms[own_ms < len(window.frames) * FRAME_MS]
            times_ms = window.frames["number"][own_ms // FRAME_MS] * FRAME_MS + own_ms % FRAME_MS
            own = slice(*np.searchsorted(times_ms, [self._ends_ms[-1], window.hand_over_ms]))
            self._frames.append(evidence.frames[own].copy())
            self._times_ms.append(times_ms[own])
            fingerprint, layers = evidence.fingerprint, dict(evidence.layers)
        self._ends_ms.append(window.hand_over_ms)
        kept = _Kept(window.frames["number"], window.audio.astype(np.float16), own, fingerprint, layers)
        try:
            self._file.write(pickle.dumps(kept))
            self._file.flush()
        except OSError as error:
            way_out = "Free some space there, or set TMPDIR to another folder."
            raise WordcueError(f"{tempfile.gettempdir()}: can't hold the sound ({error.strerror}). {way_out}") from None

    def alignable(self) -> Alignable | None:
        if not self._scorer or not self._frames:
            return None
        self._frames = [np.concatenate(self._frames)]
        times_ms = np.concatenate(self._times_ms)
        return Alignable(self._scorer, self._frames[0], times_ms, self._frame_ms, cache(self._spectra))

    def _spectra(self) -> Floats:
        rows = [spectra_of(kept.audio.astype(np.float32), self._frame_ms)[kept.own] for kept in self._replay()]
        return np.concatenate(rows)

    def _replay(self) -> Iterator[_Kept]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in self._ends_ms[1:])  # this process wrote it

    def sharpen(self, words: Sequence[Word], chosen: Sequence[bool]) -> list[Word]:
        """The `chosen` of the words, which are in order, at the boundary head's times."""
        sharp = list(words)
        edges = [bisect_left(words, end_ms, key=lambda word: word.start_ms) for end_ms in self._ends_ms]
        for (first, stop), kept in zip(pairwise(edges), self._replay(), strict=True):
            if any(chosen[first:stop]):
                exact = _refined(words[first:stop], kept)
                for index, word in enumerate(exact, first):
                    sharp[index] = word if chosen[index] else words[index]
        return sharp


def _refined(words: Sequence[Word], kept: _Kept) -> list[Word]:
    numbers, audio, _, fingerprint, layers = kept
    frames_ms, length_ms = numbers * FRAME_MS, len(audio) // SAMPLES_PER_MS

    def in_window(time_ms: int) -> int:
        frame = max(int(np.searchsorted(frames_ms, time_ms, "right")) - 1, 0)
        return frame * FRAME_MS + int(np.clip(time_ms - frames_ms[frame], 0, FRAME_MS))

    rough = [replace(word, start_ms=in_window(word.start_ms), end_ms=in_window(word.end_ms)) for word in words]
    refiner = load_refiner(fingerprint if layers else None)
    exact = refiner.refine(
        audio.astype(np.float32), rough, {number: layer.astype(np.float32) for number, layer in layers.items()}
    )
    return [
        replace(
            word,
            start_ms=word.start_ms + new.start_ms - old.start_ms,
            end_ms=word.end_ms + (new.end_ms - old.end_ms if old.end_ms < length_ms else 0),
        )
        for word, old, new in zip(words, rough, exact, strict=True)
    ]
