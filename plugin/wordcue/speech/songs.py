"""Hearing a window whose words are known. What counts is the encoder's frames, and not what is written from them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from wordcue.backends.protocol import Backend, Hints
from wordcue.core.model import Word
from wordcue.core.notices import Span
from wordcue.inference.audio import SAMPLES_PER_MS
from wordcue.speech.repair import Passage
from wordcue.speech.windows import Window
from wordcue.timing.order import in_order

WORDLESS_MS = 3000
PIECE_MS, CONTEXT_MS = 8000, 1600


def hear_song(backend: Backend, window: Window, hints: Hints) -> Passage:
    """An encoder that takes a window for music hides its words from every frame, so wordless stretches get a second
    try in short pieces. The voice detector isn't asked: it misses much singing."""
    audio = window.audio
    length_ms = len(audio) // SAMPLES_PER_MS
    heard = backend.recognise(audio, hints)
    words, evidence = list(heard.words), heard.evidence
    if evidence:
        frames, step_ms = evidence.frames.copy(), evidence.frame_ms
        for start_ms, end_ms in _wordless(heard.words, length_ms):
            from_ms, to_ms = max(start_ms - CONTEXT_MS, 0) // step_ms * step_ms, min(end_ms + CONTEXT_MS, length_ms)
            if to_ms - from_ms == length_ms:
                continue
            again = backend.recognise(audio[from_ms * SAMPLES_PER_MS : to_ms * SAMPLES_PER_MS], hints)
            moved = [replace(w, start_ms=w.start_ms + from_ms, end_ms=w.end_ms + from_ms) for w in again.words]
            if again.evidence and (found := [word for word in moved if start_ms <= word.middle_ms < end_ms]):
                own = frames[start_ms // step_ms : end_ms // step_ms]
                better = again.evidence.frames[(start_ms - from_ms) // step_ms :][: len(own)]
                own[: len(better)] = better
                words += found
        evidence = replace(evidence, frames=frames).compact()
    words = window.place(in_order(sorted(words, key=lambda word: word.start_ms), length_ms))
    return Passage(tuple(words), (), heard.language, heard.backends, heard.notices, evidence=evidence)


def _wordless(words: Sequence[Word], length_ms: int) -> Iterator[Span]:
    for start_ms, end_ms in zip(
        [0, *(w.end_ms for w in words)], [*(w.start_ms for w in words), length_ms], strict=True
    ):
        if end_ms - start_ms >= WORDLESS_MS:
            count = -((start_ms - end_ms) // PIECE_MS)
            yield from pairwise(start_ms + (end_ms - start_ms) * number // count for number in range(count + 1))
