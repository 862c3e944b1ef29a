"""Times for words that have only a span in common."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from wordcue.core.model import Word


def share_out(weights: Sequence[int], start_ms: int, end_ms: int) -> list[tuple[int, int]]:
    """A stretch of time, cut in proportion."""
    totals = list(accumulate(weights, initial=0))
    return list(pairwise(start_ms + (end_ms - start_ms) * total // max(totals[-1], 1) for total in totals))


def spread(words: Sequence[Word], start_ms: int, end_ms: int) -> list[Word]:
    """Share the span among the words by their length."""
    spans = share_out([len(word.text) + 1 for word in words], start_ms, max(start_ms, end_ms))
    return [timed(word, *span) for word, span in zip(words, spans, strict=True)]


def timed(word: Word, start_ms: int, end_ms: int) -> Word:
    return replace(word, start_ms=start_ms, end_ms=end_ms)
