"""Names with numbers in them, such as COVID-19, and glossary terms that the other rules must leave alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from wordcue.text.style.conventions import Conventions
from wordcue.text.style.figures import Reader, reader_for
from wordcue.text.style.phrase import LONGEST_PAUSE_MS
from wordcue.text.style.written import Usage, Written, gap_ms, merged

WELL_KNOWN = "COVID-19 SARS-CoV-2 H1N1 H5N1 CO2 H2O MP3 MP4 2D 3D 4K 3G 4G 5G Q1 Q2 Q3 Q4 G7 G20 B2B B2C 401(k) Y2K"
LONGEST_NAME = 8  # words
LONGEST_NUMBER = 5  # words
_NOT_SAID = re.compile(r"(?<![0-9])\.|\.(?![0-9])|[^\w.]")
_CODE_NAME = re.compile(r"[A-Z]{2,}-?[0-9]+")
_MARKS = "\"'“”.,!?"


def _key(text: str) -> str:
    return _NOT_SAID.sub("", text.lower())


class Names:
    def __init__(self, glossary: Sequence[str], usage: Usage) -> None:
        self._glossary, self._usage = glossary, usage
        self._starters: dict[str, dict[str, bool]] = {}  # by language: whether a name may start with each word so far

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """By their letters and digits. The transcript's own count too: "MS thirteen" is its "MS-13"."""
        own = sorted(filter(_CODE_NAME.fullmatch, self._usage.spellings))
        listed = [term for term in self._glossary if re.search("[0-9]", term) and re.search(r"[^\W\d]", term)]
        return {_key(name): name for name in (*own, *WELL_KNOWN.split(), *listed)}

    @cached_property
    def _prefixes(self) -> frozenset[str]:
        return frozenset(key[:length] for key in self._spellings for length in range(1, len(key) + 1))

    @cached_property
    def _terms(self) -> dict[str, list[list[str]]]:
        terms: dict[str, list[list[str]]] = {}
        for words in ([word.strip(_MARKS) for word in term.split()] for term in self._glossary if term.strip()):
            terms.setdefault(words[0], []).append(words)
        return terms

    def protect(self, turn: Sequence[Written]) -> None:
        """Keeps "Twenty One Pilots" from the figures, and "The The" from the clean read."""
        for index, word in enumerate(turn if self._glossary else ()):
            for term in self._terms.get(word.core, ()):
                span = turn[index : index + len(term)]
                if [each.core for each in span] == term and not any(map(str.isdigit, "".join(term))):
                    for each in span:
                        each.key = ""

    def respell(self, turn: list[Written], rules: Conventions) -> list[Written]:
        reader = reader_for(rules.language)
        starters = self._starters.setdefault(rules.language, {})
        starters |= {key: self._may_start(key, reader) for key in {each.key for each in turn}.difference(starters)}
        result: list[Written] = []
        done = 0
        for index in [index for index, each in enumerate(turn) if starters[each.key]]:
            if index >= done and (found := self._longest_at(turn, index, reader)):
                stop, name, owner = found
                result += [*turn[done:index], merged(turn[index:stop], name + owner)]
                if name[-1] == result[-1].trail[:1] == ")":
                    result[-1].trail = result[-1].trail[1:]
                done = stop
        return result + turn[done:]

    def _may_start(self, key: str, reader: Reader | None) -> bool:
        first = key.removesuffix("'s").partition("-")[0]
        is_spelt = (first if first.isalnum() else _key(first)) in self._prefixes
        return key != "a" and bool(first) and (is_spelt or bool(reader and reader.is_number(key)))

    def _longest_at(self, turn: Sequence[Written], start: int, reader: Reader | None) -> tuple[int, str, str] | None:
        said: list[str] = []
        ends: dict[int, int] = {}  # from a count of `said` to the place after its word
        for place, word in enumerate(turn[start : start + LONGEST_NAME], start):
            if not word.key or (place > start and (word.lead or gap_ms(turn[place - 1], word) > LONGEST_PAUSE_MS)):
                break
            said += filter(None, word.key.removesuffix("'s").split("-"))
            ends[len(said)] = place + 1
            if word.trail:
                break
        for size, key in sorted(self._readings(said, 0, "", reader), reverse=True):
            if size in ends and not (reader and _goes_on(said, size, reader)):
                last = turn[ends[size] - 1]
                return ends[size], self._spellings[key], last.core[-2:] if last.key.endswith("'s") else ""
        return None

    def _readings(self, said: Sequence[str], start: int, key: str, reader: Reader | None) -> Iterator[tuple[int, str]]:
        if key in self._spellings:
            yield start, key
        for stop, piece in _pieces(said, start, reader):
            if piece and key + piece in self._prefixes:
                yield from self._readings(said, stop, key + piece, reader)


def _pieces(said: Sequence[str], start: int, reader: Reader | None) -> Iterable[tuple[int, str | None]]:
    if start == len(said):
        return
    yield start + 1, _key(said[start])
    for stop in range(start + 1, min(start + LONGEST_NUMBER, len(said)) + 1):
        if not reader or not (reader.is_number(said[stop - 1]) or said[stop - 1] == "and"):
            return
        yield stop, reader.digits(said[start:stop])


def _goes_on(said: Sequence[str], size: int, reader: Reader) -> bool:
    """Whether the name's number is only the start of one: "G twenty five", "GPT four point five"."""
    last = reader.digits(said[size - 1 : size]) or ""
    longer = [reader.digits(said[size - 1 : stop]) or "" for stop in (size + 1, size + 2) if stop <= len(said)]
    is_compound = len(last) == 2 and last.endswith("0") and bool(longer) and len(longer[0]) == 2
    return bool(last) and (is_compound or any("." in digits for digits in longer) or "hundred" in said[size : size + 1])
