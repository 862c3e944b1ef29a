"""Where something is sung, and where a sound stands out between the words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wordcue.core.model import Word
from wordcue.inference.audio import Audio, Floats
from wordcue.inference.detector import rate_frames
from wordcue.inference.vad import FRAME_MS, FRAME_SAMPLES, VOICED
from wordcue.media.level import even_out

WORD_MARGIN_FRAMES = 160 // FRAME_MS
SHORTEST_GAP_FRAMES = 480 // FRAME_MS  # between the margins: a tag needs time to be read
AROUND_FRAMES = 8000 // FRAME_MS  # the speech on each side of a gap, whose pauses show the background
FLOOR_PERCENTILE, SPEECH_PERCENTILE = 10, 90
OVER_FLOOR_DB, UNDER_SPEECH_DB, FAINTEST_DB = 12, 22, -60
LULL_FRAMES = 1000 // FRAME_MS  # between two knocks, or two barks
SHORTEST_EVENT_FRAMES = 128 // FRAME_MS
INTERLUDE_FRAMES = 5000 // FRAME_MS  # music that plays alone for so long is no background
SUNG_REACH_FRAMES = 1500 // FRAME_MS
SHORTEST_SONG_FRAMES = 3000 // FRAME_MS

Span = tuple[int, int]  # in frames


@dataclass(frozen=True, slots=True)
class Contour:
    """A value for each frame of the media."""

    level_db: Floats  # as recorded
    voice: Floats
    singing: Floats
    music: Floats


def contour_of(chunks: Iterable[Audio]) -> Contour:
    levels = [np.zeros(0, np.float32)]

    def measured() -> Iterator[Audio]:
        rest = np.zeros(0, np.float32)
        for chunk in chunks:
            rest = np.concatenate([rest, chunk])
            whole, rest = np.split(rest, [len(rest) - len(rest) % FRAME_SAMPLES])
            levels.append(whole.reshape(-1, FRAME_SAMPLES).var(axis=1))
            yield chunk

    ratings = np.hstack([np.zeros((3, 0), np.float32), *(rated[1:] for rated in rate_frames(even_out(measured())))])
    level_db = 10 * np.log10(np.concatenate(levels) + np.float32(1e-10))
    return Contour(level_db, *ratings[:, : len(level_db)])


def sung_spans(contour: Contour) -> list[Span]:
    """Where most of the voice nearby is singing."""
    is_voiced = contour.voice > VOICED
    lean = np.pad((contour.singing - contour.voice / 2) * is_voiced, SUNG_REACH_FRAMES)
    is_sung = np.convolve(lean, np.ones(2 * SUNG_REACH_FRAMES + 1))[2 * SUNG_REACH_FRAMES :][: len(is_voiced)] > 0
    spans = _runs(is_sung & is_voiced, 2 * SUNG_REACH_FRAMES)
    return [(first, stop) for first, stop in spans if stop - first >= SHORTEST_SONG_FRAMES]


def events(contour: Contour, words: Sequence[Word]) -> Iterator[Span]:
    """Sounds that are well above the background, and not far below the speech."""
    level_db = contour.level_db
    is_spoken = np.zeros(len(level_db), bool)
    for word in words:
        is_spoken[
            max(word.start_ms // FRAME_MS - WORD_MARGIN_FRAMES, 0) : word.end_ms // FRAME_MS + WORD_MARGIN_FRAMES
        ] = 1
    for first, stop in _runs(~is_spoken, 0):
        if stop - first < SHORTEST_GAP_FRAMES:
            continue
        around = np.r_[max(first - AROUND_FRAMES, 0) : first, stop : min(stop + AROUND_FRAMES, len(level_db))]
        speech_db, gap_db = level_db[around[is_spoken[around]]], level_db[first:stop]
        floor_db = np.percentile(speech_db if len(speech_db) else gap_db, FLOOR_PERCENTILE)
        loud_db = np.percentile(speech_db, SPEECH_PERCENTILE) if len(speech_db) else FAINTEST_DB
        is_clear = gap_db > max(loud_db - UNDER_SPEECH_DB, FAINTEST_DB)
        is_interlude = (contour.music[first:stop] > 0.5) & (stop - first >= INTERLUDE_FRAMES)
        for start, end in _runs(is_clear & ((gap_db > floor_db + OVER_FLOOR_DB) | is_interlude), LULL_FRAMES):
            if end - start >= SHORTEST_EVENT_FRAMES:
                yield first + start, first + end


def pieces(span: Span, longest_frames: int) -> list[Span]:
    first, stop = span
    return list(pairwise(np.linspace(first, stop, -((first - stop) // longest_frames) + 1).astype(int).tolist()))


def _runs(marks: NDArray[np.bool_], lull_frames: int) -> list[Span]:
    """Stretches of marked frames, with up to `lull_frames` unmarked ones in a row inside them."""
    marked = np.flatnonzero(marks)
    runs = np.split(marked, np.flatnonzero(np.diff(marked) > lull_frames + 1) + 1)
    return [(int(run[0]), int(run[-1]) + 1) for run in runs if len(run)]
