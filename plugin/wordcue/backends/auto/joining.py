"""Hearing parts of a window apart, and putting their words back together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wordcue.backends.auto.doubt import Stretch
from wordcue.backends.protocol import Backend, Heard, Hints
from wordcue.inference.audio import Audio
from wordcue.timing.order import in_order


def hear_stretches(backend: Backend, audio: Audio, stretches: Sequence[Stretch], hints: Hints) -> Heard:
    """In one pass over them all, end to end, since Whisper costs as much for a second as for thirty."""
    heard = backend.recognise(np.concatenate([stretch.cut(audio) for stretch in stretches]), hints)
    words, from_ms = [], 0
    for stretch in stretches:
        spliced, shift_ms = Stretch(from_ms, from_ms + stretch.length_ms), stretch.start_ms - from_ms
        words += [
            replace(
                word,
                start_ms=max(word.start_ms + shift_ms, stretch.start_ms),
                end_ms=min(word.end_ms + shift_ms, stretch.end_ms),
            )
            for word in filter(spliced.holds, heard.words)
        ]
        from_ms = spliced.end_ms
    return replace(heard, words=tuple(words))


def join(parts: Sequence[Heard], length_ms: int) -> Heard:
    spoken_ms: Counter[str | None] = Counter()
    for part in parts:
        spoken_ms[part.language] += sum(word.end_ms - word.start_ms for word in part.words)
    words = sorted((word for part in parts for word in part.words), key=lambda word: word.start_ms)
    return Heard(
        tuple(in_order(words, length_ms)),
        next((language for language, _ in spoken_ms.most_common() if language), None),
        tuple(sorted({name for part in parts if part.words for name in part.backends})),
        tuple(notice for part in parts for notice in part.notices),
    )
