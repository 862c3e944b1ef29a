"""Figures: finding where one may start, and making one word of it. Each language has a reader of its own."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Protocol

from wordcue.text.style.conventions import Conventions, conventions
from wordcue.text.style.phrase import Figure, Phrase, phrase_at
from wordcue.text.style.written import Written, gap_ms, merged, opens_sentence

_OPENING_MARKS = '"“„«‘([¿¡'
_ALSO_WORDS = frozenset(["a", "oh", "point", "double"])  # so common that they are worth a quick look first
_TELEPHONE_GROUPS = [3, 3, 4]
_LONGEST_PAUSE_MS = 2000  # between the groups of a telephone number


class Reader(Protocol):
    def is_number(self, key: str) -> bool:
        """Whether a figure may start with this word."""

    def figure(self, phrase: Phrase) -> Figure | None:
        """How to write the number at the start of `phrase`."""

    def digits(self, said: Sequence[str]) -> str | None:
        """The number that all of these words make, for comparing with a name such as COVID-19."""


@cache
def reader_for(language: str) -> Reader | None:
    if language == "en":
        from wordcue.text.style.english import EnglishReader

        return EnglishReader()
    if (rules := conventions(language)).numbers:
        from wordcue.text.style.european import EuropeanReader

        return EuropeanReader(rules, rules.numbers)
    return None


def with_figures(turn: list[Written], rules: Conventions) -> list[Written]:
    reader = reader_for(rules.language)
    if reader is None:
        return turn
    starters = {key for key in {each.key for each in turn} if key and reader.is_number(key)}
    result: list[Written] = []
    done = 0
    for index in [index for index, each in enumerate(turn) if each.key in starters]:
        word = turn[index]
        is_name = word.core.istitle() and not word.lead and not opens_sentence(turn, index)  # "Ocean's Eleven"
        if index < done or is_name or word.lead.strip(_OPENING_MARKS):
            continue
        if word.key in _ALSO_WORDS and not (index + 1 < len(turn) and reader.is_number(turn[index + 1].key)):
            continue
        phrase = phrase_at(turn, index, reader.is_number, split_hyphens=rules.language == "en")
        if figure := reader.figure(phrase):
            result += turn[done:index]
            done = _put(figure, phrase, turn, index, result)
    result += turn[done:]
    return _with_telephone_numbers(result) if rules.language == "en" else result


def _put(figure: Figure, phrase: Phrase, turn: Sequence[Written], index: int, result: list[Written]) -> int:
    """Appends the figure to `result`, and returns the place after its words."""
    stop, rest = phrase.end_of(figure.size)
    if figure.text is None:
        result += turn[index:stop]
        return stop
    word = merged(turn[index:stop], figure.text + rest)
    if word.core.endswith("."):  # "a.m."
        word.core, word.trail = word.core[:-1], word.trail if word.trail.startswith(".") else f".{word.trail}"
    if word.core[0] in "$€£" and word.trail in ("'", "’") and turn[stop - 1].key.endswith("s"):  # "ten dollars' worth"
        word.trail = ""
    word.trail = word.trail or figure.trail
    if word.core[0].isalpha() and opens_sentence(turn, index) and not turn[index].core.islower():
        word.capitalise()
    if figure.month:
        result[-1].capitalise()
    if index and result[-1].text.isdigit() and not word.core[0].isalpha() and turn[index].core[0].isalpha():
        result[-1].trail = ","  # "20 30" would read as one number
    result.append(word)
    return stop


def _with_telephone_numbers(turn: list[Written]) -> list[Written]:
    """Joins a North American number that was said in groups."""
    size = len(_TELEPHONE_GROUPS)
    result: list[Written] = []
    done = 0
    for stop in [place for place, each in enumerate(turn, 1) if each.core.isdigit() and place >= size]:
        groups = turn[stop - size : stop]
        if [len(each.core) for each in groups if each.core.isdigit()] == _TELEPHONE_GROUPS:
            is_list = all(each.core.endswith("0") for each in groups)  # "100, 200, 1000"
            flows = all(a.trail in ("", ",") and gap_ms(a, b) < _LONGEST_PAUSE_MS for a, b in pairwise(groups))
            if flows and not is_list:
                result += [*turn[done : stop - size], merged(groups, "-".join(each.core for each in groups))]
                done = stop
    return result + turn[done:]
