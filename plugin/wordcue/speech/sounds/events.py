"""Where a sound stands out between the words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wordcue.core.model import Word
from wordcue.inference.audio import Audio, Floats
from wordcue.inference.detector import rate_frames
from wordcue.inference.vad import FRAME_MS, FRAME_SAMPLES
from wordcue.media.level import even_out
from wordcue.speech.singing import Span, near_words, runs

WORD_MARGIN_FRAMES = 160 // FRAME_MS
SHORTEST_GAP_FRAMES = 480 // FRAME_MS  # between the margins: a tag needs time to be read
AROUND_FRAMES = 8000 // FRAME_MS  # the speech on each side of a gap, whose pauses show the background
FLOOR_PERCENTILE, SPEECH_PERCENTILE = 10, 90
OVER_FLOOR_DB, UNDER_SPEECH_DB, FAINTEST_DB = 12, 22, -60
LULL_FRAMES = 1000 // FRAME_MS  # between two knocks, or two barks
SHORTEST_EVENT_FRAMES = 128 // FRAME_MS
INTERLUDE_FRAMES = 5000 // FRAME_MS  # music that plays alone for so long is no background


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


def events(contour: Contour, words: Sequence[Word]) -> Iterator[tuple[Span, bool]]:
    """Sounds not far below the speech, and whether each stands out from the background. Only music needn't."""
    level_db = contour.level_db
    is_spoken = near_words(words, len(level_db), WORD_MARGIN_FRAMES)
    for first, stop in runs(~is_spoken, 0):
        if stop - first < SHORTEST_GAP_FRAMES:
            continue
        around = np.r_[max(first - AROUND_FRAMES, 0) : first, stop : min(stop + AROUND_FRAMES, len(level_db))]
        speech_db, gap_db = level_db[around[is_spoken[around]]], level_db[first:stop]
        floor_db = np.percentile(speech_db if len(speech_db) else gap_db, FLOOR_PERCENTILE)
        loud_db = np.percentile(speech_db, SPEECH_PERCENTILE) if len(speech_db) else FAINTEST_DB
        is_clear = gap_db > max(loud_db - UNDER_SPEECH_DB, FAINTEST_DB)
        is_interlude = (contour.music[first:stop] > 0.5) & (stop - first >= INTERLUDE_FRAMES)
        stands_out = gap_db > floor_db + OVER_FLOOR_DB
        for start, end in runs(is_clear & (stands_out | is_interlude), LULL_FRAMES):
            if end - start >= SHORTEST_EVENT_FRAMES:
                yield (first + start, first + end), bool(stands_out[start:end].any())


def pieces(span: Span, longest_frames: int) -> list[Span]:
    first, stop = span
    return list(pairwise(np.linspace(first, stop, -((first - stop) // longest_frames) + 1).astype(int).tolist()))
