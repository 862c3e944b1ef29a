"""Times for words that have only a span in common."""

from collections.abc import Sequence
from itertools import accumulate

from wordcue.core.model import Word


def spread(words: Sequence[Word], start_ms: int, end_ms: int) -> list[Word]:
    """Share the span among the words by their length."""
    edges = [0, *accumulate(len(word.text) + 1 for word in words)]
    times = [start_ms + max(end_ms - start_ms, 0) * edge // max(edges[-1], 1) for edge in edges]
    return [Word(word.text, times[n], times[n + 1], joined=word.joined) for n, word in enumerate(words)]
