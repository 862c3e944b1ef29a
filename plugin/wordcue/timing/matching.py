"""Matching someone's text to timed words. Scripts and corrected captions both stand on this."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from rapidfuzz.distance.Indel import normalized_similarity

from wordcue.core.model import Word
from wordcue.timing.alignment import Link, link_units, pair_score, seam_at
from wordcue.timing.anchors import AnchorFinder
from wordcue.timing.spreading import share_out
from wordcue.timing.units import BETWEEN_WORDS, INSIDE_WORD, SENTENCE_END, Unit, to_units

MIN_AGREEMENT = 0.3  # below this, the text is for other speech
MIN_SENTENCE_AGREEMENT = 0.25
FEWEST_LETTERS_TO_JUDGE = 16  # a shorter sentence may be a name that was misheard
CHANCE_LETTERS = 2  # so that one lucky letter doesn't carry a very short text
MAX_FRAGMENTS = 2  # more units that can be part of a misheard one; twice as many for a number
MAX_MISSED_WORDS = 3  # of a sentence, that a recogniser may lose or garble beyond recognition
CLOSE_SIMILARITY = 0.75


class Hit(NamedTuple):
    """Where a written word was heard."""

    first: int  # indexes of heard words
    last: int
    start_ms: int
    end_ms: int


@dataclass(frozen=True, slots=True)
class Match:
    hits: list[Hit | None]  # for each written word, in order
    agreement: float  # the share of the shorter text that the other has too


@dataclass(slots=True)
class _Pair:
    """Units that stand for each other."""

    written: range
    heard: range


class Matcher:
    """Prepared once for a text, then matched to any speech, from any thread."""

    def __init__(self, written: Sequence[Word], language: str | None) -> None:
        self._words = written
        self._language = language
        self._units = to_units(written, language)
        self._letters = sum(len(unit.key) for unit in self._units)
        self._sentences = list(accumulate(unit.seam == SENTENCE_END for unit in self._units))
        self._sentence_letters: Counter[int] = Counter()
        for sentence, unit in zip(self._sentences, self._units, strict=True):
            self._sentence_letters[sentence] += 0 if unit.loose else len(unit.key)
        self._anchors = AnchorFinder([unit.key for unit in self._units])

    def match(self, words: Sequence[Word], *, use_times: bool = False) -> Match:
        """With `use_times`, the written words' own rough times settle what the text leaves open."""
        written, heard = self._units, to_units(words, self._language)

        def near(place: int, index: int) -> bool:
            rough, exact = self._words[written[place].word], words[heard[index].word]
            return rough.start_ms <= (exact.start_ms + exact.end_ms) // 2 <= rough.end_ms

        hint = near if use_times else None
        runs = self._anchors.find([unit.key for unit in heard], hint)
        links = list(link_units(written, heard, runs, hint))
        if not use_times:
            links = list(self._without_chance_sentences(heard, links))
        shared = _shared_letters(written, heard, links)
        shorter = min(self._letters, sum(len(unit.key) for unit in heard))
        pairs = list(_with_garbled(written, heard, _gather_fragments(written, heard, links)))
        return Match(self._hits(pairs, heard, words), shared / (shorter + CHANCE_LETTERS))

    def _without_chance_sentences(self, heard: Sequence[Unit], links: Sequence[Link]) -> Iterator[Link]:
        """Any two sentences share a "the" or an "a". That doesn't make one the other."""
        for sentence, group in groupby(links, key=lambda link: self._sentences[link[0]]):
            own = list(group)
            linked = sum(len(self._units[i].key) for i, _ in own)
            letters = min(self._sentence_letters[sentence], linked + 2 * FEWEST_LETTERS_TO_JUDGE)
            shared = _shared_letters(self._units, heard, own)
            if letters < FEWEST_LETTERS_TO_JUDGE or shared >= MIN_SENTENCE_AGREEMENT * letters:
                yield from own

    def _hits(self, pairs: Sequence[_Pair], heard: Sequence[Unit], words: Sequence[Word]) -> list[Hit | None]:
        spans = [
            span
            for index, units in groupby(heard, key=lambda unit: unit.word)
            for span in _share_out(list(units), words[index].start_ms, words[index].end_ms)
        ]
        hits: list[Hit | None] = [None] * len(self._words)
        for pair in pairs:
            first, last = pair.heard[0], pair.heard[-1]
            units = self._units[pair.written.start : pair.written.stop]
            for unit, span in zip(units, _share_out(units, spans[first][0], spans[last][1]), strict=True):
                so_far = hits[unit.word] or Hit(heard[first].word, 0, span[0], 0)
                hits[unit.word] = Hit(so_far.first, heard[last].word, so_far.start_ms, span[1])
        return hits


