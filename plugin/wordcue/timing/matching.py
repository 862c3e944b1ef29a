"""Matching someone's text to timed words. Scripts and corrected captions both stand on this.

Long runs of equal tokens are taken as they are. Between them, a small dynamic program weighs pairing tokens that look
alike against leaving out a passage, which is cheapest between sentences.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from rapidfuzz.distance.Indel import normalized_similarity

from wordcue.model import Word
from wordcue.timing.anchors import AnchorFinder, Near, Run, follow_links
from wordcue.timing.tokens import BETWEEN_WORDS, INSIDE_WORD, SENTENCE_END, Token, tokenise

MIN_AGREEMENT = 0.3  # below this, the text is for other speech
UNLIKE_SCORE = -0.4  # for pairing two tokens; equal ones score up to 1
NEAR_BONUS = 0.3
LONE_COST = 0.55  # of one token that the other side lacks
EDGE_COST = 0.6  # of each end of a longer passage, less SEAM_DISCOUNT for a sentence end on each side
SEAM_DISCOUNT = 0.2
REACH = 70  # tokens from an anchor; where none is this near, the texts have nothing in common
MAX_FRAGMENTS = 2  # more tokens that can be part of a misheard one; twice as many for a number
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
    """Tokens that stand for each other."""

    written: range
    heard: range


class Matcher:
    """Prepared once for a text, then matched to any speech, from any thread."""

    def __init__(self, written: Sequence[Word], language: str | None) -> None:
        self._words = written
        self._language = language
        self._tokens = tokenise(written, language)
        self._letters = sum(len(token.key) for token in self._tokens)
        self._anchors = AnchorFinder([token.key for token in self._tokens])

    def match(self, words: Sequence[Word], *, use_times: bool = False) -> Match:
        """With `use_times`, the written words' own rough times settle what the text leaves open."""
        written, heard = self._tokens, tokenise(words, self._language)

        def near(place: int, index: int) -> bool:
            rough, exact = self._words[written[place].word], words[heard[index].word]
            return rough.start_ms <= (exact.start_ms + exact.end_ms) // 2 <= rough.end_ms

        hint = near if use_times else None
        runs = self._anchors.find([token.key for token in heard], hint)
        links = list(_link(written, heard, runs, hint))
        shared = sum(len(heard[j].key) * max(_score(written[i], heard[j]), 0) for i, j in links)
        shorter = min(self._letters, sum(len(token.key) for token in heard))
        pairs = _gather_fragments(written, heard, links)
        return Match(self._hits(pairs, heard, words), shared / max(shorter, 1))

    def _hits(self, pairs: Sequence[_Pair], heard: Sequence[Token], words: Sequence[Word]) -> list[Hit | None]:
        spans = [
            span
            for index, tokens in groupby(heard, key=lambda token: token.word)
            for span in _share_out(list(tokens), words[index].start_ms, words[index].end_ms)
        ]
        hits: list[Hit | None] = [None] * len(self._words)
        for pair in pairs:
            first, last = pair.heard[0], pair.heard[-1]
            tokens = self._tokens[pair.written.start : pair.written.stop]
            for token, span in zip(tokens, _share_out(tokens, spans[first][0], spans[last][1]), strict=True):
                so_far = hits[token.word] or Hit(heard[first].word, 0, span[0], 0)
                hits[token.word] = Hit(so_far.first, heard[last].word, so_far.start_ms, span[1])
        return hits


def _link(
    written: Sequence[Token], heard: Sequence[Token], runs: Sequence[Run], near: Near | None
) -> Iterator[tuple[int, int]]:
    """Indexes of tokens that correspond, in order."""
    for before, after in pairwise([Run(0, 0, 0), *runs, Run(len(written), len(heard), 0)]):
        rows = _within_reach(before.written + before.length, after.written)
        columns = _within_reach(before.heard + before.length, after.heard)
        yield from _align(written, heard, rows, columns, near)
        yield from ((after.written + step, after.heard + step) for step in range(after.length))


def _within_reach(start: int, stop: int) -> list[int]:
    """The places before, between and after the tokens of a gap, without the middle of a long one."""
    if stop - start <= 2 * REACH:
        return list(range(start, stop + 1))
    return [*range(start, start + REACH), *range(stop - REACH, stop + 1)]


