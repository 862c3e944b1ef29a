"""Numbers, decimals and percentages in the languages that text2num reads."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from text_to_num import find_numbers

from wordcue.text.style.conventions import Conventions, Numbers
from wordcue.text.style.phrase import WIDEST_RANGE, Figure, Phrase

SHORTEST_GROUPED = 5  # digits; a number of four may be a year
_RANGE_WORDS = frozenset(["bis", "à", "a", "al", "tot", "oder", "ou", "o", "of"])
_ELIDED = re.compile(r"(?:|d[ae]l|al|nel|sul)l'")  # Italian's article, as in "l'ottanta per cento"
_ROUGH_PAIRS = frozenset(["1718", "1819", "1820", "1920", "2030", "2040"])
_BEFORE_YEAR = frozenset(["in", "bis", "tot", "seit", "sinds", "ab", "vanaf", "jahr", "jaar"])
_WRITTEN = re.compile(r"([0-9][0-9.,]*)(\s?%)?")


@dataclass(frozen=True, slots=True)
class _Said:
    """A word as text2num wants it."""

    key: str

    def text(self) -> str:
        return self.key

    def nt_separated(self, previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


class _Found(NamedTuple):
    digits: str  # with a decimal comma
    size: int


@lru_cache(maxsize=1 << 14)
def _first_number(said: tuple[str, ...], language: str) -> _Found | None:
    found = find_numbers([_Said(key) for key in said], language, 0)
    if not found or found[0].start or found[0].is_ordinal:
        return None
    return _Found(found[0].text.replace(".", ","), found[0].end)


@dataclass(frozen=True)
class EuropeanReader:
    rules: Conventions
    numbers: Numbers

    def is_number(self, key: str) -> bool:
        key = key[self._article_length(key) :]
        return key[:1].isdigit() or bool(key and self._read([key]))

    def digits(self, said: Sequence[str]) -> str | None:
        found = self._read(said)
        return found.digits.replace(",", ".") if found and found.size == len(said) else None

    def figure(self, phrase: Phrase) -> Figure | None:
        if length := self._article_length(phrase.at(0)):
            bare = self.figure(replace(phrase, said=[phrase.at(0)[length:], *phrase.said[1:]]))
            return bare._replace(text=phrase.written(0)[:length] + bare.text) if bare and bare.text else bare
        if written := _WRITTEN.fullmatch(phrase.at(0)):
            return self._from_digits(phrase, written[1], has_sign=bool(written[2]))
        found = self._read(phrase.said)
        if not found or phrase.at(0) in self.rules.scales:
            return None
        scale = ""
        scales = [place for place, key in enumerate(phrase.said[: found.size]) if key in self.rules.scales]
        if scales == [found.size - 1]:  # "2,5 Millionen", not 2500000
            found = self._read(phrase.said[: found.size - 1]) or found
        if phrase.at(found.size) in self.rules.scales:
            scale = f" {phrase.written(found.size)}"
        digits, size = self._with_multiplier(phrase, self._with_decimals(phrase, self._with_year(phrase, found)))
        if percent := self._percent_size(phrase, size):
            return Figure(self._grouped(digits) + self.numbers.percent_sign, size + percent)
        is_small = len(digits) == 1 and not self._is_day(phrase) and not self._opens_range(phrase)
        is_figurative = size == 1 and self._is_idiom(phrase)
        size += bool(scale)
        return Figure(None if is_small or is_figurative else self._grouped(digits) + scale, size)

    def _from_digits(self, phrase: Phrase, digits: str, *, has_sign: bool) -> Figure | None:
        percent = self._percent_size(phrase, 1)
        if has_sign or percent:
            return Figure(digits + self.numbers.percent_sign, 1 + percent)
        word = self.numbers.small[int(digits)] if len(digits) == 1 else ""
        among_figures = any(any(map(str.isdigit, side)) for side in (phrase.neighbours(1)[0], *phrase.said[1:3]))
        is_label = phrase.follows_name or len(phrase.at(1)) <= 2 or self._is_day(phrase)  # "Kapitel 3", "3 km"
        if word and not among_figures and not is_label:
            return Figure(word, 1)
        return Figure(f"{digits} {phrase.written(1)}", 2) if phrase.at(1) in self.rules.scales else None

    def _read(self, said: Sequence[str]) -> _Found | None:
        for spelling, known in self.numbers.aliases.items():
            said = [key.replace(spelling, known) for key in said]
        return _first_number(tuple(said), self.rules.language)

    def _with_year(self, phrase: Phrase, found: _Found) -> _Found:
        """Dutch and German say years in halves: "negentien vierentachtig". But "twintig dertig" is a guess."""
        if self.rules.language in ("nl", "de") and found.digits in ("17", "18", "19", "20"):
            rest = self._read(phrase.said[found.size :])
            if rest and len(rest.digits) == 2 and not self._percent_size(phrase, found.size + rest.size):
                digits = found.digits + rest.digits
                if digits not in _ROUGH_PAIRS or phrase.before().lower() in _BEFORE_YEAR:
                    return _Found(digits, found.size + rest.size)
        return found

    def _with_decimals(self, phrase: Phrase, found: _Found) -> _Found:
        """Spanish also says "tres con cinco por ciento"."""
        if self.rules.language == "es" and phrase.at(found.size) == "con":
            rest = self._read(phrase.said[found.size + 1 :])
            if rest and self._percent_size(phrase, size := found.size + 1 + rest.size):
                return _Found(f"{found.digits},{rest.digits}", size)
        return found

    def _with_multiplier(self, phrase: Phrase, found: _Found) -> _Found:
        """A range's start shares the hundreds or thousands of its end: "deux ou trois cents" starts at 200."""
        other = self._read(phrase.said[found.size + 1 :]) if phrase.at(found.size) in _RANGE_WORDS else None
        if other and other.digits.isdigit() and found.digits.isdigit() and found.digits != "1":
            for zeros in ("00", "000"):
                start = int(found.digits + zeros)
                if other.digits.endswith(zeros) and start < int(other.digits) <= WIDEST_RANGE * start:
                    return found._replace(digits=str(start))
        return found

    def _article_length(self, key: str) -> int:
        article = _ELIDED.match(key) if self.rules.language == "it" else None
        return article.end() if article else 0

    def _percent_size(self, phrase: Phrase, start: int) -> int:
        return next((n for n in (1, 2) if " ".join(phrase.said[start : start + n]) in self.numbers.percent), 0)

    def _opens_range(self, phrase: Phrase) -> bool:
        """As in "zwei bis drei Prozent"."""
        other = self._read(phrase.said[2:]) if phrase.at(1) in _RANGE_WORDS else None
        return bool(other and self._percent_size(phrase, 2 + other.size))

    def _is_day(self, phrase: Phrase) -> bool:
        month = phrase.at(2) if phrase.at(1) == "de" else phrase.at(1)
        return month in self.rules.months and phrase.at(0) not in ("un", "um", "ein", "een")

    def _is_idiom(self, phrase: Phrase) -> bool:
        return phrase.at(0) in self.rules.figurative and bool(
            self.rules.idioms & {phrase.before().lower(), phrase.at(1)}
        )

    def _grouped(self, digits: str) -> str:
        whole, comma, decimals = digits.partition(",")
        if len(whole) < SHORTEST_GROUPED or whole.startswith("0"):
            return digits
        return f"{int(whole):,}".replace(",", self.numbers.thousands_mark) + comma + decimals