def _shared_letters(written: Sequence[Unit], heard: Sequence[Unit], links: Sequence[Link]) -> float:
    return sum(len(heard[j].key) * max(pair_score(written[i], heard[j]), 0) for i, j in links)


def _gather_fragments(written: Sequence[Unit], heard: Sequence[Unit], links: Sequence[Link]) -> list[_Pair]:
    """Gives left-over units to the pair that they are part of, as when "Tchaikovsky" is heard as "chai cough ski"."""
    pairs = [_Pair(range(i, i + 1), range(j, j + 1)) for i, j in links]
    bounded = _with_ends(written, heard, pairs)
    for before, pair, after in zip(bounded, pairs, bounded[2:], strict=False):
        room = range(before.written.stop, after.written.start)
        if len(room) > 1:
            pair.written = _widen(written, pair.written, room, [heard[j] for j in pair.heard])
        room = range(before.heard.stop, after.heard.start)
        if len(room) > 1:
            pair.heard = _widen(heard, pair.heard, room, [written[i] for i in pair.written])
    return pairs


def _with_garbled(written: Sequence[Unit], heard: Sequence[Unit], pairs: Sequence[_Pair]) -> Iterator[_Pair]:
    """Also pairs a few words of a sentence with the little that was heard in their place, however unlike."""
    for before, after in pairwise(_with_ends(written, heard, pairs)):
        own, other = range(before.written.stop, after.written.start), range(before.heard.stop, after.heard.start)
        if own and 0 < len(other) <= 3 * len(own) and written[own[-1]].word - written[own[0]].word < MAX_MISSED_WORDS:
            edges = seam_at(written, own.start), seam_at(written, own.stop)
            inner = [*(written[i].seam for i in own[1:]), *(heard[j].seam for j in other[1:])]
            if min(edges) <= BETWEEN_WORDS and SENTENCE_END not in inner:
                yield _Pair(own, other)
        if after.written:
            yield after


def _with_ends(written: Sequence[Unit], heard: Sequence[Unit], pairs: Sequence[_Pair]) -> list[_Pair]:
    end = _Pair(range(len(written), len(written)), range(len(heard), len(heard)))
    return [_Pair(range(0), range(0)), *pairs, end]


def _widen(units: Sequence[Unit], own: range, room: range, others: Sequence[Unit]) -> range:
    target = "".join(unit.key for unit in others)
    loose = units[own.start].loose or others[0].loose

    def likeness(span: range) -> float:
        return normalized_similarity("".join(units[index].key for index in span), target)

    def belongs(wider: range) -> bool:
        extra = len(wider) - len(own)
        if not 0 < extra <= MAX_FRAGMENTS * (2 if loose else 1):
            return False
        if any(units[index].seam > BETWEEN_WORDS for index in wider[1:]):
            return False
        return likeness(own) < CLOSE_SIMILARITY or likeness(wider) > likeness(own)

    if belongs(wider := range(room.start, own.stop)):
        own = wider
    if belongs(wider := range(own.start, room.stop)):
        own = wider
    # The rest of a word goes with it.
    start, stop = own.start, own.stop
    while start > room.start and units[start].seam == INSIDE_WORD:
        start -= 1
    while stop < room.stop and units[stop].seam == INSIDE_WORD:
        stop += 1
    return range(start, stop)


def _share_out(units: Sequence[Unit], start_ms: int, end_ms: int) -> list[tuple[int, int]]:
    if len(units) == 1:
        return [(start_ms, end_ms)]
    return share_out([len(unit.key) for unit in units], start_ms, end_ms)
