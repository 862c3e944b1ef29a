"""Words as they are compared: no case, accents or punctuation, numbers spelt out, unspaced scripts letter by letter."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from anyascii import anyascii

from wordcue.core.model import Word
from wordcue.text.scripts import UNSPACED
from wordcue.text.sentences import closer, ends_sentence, has_one_dot, peel
from wordcue.text.word_classes import word_list

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

# How likely it is that a passage is left out or added at a place.
INSIDE_WORD, BETWEEN_WORDS, CLAUSE_END, SENTENCE_END = -1.0, 0.0, 0.5, 1.0
PAUSE_MS = 400

_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u3099\u309a\u00ad'’ʼ]")
_KATAKANA_AS_HIRAGANA = {code: code - 0x60 for code in range(0x30A1, 0x30F7)}
_SYMBOLS = "$€£¥₹%&+=@°"
_NUMBER = r"\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d+"
_PART = re.compile(rf"([$€£¥₹]?)({_NUMBER})|([{_SYMBOLS}])|([^\d{_SYMBOLS}]+)")
_UNIT = re.compile(rf"[{UNSPACED}]|[^ {UNSPACED}]+")
_LONGEST_WORD = 200  # characters that count
_YEARS = range(1100, 2100)
_LONGEST_NUMBER = 12  # digits; a longer one is read out digit by digit


class Unit(NamedTuple):
    """What alignment pairs: a word, a part of one, or a character of an unspaced script."""

    key: str
    word: int  # the index of the word that it is part of
    loose: bool  # from a number or a symbol, which can be said in many ways
    seam: float  # before it


def to_units(words: Sequence[Word], language: str | None) -> list[Unit]:
    units = []
    for index, word in enumerate(words):
        seam = seam_before(words, index, language)
        for key, loose in _keys(word.text, language):
            units.append(Unit(key, index, loose, seam))
            seam = INSIDE_WORD
    return units


def seam_before(words: Sequence[Word], index: int, language: str | None = None) -> float:
    if not 0 < index < len(words):
        return SENTENCE_END
    before, word = words[index - 1], words[index]
    mark = closer(peel(before.text)[2])
    stops = ends_sentence(before.text, word.text, word_list(before.language or language))
    if (mark == "." and before.ends_cue) or ((stops or before.ends_cue) and not word.text[:1].islower()):
        return SENTENCE_END
    pauses = mark == "," or (mark == "." and (stops or not has_one_dot(before.text)))  # but not after "Dr."
    if pauses or before.ends_cue or word.start_ms - before.end_ms >= PAUSE_MS:
        return CLAUSE_END
    return BETWEEN_WORDS


def fold(text: str) -> str:
    """Only the letters and digits of `text`, in their plainest form."""
    return _letters(_plain(text)).replace(" ", "")


def as_said(text: str, language: str | None) -> str:
    """With its numbers spelt out."""
    return re.sub(_NUMBER, lambda digits: f" {_spell(digits[0], language)} ", text[:_LONGEST_WORD])


@lru_cache(maxsize=1 << 16)
def _keys(text: str, language: str | None) -> tuple[tuple[str, bool], ...]:
    keys = []
    for currency, digits, symbol, rest in _PART.findall(_plain(text[:_LONGEST_WORD])):
        if digits:
            keys += [(key, True) for key in _split(_plain(_spell(digits, language)))]
        if currency or symbol:  # "$5" is said "five dollars"
            keys.append((currency or symbol, True))
        keys += [(key, False) for key in _split(rest.replace(".", ""))]
    return tuple(keys)


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKD", text).casefold()
    return _OPTIONAL_MARKS.sub("", text).translate(_KATAKANA_AS_HIRAGANA)


def _letters(text: str) -> str:
    # Not \w, which leaves out the vowel signs of Indic scripts.
    return "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in text)


def _split(text: str) -> Iterator[str]:
    for unit in _UNIT.findall(_letters(text)):
        if "\u3400" <= unit <= "\u9fff":
            # By its reading: a recogniser confuses homophones, and mixes simplified and traditional forms.
            yield anyascii(unit).lower() or unit
        elif unicodedata.category(unit[0])[0] != "M":
            yield unit


def _spell(written: str, language: str | None) -> str:
    from unicode_rbnf import FormatPurpose

    speller = _speller(language)
    digits = re.sub(r"\D", "", written)
    if len(digits) > _LONGEST_NUMBER or int(digits[0]) == 0:
        return " ".join(speller.format_number(int(digit)).text for digit in digits)
    if digits == written and int(digits) in _YEARS:
        with suppress(ValueError):  # the language has no rules for years
            return speller.format_number(int(digits), FormatPurpose.YEAR).text
    return speller.format_number(int(digits)).text


@lru_cache
def _speller(language: str | None) -> "RbnfEngine":
    from unicode_rbnf import RbnfEngine

    # Any other language still gets about as many units as are said, and those match loosely.
    return RbnfEngine.for_language(language if language and language in RbnfEngine.get_supported_languages() else "en")
