"""Keeping Parakeet to a language's alphabet. It can't be told the language, and slips into Cyrillic on short sounds."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from wordcue.backends.parakeet.decoding import Decoder
from wordcue.backends.parakeet.text_language import LATIN, alphabet_for, alphabet_of, read_language
from wordcue.core.model import Word
from wordcue.inference.audio import Floats

FEWEST_MEANT_WORDS, LEAST_MEANT_CONFIDENCE = 3, 0.8  # fewer or weaker words in another alphabet are a slip


class InAlphabet:
    """A decoder that writes the language's own letters, and the Latin ones that every language has for names."""

    def __init__(self, decoder: Decoder, language: str) -> None:
        self.config, self.predict, self._join = decoder.config, decoder.predict, decoder.join
        self._barred = _barred_tokens(tuple(self.config.pieces), alphabet_for(language))

    def join(self, frame: Floats, prediction: Floats) -> Floats:
        logits = self._join(frame, prediction)
        logits[self._barred] = -np.inf
        return logits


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
def _barred_tokens(pieces: tuple[str, ...], alphabet: str) -> NDArray[np.intp]:
    return np.flatnonzero([alphabet_of(piece) not in (LATIN, alphabet) for piece in pieces])
