"""The places in a decoder's text that resemble a glossary term, and the bonus that the term gets at each."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from anyascii import anyascii
from rapidfuzz.distance.Indel import normalized_similarity
from rapidfuzz.process import cdist

from wordcue.text.scripts import is_unspaced

MIN_LIKENESS = 0.6
# The bonus, in natural log-probability. A short, confident word in lower case gets none: it is a common word.
DOUBT_WEIGHT, MAX_DOUBT = 8.0, 1.5
CAPITAL_BONUS = 4.0
SHORT_TERM, LONG_TERM = 6, 14  # each letter between these adds 1: long terms seldom resemble a word by chance

_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        ("ph|v|w", "f"),
        ("t?s?[cs]h|[sc]z|zh|dg|j|g(?=[eiy])", "j"),
        ("^x|z|c(?=[eiy])", "s"),
        ("x", "ks"),
        ("gh|h", ""),
        ("[cqg]", "k"),
        ("d", "t"),
        ("b", "p"),
        ("[aeiouy]+", "a"),
        (r"(.)\1+", r"\1"),
    ]
]


class Candidate(NamedTuple):
    start: int
    stop: int
    heard: str
    term: str
    likeness: float
    doubt: float  # the greedy tokens' negative log-probability
    opens_sentence: bool

    @property
    def bonus(self) -> float:
        capital = CAPITAL_BONUS * self.heard.lstrip()[0].isupper()
        length = min(max(len(self.term), SHORT_TERM), LONG_TERM) - SHORT_TERM
        return self.likeness * (DOUBT_WEIGHT * min(self.doubt, MAX_DOUBT) + capital + length)

    @property
    def promise(self) -> float:
        """The bonus, less the least that a term so unlike the text tends to lose. Asking the decoder takes time."""
        return self.bonus - max(30 * (0.9 - self.likeness), 0.5)

    @property
    def text(self) -> str:
        capitalise = self.opens_sentence and self.term.islower() and self.heard.lstrip()[0].isupper()
        term = self.term[0].upper() + self.term[1:] if capitalise else self.term
        return f" {term}" if self.heard.startswith(" ") else term

    def spellings(self) -> set[str]:
        """The decoder needn't know that it is "NVIDIA" or "Tromsø" to hear it. But "It" is no sign of "IT"."""
        may_be_common = self.opens_sentence and self.stop - self.start <= 2
        if may_be_common or max(self.term) > "\u024f":  # the end of the Latin alphabet
            return {self.text}
        return {self.text, re.sub(r"(?<=\S)\S+", lambda rest: rest[0].lower(), anyascii(self.text))}


class _Index(NamedTuple):
    known: frozenset[str]
    spellings: list[str]
    sounds: list[str]
    longest: int


def find_candidates(terms: tuple[str, ...], texts: Sequence[str], log_probs: Sequence[float]) -> Iterator[Candidate]:
    """Each run of whole words that resembles a term without being one."""
    index = _index(terms)
    spans = dict(_spans(texts, index.longest))
    right = {span for span, text in spans.items() if text.strip() in index.known}
    # A term that is already right may grow into a longer one, but is never cut.
    inside = {position for start, stop in right for position in range(start + 1, stop)}
    places = [span for span in spans if span not in right and inside.isdisjoint(span)]
    if not places or not terms:
        return
    keys = [_spelling(spans[place]) for place in places]
    likeness = cdist(keys, index.spellings, scorer=normalized_similarity) / 2
    likeness += cdist([_sound(key) for key in keys], index.sounds, scorer=normalized_similarity) / 2
    for row, column in zip(*np.nonzero(likeness >= MIN_LIKENESS), strict=True):
        (start, stop), heard, term = places[row], spans[places[row]], terms[column]
        keeps_terms = all(spans[a, b].strip() in term for a, b in right if start <= a and b <= stop)
        if index.spellings[column] and keeps_terms and not _has_term(heard, term):
            opens = "".join(texts[:start]).rstrip(' "“')[-1:] in ".?!"
            candidate = Candidate(
                start, stop, heard, term, float(likeness[row, column]), -sum(log_probs[start:stop]), opens
            )
            if candidate.promise > 0:
                yield candidate


def _has_term(heard: str, term: str) -> bool:
    """True of "Nowaka" for "Nowak", which is an inflection, but not of "Sarah" for "Sara"."""
    return term in heard and heard.strip().removeprefix(term) not in ("e", "h", term[-1])


def _spans(texts: Sequence[str], longest: int) -> Iterator[tuple[tuple[int, int], str]]:
    """Runs of tokens that begin and end with a whole word, inside one sentence."""
    edges = [0, *(index for index in range(1, len(texts)) if _is_edge(texts, index)), len(texts)]
    for number, start in enumerate(edges):
        for stop in edges[number + 1 :]:
            text = "".join(texts[start:stop])
            if len(text) > 1.5 * longest + 3 or any(mark in text for mark in "?!。"):
                break
            if text.lstrip()[:1].isalnum() and not _is_gap(text[-1]):
                yield (start, stop), text


def _is_edge(texts: Sequence[str], index: int) -> bool:
    before, after = texts[index - 1][-1:], next(filter(None, texts[index:]), " ")[0]
    if before in ("", " "):  # half a character, or a space that is a token of its own
        return False
    return _is_gap(before) or _is_gap(after) or is_unspaced(before) or is_unspaced(after)


def _is_gap(char: str) -> bool:
    return unicodedata.category(char)[0] not in "LMN"


@lru_cache(maxsize=8)
def _index(terms: tuple[str, ...]) -> _Index:
    spellings = [_spelling(term) for term in terms]
    known = frozenset((*terms, *(term.rstrip(".!") for term in terms)))  # a span stops before punctuation
    return _Index(known, spellings, [_sound(key) for key in spellings], max(map(len, terms), default=0))


def _spelling(text: str) -> str:
    return re.sub("[^a-z0-9]", "", anyascii(text).lower())


def _sound(spelling: str) -> str:
    """A rough key, the same for most spellings of one name."""
    for pattern, sound in _SOUNDS:
        spelling = pattern.sub(sound, spelling)
    return spelling
