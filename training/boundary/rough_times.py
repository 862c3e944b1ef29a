"""The ways in which the times given to a head are wrong."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from training.boundary.augmenting import Random
from training.boundary.clips import Clip, Example
from wordcue.core.model import Word
from wordcue.timing.boundary_inputs import FRAME_MS
from wordcue.timing.order import in_order

PAUSE_MS = 100


def spans_ms(words: Sequence[Word]) -> np.ndarray:
    return np.array([(word.start_ms, word.end_ms) for word in words], float)


def with_borrowed_errors(clips: Sequence[Clip], heard: Sequence[Clip], random: Random) -> list[Clip]:
    """Rough times for clips that were never recognised: the recogniser's errors at like junctions in `heard`."""
    errors: dict[bool, list[np.ndarray]] = {False: [], True: []}
    for clip in heard:
        at_junctions = (spans_ms(clip.rough) - spans_ms(clip.words)).ravel()[1:-1].reshape(-1, 2)
        for pause, error in zip(_pauses(clip)[1:-1], at_junctions, strict=True):
            errors[pause].append(error)

    def roughened(clip: Clip) -> Clip:
        drawn = np.concatenate([errors[pause][random.integers(len(errors[pause]))] for pause in _pauses(clip)])
        return replace(clip, rough=_timed(clip.words, spans_ms(clip.words) + drawn[1:-1].reshape(-1, 2)))

    return [roughened(clip) for clip in clips]


def as_recognised(clip: Example, random: Random) -> list[Word]:
    """The recogniser's times, shaken a little, and now and then guessed for a script's words that it didn't hear."""
    spans = spans_ms(clip.rough) + random.normal(0, 12)
    if random.random() < 0.25:
        first = random.integers(len(spans))
        run = slice(first, first + random.integers(2, 6))
        letters = np.cumsum([0, *(len(word.text) for word in clip.words[run])])
        edges = np.interp(letters, [0, letters[-1]], [spans[run][0, 0], spans[run][-1, 1]])
        spans[run] = np.column_stack([edges[:-1], edges[1:]])
    return _ordered(clip, spans)


def from_anywhere(clip: Example, random: Random) -> list[Word]:
    """Times such as any backend might give: by attention, by CTC, or from a stream of starts."""
    kind = random.random()
    if kind < 0.3:
        return as_recognised(clip, random)
    spans = spans_ms(clip.words)
    spans += random.normal(0, 50) + random.uniform(20, 70) * random.standard_t(4, spans.shape)
    if kind < 0.6:  # each word swallows the pause before it
        spans[1:, 0] = spans[:-1, 1]
        spans[0, 0] -= random.uniform(0, 400)
    elif kind < 0.8:  # or the one after it
        spans[:-1, 1] = spans[1:, 0]
        spans[-1, 1] += random.uniform(0, 400)
    else:
        spans += (30, -60)
    return _ordered(clip, spans)


def _pauses(clip: Clip) -> list[bool]:
    spans = spans_ms(clip.words)
    return [True, *(spans[1:, 0] - spans[:-1, 1] > PAUSE_MS).tolist(), True]


def _timed(words: Sequence[Word], spans: np.ndarray) -> tuple[Word, ...]:
    return tuple(
        Word(word.text, round(start), round(end)) for word, (start, end) in zip(words, spans.tolist(), strict=True)
    )


def _ordered(clip: Example, spans: np.ndarray) -> list[Word]:
    return in_order(_timed(clip.words, spans), len(clip.mel) * FRAME_MS)
