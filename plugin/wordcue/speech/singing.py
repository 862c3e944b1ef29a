"""Singing that got no words. Silero takes much of it for music, so it would be skipped unseen."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from wordcue.core.model import Word
from wordcue.core.notices import Notice, list_spans
from wordcue.inference.audio import Floats
from wordcue.inference.detector import rate_frames
from wordcue.inference.vad import FRAME_MS, VOICED

LOUD = 0.02  # the level of a frame, once evened out: well above the pauses of speech
LEAST_UNEXPLAINED = 0.2  # the share of a block that is loud yet no speech; with less, it isn't listened to again
STEADY = 1.2  # loud frames over soft ones: a test tone or a hum stays under it, and no song does
REACH_FRAMES = 1500 // FRAME_MS
SHORTEST_SONG_FRAMES = 3000 // FRAME_MS
NEAR_WORD_FRAMES = 1000 // FRAME_MS  # a sung word is held for longer than a backend says
SHORTEST_REPORTED_FRAMES = 2000 // FRAME_MS
MOST_LISTED = 8

Span = tuple[int, int]  # in frames


def sung_spans(voice: Floats, singing: Floats) -> list[Span]:
    """Where most of the voice nearby is singing."""
    is_voiced = voice > VOICED
    lean = np.pad((singing - voice / 2) * is_voiced, REACH_FRAMES)
    is_sung = np.convolve(lean, np.ones(2 * REACH_FRAMES + 1))[2 * REACH_FRAMES :][: len(voice)] > 0
    spans = runs(is_sung & is_voiced, 2 * REACH_FRAMES)
    return [(first, stop) for first, stop in spans if stop - first >= SHORTEST_SONG_FRAMES]


def runs(marks: NDArray[np.bool_], lull_frames: int) -> list[Span]:
    """Stretches of marked frames, with up to `lull_frames` unmarked ones in a row inside them."""
    marked = np.flatnonzero(marks)
    parts = np.split(marked, np.flatnonzero(np.diff(marked) > lull_frames + 1) + 1)
    return [(int(part[0]), int(part[-1]) + 1) for part in parts if len(part)]


def near_words(words: Sequence[Word], frame_count: int, margin_frames: int) -> NDArray[np.bool_]:
    is_near = np.zeros(frame_count, bool)
    for word in words:
        is_near[max(word.start_ms // FRAME_MS - margin_frames, 0) : word.end_ms // FRAME_MS + margin_frames] = True
    return is_near


class SingingWatch:
    """Listens to what the voice detector passes over. Plain speech costs it nothing."""

    def __init__(self) -> None:
        self._ratings = [np.zeros((2, 0), np.float32)]

    def watching(self, rated: Iterable[tuple[Floats, Floats]]) -> Iterator[tuple[Floats, Floats]]:
        for samples, voice in rated:
            levels = samples.std(axis=1)
            soft, loud = np.percentile(levels, [10, 90])
            if loud > STEADY * soft and np.mean((voice < VOICED) & (levels > LOUD)) >= LEAST_UNEXPLAINED:
                self._ratings += [np.stack([heard.voice, heard.music]) for heard in rate_frames([samples.ravel()])]
            else:
                self._ratings.append(np.zeros((2, len(voice)), np.float32))
            yield samples, voice

    def notices(self, words: Sequence[Word]) -> tuple[Notice, ...]:
        """Any voice over music counts, sung or not: a line too many costs less than a verse that nobody misses."""
        voice, music = np.hstack(self._ratings)
        is_missed = (voice > VOICED) & (music > VOICED) & ~near_words(words, len(voice), NEAR_WORD_FRAMES)
        missed = runs(is_missed, REACH_FRAMES)
        spans_ms = [(a * FRAME_MS, b * FRAME_MS) for a, b in missed if is_missed[a:b].sum() >= SHORTEST_REPORTED_FRAMES]
        if not spans_ms:
            return ()
        more = f" and {len(spans_ms) - MOST_LISTED} more places" if len(spans_ms) > MOST_LISTED else ""
        where = list_spans(spans_ms[:MOST_LISTED]) + more
        message = f"The music at {where} got no words. If someone sings there, give the lyrics with --lyrics."
        return (Notice(message, "singing", spans_ms),)