def _align(
    written: Sequence[Token], heard: Sequence[Token], rows: list[int], columns: list[int], near: Near | None
) -> list[tuple[int, int]]:
    """Gotoh's alignment. A cell is a score and the last link on the way to it; a link names the one before."""
    links: list[tuple[int, int, int]] = []
    nowhere = (float("-inf"), -1)
    column_edges = [EDGE_COST - SEAM_DISCOUNT * _seam(heard, index) for index in columns]
    above: list[tuple[float, int]] = []
    skipping_written = [nowhere] * len(columns)
    for r, place in enumerate(rows):
        discount = SEAM_DISCOUNT * _seam(written, place)
        row: list[tuple[float, int]] = []
        skipping_heard = nowhere
        for c, column_edge in enumerate(column_edges):
            edge = column_edge - discount
            score, link = max(skipping_written[c], skipping_heard) if r or c else (edge, -1)
            score -= edge
            lone_score, lone_link = max(above[c] if r else nowhere, row[-1] if c else nowhere)
            if lone_score - LONE_COST > score:
                score, link = lone_score - LONE_COST, lone_link
            if r and c:
                i, j = rows[r - 1], columns[c - 1]
                paired = above[c - 1][0] + _score(written[i], heard[j]) + (NEAR_BONUS if near and near(i, j) else 0)
                if paired > score:
                    links.append((i, j, above[c - 1][1]))
                    score, link = paired, len(links) - 1
            row.append((score, link))
            opened = (score - edge, link)
            skipping_written[c], skipping_heard = max(skipping_written[c], opened), max(skipping_heard, opened)
        above = row
    return follow_links(links, above[-1][1])


def _seam(tokens: Sequence[Token], index: int) -> float:
    return tokens[index].seam if index < len(tokens) else SENTENCE_END


def _score(written: Token, heard: Token) -> float:
    if written.key == heard.key:
        return 0.7 if len(written.key) <= 3 and written.key.isascii() else 1.0  # short words agree by chance
    floor = 0.0 if written.loose or heard.loose else UNLIKE_SCORE
    return max(1.6 * normalized_similarity(written.key, heard.key) - 0.8, floor)


def _gather_fragments(
    written: Sequence[Token], heard: Sequence[Token], links: Sequence[tuple[int, int]]
) -> list[_Pair]:
    """Gives left-over tokens to the pair that they are part of, as when "Tchaikovsky" is heard as "chai cough ski"."""
    pairs = [_Pair(range(i, i + 1), range(j, j + 1)) for i, j in links]
    end = _Pair(range(len(written), len(written)), range(len(heard), len(heard)))
    bounded = [_Pair(range(0), range(0)), *pairs, end]
    for before, pair, after in zip(bounded, pairs, bounded[2:], strict=False):
        room = range(before.written.stop, after.written.start)
        if len(room) > 1:
            pair.written = _widen(written, pair.written, room, [heard[j] for j in pair.heard])
        room = range(before.heard.stop, after.heard.start)
        if len(room) > 1:
            pair.heard = _widen(heard, pair.heard, room, [written[i] for i in pair.written])
    return pairs


def _widen(tokens: Sequence[Token], own: range, room: range, others: Sequence[Token]) -> range:
    target = "".join(token.key for token in others)
    loose = tokens[own.start].loose or others[0].loose

    def likeness(span: range) -> float:
        return normalized_similarity("".join(tokens[index].key for index in span), target)

    def belongs(wider: range) -> bool:
        extra = len(wider) - len(own)
        if not 0 < extra <= MAX_FRAGMENTS * (2 if loose else 1):
            return False
        if any(tokens[index].seam > BETWEEN_WORDS for index in wider[1:]):
            return False
        return likeness(own) < CLOSE_SIMILARITY or likeness(wider) > likeness(own)

    if belongs(wider := range(room.start, own.stop)):
        own = wider
    if belongs(wider := range(own.start, room.stop)):
        own = wider
    # The rest of a word goes with it.
    start, stop = own.start, own.stop
    while start > room.start and tokens[start].seam == INSIDE_WORD:
        start -= 1
    while stop < room.stop and tokens[stop].seam == INSIDE_WORD:
        stop += 1
    return range(start, stop)


def _share_out(tokens: Sequence[Token], start_ms: int, end_ms: int) -> list[tuple[int, int]]:
    if len(tokens) == 1:
        return [(start_ms, end_ms)]
    return share_out([len(token.key) for token in tokens], start_ms, end_ms)


def share_out(weights: Sequence[int], start_ms: int, end_ms: int) -> list[tuple[int, int]]:
    """A stretch of time, cut in proportion."""
    totals = list(accumulate(weights, initial=0))
    return list(pairwise(start_ms + (end_ms - start_ms) * total // max(totals[-1], 1) for total in totals))
