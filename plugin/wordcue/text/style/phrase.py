"""The words around a number, as a reader of figures sees them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wordcue.text.style.written import Written, gap_ms, opens_sentence

LONGEST_PAUSE_MS = 1500  # inside a figure
LONGEST_PHRASE = 24  # words
LOOK_AHEAD = 4  # words after the last that is a number
LOOK_BACK = 12
WIDEST_RANGE = 3  # times its start: "one to ten thousand" may well start at 1
_HAS_PARTS = re.compile("[a-z]|[0-9]-[a-z]{3}")  # "twenty-five" and "5-star", but not "3-2" or "8-K"


class Figure(NamedTuple):
    text: str | None  # None: these words stay as they are
    size: int  # how many of the phrase's words it stands for
    trail: str = ""
    month: bool = False  # the word before is a month, and needs its capital


@dataclass(slots=True)
class Phrase:
    """From a number up to the next punctuation or long pause."""

    said: list[str]
    places: list[int]  # in `turn`, for each of `said`: the parts of "twenty-five" share one
    turn: Sequence[Written]

    def at(self, index: int) -> str:
        return self.said[index] if index < len(self.said) else ""

    def before(self, count: int = 1) -> str:
        """An earlier word, as it is written, or nothing if punctuation comes between."""
        start = self.places[0]
        earlier = self.turn[max(start - count, 0) : start]
        return earlier[0].core if len(earlier) == count and not any(each.trail for each in earlier) else ""

    @property
    def follows_name(self) -> bool:
        before = self.before()
        return before[1:] != before[1:].lower() or (
            before[:1].isupper() and not opens_sentence(self.turn, self.places[0] - 1)
        )

    def written(self, index: int) -> str:
        return self.turn[self.places[index]].core if index < len(self.said) else ""

    def pause_ms(self, index: int) -> int:
        """The silence before a word."""
        before, place = self.places[index - 1], self.places[index]
        return gap_ms(self.turn[before], self.turn[place]) if place != before else 0

    def nearby(self) -> set[str]:
        """The words shortly before the number and just after it, whatever the punctuation."""
        return {each.key for each in self.turn[max(self.places[0] - LOOK_BACK, 0) : self.places[-1] + 1]}

    def neighbours(self, size: int) -> tuple[str, str]:
        """The words on either side of the first `size`, across a comma too."""
        first, last = self.places[0], self.places[size - 1]
        before = self.turn[first - 1].core if not opens_sentence(self.turn, first) else ""
        return before, self.turn[last + 1].core if last + 1 < len(self.turn) and not self.turn[last].stops else ""

    def end_of(self, size: int) -> tuple[int, str]:
        """The place after the first `size` words, and what is left of the last: "-year-old"."""
        place = self.places[size - 1]
        left = self.places[size:].count(place)
        word = self.turn[place]
        if left:
            return place + 1, "".join(f"-{part}" for part in word.core.split("-")[-left:])
        return place + 1, word.core[-2:] if word.key.endswith("'s") and word.key != self.said[size - 1] else ""


def phrase_at(turn: Sequence[Written], start: int, is_number: Callable[[str], bool], *, split_hyphens: bool) -> Phrase:
    said: list[str] = []
    places: list[int] = []
    last_number = start
    for place in range(start, min(start + LONGEST_PHRASE, len(turn))):
        word = turn[place]
        if place > start and (word.lead or gap_ms(turn[place - 1], word) > LONGEST_PAUSE_MS):
            break
        parts = word.key.removesuffix("'s").split("-") if split_hyphens and _HAS_PARTS.match(word.key) else [word.key]
        said += parts
        places += [place] * len(parts)
        if word.key != "a" and is_number(word.key):
            last_number = place
        if word.trail or word.key.endswith("'s") or place - last_number >= LOOK_AHEAD:
            break
    return Phrase(said, places, turn)
