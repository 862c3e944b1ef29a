"""A word while it is being rewritten, with its punctuation held apart."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

from wordcue.core.model import Word
from wordcue.text.sentences import closer, peel
from wordcue.text.word_classes import lookup_form

FLOW_MS = 200  # a longer silence between two words is a pause
_PERCENT = re.compile(r"\s?%")


@dataclass(slots=True)
class Written:
    word: Word
    lead: str
    core: str
    trail: str
    key: str  # `core` as the lists have it; empty for a word that no rule may change

    @property
    def text(self) -> str:
        return self.lead + self.core + self.trail

    @property
    def stops(self) -> bool:
        return bool(self.trail) and closer(self.trail) == "."

    def capitalise(self) -> None:
        if self.core.islower():  # not "iPhone"
            self.core = self.core[0].upper() + self.core[1:]


class Usage:
    """How the transcript as a whole writes its words."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._words = words

    @cached_property
    def spellings(self) -> frozenset[str]:
        """Every whole word, in the case that it has."""
        parts = map(_parts, {word.text for word in self._words})
        return frozenset(core for _, core, trail, _ in parts if not trail.startswith("-"))

    @cached_property
    def names(self) -> frozenset[str]:
        """The words that have a capital in the flow of a sentence."""
        return frozenset(
            _parts(word.text)[1]
            for before, word in pairwise(self._words)
            if word.text[:1].isupper() and before.text[-1:].isalpha() and word.start_ms - before.end_ms < FLOW_MS
        )


def take_apart(words: Iterable[Word]) -> list[Written]:
    return [Written(word, *_parts(word.text)) for word in words]


def as_words(turn: Iterable[Written]) -> list[Word]:
    return [
        each.word
        if (text := each.lead + each.core + each.trail) == each.word.text
        else replace(each.word, text=text, runs=())
        for each in turn
    ]


def merged(span: Sequence[Written], core: str) -> Written:
    """One word in place of several, with the time of them all and the confidence of the least sure."""
    first, last = span[0], span[-1]
    word = first.word
    if len(span) > 1:
        end_ms, confidence = max(each.word.end_ms for each in span), min(each.word.confidence for each in span)
        word = replace(word, end_ms=end_ms, confidence=confidence, ends_cue=last.word.ends_cue)
    return Written(word, first.lead, core, last.trail, "")


def gap_ms(before: Written, after: Written) -> int:
    return after.word.start_ms - before.word.end_ms


def opens_sentence(turn: Sequence[Written], index: int) -> bool:
    return index == 0 or turn[index - 1].stops


@lru_cache(maxsize=1 << 15)
def _parts(text: str) -> tuple[str, str, str, str]:
    lead, core, trail = peel(text)
    if core[:1].isdigit() and lead[-1:] in ("$", "€", "£"):
        lead, core = lead[:-1], lead[-1] + core
    if core[-1:].isdigit() and (sign := _PERCENT.match(trail)):
        core, trail = core + sign[0], trail[sign.end() :]
    return lead, core, trail, lookup_form(core)
