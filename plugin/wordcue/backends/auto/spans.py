"""Parts of a window: the phrases whose language is judged, and the runs of them that share one."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Audio, Floats

STEP_MS, PAUSE_STEPS = 20, 8
SHORTEST_PHRASE_MS, LONGEST_PHRASE_MS = 900, 3600


class Span(NamedTuple):
    start_ms: int
    end_ms: int

    @property
    def length_ms(self) -> int:
        return self.end_ms - self.start_ms

    def holds(self, word: Word) -> bool:
        return self.start_ms <= word.middle_ms < self.end_ms

    def overlap_ms(self, start_ms: int, end_ms: int) -> int:
        return max(min(self.end_ms, end_ms) - max(self.start_ms, start_ms), 0)

    def cut(self, audio: Audio) -> Audio:
        return audio[self.start_ms * SAMPLES_PER_MS : self.end_ms * SAMPLES_PER_MS]


def phrases_of(audio: Audio) -> list[Span]:
    """All of the audio, cut at its quietest places until no part is long. Languages change at pauses."""
    step = STEP_MS * SAMPLES_PER_MS
    loudness = np.log(np.square(audio[: len(audio) // step * step]).reshape(-1, step).mean(axis=1) + 1e-7)
    return list(_split(Span(0, len(audio) // SAMPLES_PER_MS), loudness))


def _split(span: Span, loudness: Floats) -> Iterator[Span]:
    if span.length_ms <= LONGEST_PHRASE_MS:
        yield span
        return
    first, stop = (span.start_ms + SHORTEST_PHRASE_MS) // STEP_MS, (span.end_ms - SHORTEST_PHRASE_MS) // STEP_MS
    quietest = int(np.convolve(loudness[first:stop], np.ones(PAUSE_STEPS), "valid").argmin())
    cut_ms = (first + quietest + PAUSE_STEPS // 2) * STEP_MS
    yield from _split(Span(span.start_ms, cut_ms), loudness)
    yield from _split(Span(cut_ms, span.end_ms), loudness)
