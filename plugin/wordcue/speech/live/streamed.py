"""Live words from a backend that hears one unbroken stream."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from wordcue.backends.protocol import Hints, Streamer
from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Audio
from wordcue.media.level import even_out
from wordcue.speech.live.hearing import Hearing
from wordcue.speech.repair import Passage
from wordcue.speech.speakers.head import embed
from wordcue.timing.boundaries import load_refiner

CONTEXT_MS = 8000  # heard by the boundary and speaker heads before the newest chunk; longer than any model's delay


def hear_stream(backend: Streamer, hints: Hints, chunks: Iterable[Audio]) -> Iterator[Hearing]:
    recent, heard_samples = np.zeros(0, np.float32), 0
    context: list[Word] = []

    def remembered() -> Iterator[Audio]:
        nonlocal recent, heard_samples
        for chunk in chunks:
            recent = np.concatenate([recent[-CONTEXT_MS * SAMPLES_PER_MS :], chunk])
            heard_samples += len(chunk)
            yield chunk

    for final, provisional in backend.stream(remembered(), hints):
        heard_ms, first_ms = heard_samples // SAMPLES_PER_MS, (heard_samples - len(recent)) // SAMPLES_PER_MS
        if not final:
            yield Hearing(heard_ms, (), tuple(provisional))
            continue
        taken_ms = context[-1].end_ms if context else 0
        context = [word for word in context if word.start_ms >= first_ms]
        audio = np.concatenate(list(even_out([recent])))
        exact = load_refiner().refine(audio, _moved([*context, *final, *provisional], -first_ms))
        words = _moved(exact, first_ms)
        new = words[len(context) : len(context) + len(final)]
        for index, word in enumerate(new):
            start_ms = max(word.start_ms, taken_ms)
            new[index] = replace(word, start_ms=start_ms, end_ms=(taken_ms := max(word.end_ms, start_ms + 1)))
        context += new
        passage = Passage(tuple(words), (), hints.language, (), (), embed(exact, audio, None))
        yield Hearing(heard_ms, tuple(new), tuple(words[len(context) :]), passage)


def _moved(words: Iterable[Word], by_ms: int) -> list[Word]:
    return [replace(w, start_ms=max(w.start_ms + by_ms, 0), end_ms=max(w.end_ms + by_ms, 0)) for w in words]
