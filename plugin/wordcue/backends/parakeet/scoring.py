"""Parakeet's frames as a score for each token of a known text.

The joint network is given one prediction for all frames: the mean over the text. That scores the sound alone. The true
prediction for each place in the text costs a whole lattice, and does worse on singing, since one miss misleads it.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import islice, pairwise

import numpy as np
from anyascii import anyascii

from wordcue.backends.parakeet.decoding import SPACE, Decoder
from wordcue.core.model import Word
from wordcue.inference.audio import Floats
from wordcue.timing.forced import is_vocable
from wordcue.timing.lattice import Integers

SAMPLE_TOKENS = 400  # of the text, for the mean prediction
SOFTNESS = 0.5  # it is too sure that singing holds no token
# These stand for a kind of token: its pattern, and the share of their probability that counts.
ANY_TOKEN, VOWEL_BEGINS, VOWEL_GOES_ON = -1, -2, -3
KINDS = {ANY_TOKEN: (".*", 0.01), VOWEL_BEGINS: ("_[hmw]?[aeiou]+h?", 0.3), VOWEL_GOES_ON: ("[aeiouh]+", 0.3)}
VOCABLE = (VOWEL_BEGINS, VOWEL_GOES_ON)  # a sung "ah" is as often written "oh" or "ma"


class JointLayer:
    """The joint's last layer as a matrix, for many frames at once. Read off by unit inputs, whatever runs it."""

    def __init__(self, decoder: Decoder) -> None:
        nothing = np.zeros_like(decoder.predict(decoder.config.blank, None)[0])
        tokens = slice(decoder.config.blank + 1)
        self.bias = decoder.join(nothing.ravel(), nothing)[tokens]
        units = np.eye(nothing.size, dtype=np.float32)
        self.weight = np.stack([decoder.join(unit, nothing)[tokens] - self.bias for unit in units])


class TokenScorer:
    source, hears_singing = "parakeet", True

    def __init__(self, decoder: Decoder, joint: Callable[[], JointLayer], words: Sequence[Word]) -> None:
        self._decoder, self._joint, self._words = decoder, joint, words
        pieces = decoder.config.pieces
        self._ids = {piece: token for token, piece in enumerate(pieces)}
        self._silent = [decoder.config.blank, *(self._ids[mark] for mark in ".,?!" if mark in self._ids)]
        self._sounds = [anyascii(piece.replace(SPACE, "_")).lower() for piece in pieces]
        self._alike = defaultdict(list)  # but for case and accents
        for token, sound in enumerate(self._sounds):
            self._alike[sound].append(token)
        self._merge = lru_cache(maxsize=None)(self._merged)

    @cached_property
    def _prediction(self) -> Floats:
        decoder = self._decoder
        sample = (token for word in self._words for token in self.spell(word.text) if token not in KINDS)
        predictions, state = [], None
        for token in (decoder.config.blank, *islice(sample, SAMPLE_TOKENS)):
            prediction, state = decoder.predict(token, state)
            predictions.append(prediction.ravel())
        return np.asarray(np.mean(predictions, axis=0))

    def spell(self, text: str) -> Sequence[int]:
        if is_vocable(text):
            return VOCABLE
        plain = unicodedata.normalize("NFC", text).lower().replace("’", "'")
        parts = "".join(char if char.isalpha() or char == "'" else " " for char in plain).split()
        return [token for part in parts for token in self._merge(part.strip("'"))] or [ANY_TOKEN]

    def score(self, frames: Floats, tokens: Integers) -> tuple[Floats, Floats]:
        logits = np.maximum(frames + self._prediction, 0) @ self._joint().weight + self._joint().bias
        silent = np.logaddexp.reduce(logits[:, self._silent], axis=1)
        logits[:, self._silent] = logits.min()
        peak = logits.max(axis=1)
        odds = np.exp(logits - peak[:, None])
        total = odds.sum(axis=1)
        spoken = 1 / (1 + np.exp(SOFTNESS * (silent - peak - np.log(total))))
        shares = [share * odds[:, alike].sum(axis=1) for alike, share in map(self._meant_by, tokens.tolist())]
        return np.column_stack(shares) * (spoken / total)[:, None], 1 - spoken

    def _meant_by(self, token: int) -> tuple[list[int], float]:
        if token not in KINDS:
            return self._alike[self._sounds[token]], 1.0
        pattern, share = KINDS[token]
        return [each for each, sound in enumerate(self._sounds) if re.fullmatch(pattern, sound)], share

    def _merged(self, word: str) -> list[int]:
        """Byte-pair encoding. The vocabulary lists its pieces in the order of their merges."""
        ids = self._ids
        letters = [char for each in word for char in (each if each in ids else anyascii(each).lower()) if char in ids]
        pieces = [SPACE, *letters] if letters else []
        while merges := [(ids[a + b], place) for place, (a, b) in enumerate(pairwise(pieces)) if a + b in ids]:
            _, place = min(merges)
            pieces[place : place + 2] = [pieces[place] + pieces[place + 1]]
        return [ids[piece] for piece in pieces]
