"""Keeping Parakeet to a language's alphabet. It can't be told the language, and slips into Cyrillic on short sounds."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from wordcue.backends.parakeet.decoding import Tokens
from wordcue.backends.parakeet.text_language import LATIN, alphabet_for, alphabet_of, read_language
from wordcue.core.model import Word

FEWEST_MEANT_WORDS, LEAST_MEANT_CONFIDENCE = 3, 0.8  # fewer or weaker words in another alphabet are a slip


def barred_tokens(pieces: Sequence[str], language: str) -> Tokens:
    """All but those in the language's own letters, or in the Latin ones that every language has for names."""
    return _barred_tokens(tuple(pieces), alphabet_for(language))


def slipped_from(words: Sequence[Word]) -> str | None:
    """The language of `words`, if some have slipped out of its alphabet."""
    if all(alphabet_of(word.text) == LATIN for word in words):
        return None
    reading = read_language(words)
    language = reading.language or ("en" if reading.allows("en") else None)  # as good as any for Latin letters
    strays = [word for word in words if language and alphabet_of(word.text) not in (LATIN, alphabet_for(language))]
    if not strays:
        return None
    is_meant = len(strays) >= FEWEST_MEANT_WORDS and np.mean([w.confidence for w in strays]) >= LEAST_MEANT_CONFIDENCE
    return None if is_meant else language


@lru_cache(maxsize=3)
def _barred_tokens(pieces: tuple[str, ...], alphabet: str) -> Tokens:
    return np.flatnonzero([alphabet_of(piece) not in (LATIN, alphabet) for piece in pieces])
