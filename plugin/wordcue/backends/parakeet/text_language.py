"""Parakeet reports no language, so it is read from the text: its letters and its commonest words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from wordcue.core.model import Word

_LINES = files(__package__).joinpath("common_words.txt").read_text("utf-8").splitlines()
_ROWS = [line.split() for line in _LINES if not line.startswith("#")]
COMMON_WORDS = {code: frozenset(words) for code, _, *words in _ROWS}
TELLING_LETTERS = {code: frozenset(letters) for code, letters, *_ in _ROWS}
_ALL_TELLING = frozenset[str]().union(*TELLING_LETTERS.values())
LANGUAGES = frozenset(COMMON_WORDS)
LATIN = "LATIN"

CLEAR_LEAD, CLEAR_SHARE = 2, 0.12  # in hits: more than any other language has, and as a share of all words
ODDS_PER_WORD = 8.0


@dataclass(frozen=True, slots=True)
class TextEvidence:
    hits: Mapping[str, int]  # telling words, for each language of the text's alphabet, most first
    word_count: int

    @property
    def language(self) -> str | None:
        return next((language for language, count in self.hits.items() if count or len(self.hits) == 1), None)

    @property
    def is_clear(self) -> bool:
        best, second, *_ = *self.hits.values(), 0, 0
        return best - second >= CLEAR_LEAD and best >= CLEAR_SHARE * self.word_count

    def allows(self, language: str) -> bool:
        return language in self.hits

    def weighed_with(self, probabilities: Mapping[str, float]) -> str | None:
        """The likeliest language, given also how the speech sounds."""
        return max(
            self.hits, key=lambda code: probabilities.get(code, 0) * ODDS_PER_WORD ** self.hits[code], default=None
        )


def read_language(words: Sequence[Word]) -> TextEvidence:
    texts = re.findall(r"[^\W\d]+(?:'[^\W\d]+)?", " ".join(word.text for word in words).lower())
    alphabets = [alphabet for alphabet, _ in Counter(map(alphabet_of, texts)).most_common(1)]
    telling = [letters for text in texts if (letters := _ALL_TELLING.intersection(text))]
    hits = {
        language: sum(text in common for text in texts) + sum(each <= TELLING_LETTERS[language] for each in telling)
        for language, common in COMMON_WORDS.items()
        if alphabet_for(language) in alphabets
    }
    # A tie goes to English, which most speech is in.
    return TextEvidence(dict(sorted(hits.items(), key=lambda item: (-item[1], item[0] != "en"))), len(texts))


@cache
def alphabet_for(language: str) -> str:
    return alphabet_of(max(COMMON_WORDS[language]))


def alphabet_of(text: str) -> str:
    """CYRILLIC or GREEK if `text` has one such letter, and otherwise LATIN."""
    names = (unicodedata.name(letter, "").partition(" ")[0] for letter in ("" if text.isascii() else text))
    return next((name for name in names if name in ("CYRILLIC", "GREEK")), LATIN)
