"""Timing a translation. Its words are not the spoken ones, so only each phrase has a true start and end."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from wordcue.backends.whisper.config import FRAME_MS
from wordcue.backends.whisper.decoding import Hypothesis
from wordcue.backends.whisper.tokens import Vocabulary
from wordcue.core.model import Word
from wordcue.text.words import split_words
from wordcue.timing.spreading import spread


def time_by_phrase(hypothesis: Hypothesis, vocabulary: Vocabulary, duration_ms: int) -> list[Word]:
    """Each phrase's words, spread over it by their lengths."""
    timed = []
    for start_ms, end_ms, tokens in _phrases(hypothesis, vocabulary.first_time, duration_ms):
        words = split_words(vocabulary.decode(hypothesis.tokens[tokens]))
        confidence = float(np.exp(np.mean(hypothesis.log_probs[tokens])))
        timed += [replace(word, confidence=confidence) for word in spread(words, start_ms, end_ms)]
    return timed


def _phrases(hypothesis: Hypothesis, first_time: int, duration_ms: int) -> Iterator[tuple[int, int, slice]]:
    marks = [
        (index, (token - first_time) * FRAME_MS) for index, token in enumerate(hypothesis.tokens) if token >= first_time
    ]
    if hypothesis.finished or len(marks) == 1:  # otherwise the open phrase is heard again, whole
        marks.append((len(hypothesis.tokens), duration_ms))
    for (opening, start_ms), (closing, end_ms) in pairwise(marks):
        if closing > opening + 1:
            yield start_ms, min(end_ms, duration_ms), slice(opening + 1, closing)
