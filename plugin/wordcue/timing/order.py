"""The promise that every backend's word times keep."""

from collections.abc import Sequence
from dataclasses import replace

from wordcue.core.model import Word

SHORTEST_WORD_MS = 10


def in_order(words: Sequence[Word], limit_ms: int) -> list[Word]:
    """The same words, moved just enough to follow one another, each with some length, within 0 to `limit_ms`."""
    shortest_ms = max(1, min(SHORTEST_WORD_MS, limit_ms // max(len(words), 1)))
    placed: list[Word] = []
    end_ms = 0
    for index, word in enumerate(words):
        latest_end_ms = limit_ms - (len(words) - 1 - index) * shortest_ms
        next_start_ms = words[index + 1].start_ms if index + 1 < len(words) else limit_ms
        start_ms = max(end_ms, min(word.start_ms, latest_end_ms - shortest_ms))
        end_ms = max(start_ms + shortest_ms, min(word.end_ms, next_start_ms, latest_end_ms))
        unmoved = (start_ms, end_ms) == (word.start_ms, word.end_ms)
        placed.append(word if unmoved else replace(word, start_ms=start_ms, end_ms=end_ms))
    return placed
