"""Made-up transcripts for the tests of matching."""

import random

from wordcue.core.model import Transcript, Word
from wordcue.text.words import split_words

WORD_MS, SPACE_MS, SENTENCE_PAUSE_MS = 280, 20, 600


def said(text, language="en"):
    """`text` at a steady pace, with a pause after each sentence."""
    words, now_ms = [], 1000
    for word in split_words(text, language):
        words.append(Word(word.text, now_ms, now_ms + WORD_MS, 0.5, word.joined))
        now_ms += WORD_MS + (SENTENCE_PAUSE_MS if word.text[-1] in ".?!。" else SPACE_MS)
    return Transcript(tuple(words), language, now_ms + 1000)


def sentences(count, seed):
    """Nonsense with the word frequencies of prose, so that short words keep coming back."""
    fixed, rng = random.Random(0), random.Random(seed)
    vocabulary = [
        "".join(fixed.choices("etaoinshrdlucmfw", k=min(2 + rank // 12, 4 + rank % 6))) for rank in range(3000)
    ]
    weights = [1 / rank for rank in range(1, len(vocabulary) + 1)]
    return [" ".join(rng.choices(vocabulary, weights, k=rng.randint(6, 18))).capitalize() + "." for _ in range(count)]


def times(words):
    return [(word.start_ms, word.end_ms) for word in words]


def is_in_order(words):
    edges = [edge for span in times(words) for edge in span]
    return edges == sorted(edges) and all(start < end for start, end in times(words)) and min(edges, default=0) >= 0
