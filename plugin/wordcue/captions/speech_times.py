"""Words from any tool, made fit to segment: none wider than a line if it can be split, and their times in order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from wordcue.captions.layout import Integers
from wordcue.core.model import Word
from wordcue.core.styling import PLAIN, runs_of, styled_parts
from wordcue.text.width import width
from wordcue.timing.spreading import spread, timed

PILED_WORD_MS = 250
FIGURE_WORDS = 2  # beside its digits, as in "4,5 Millionen Euro"
FIGURE_PARTS = 6


def single_words(words: Sequence[Word], language: str | None, line_length: int) -> list[Word]:
    """Some tools give a phrase, or a whole Chinese sentence, as one word."""
    singles: list[Word] = []
    for word in words:
        text = word.text
        if text and 2 * len(text) <= line_length and " " not in text and text.isprintable():
            singles.append(word)
        elif text.strip():
            singles.extend(_split(word, language, line_length))
        elif word.ends_cue and singles:
            singles[-1] = replace(singles[-1], ends_cue=True)
    return singles


def is_figure(text: str) -> bool:
    """Whether text with spaces in it is one figure, such as "$4.5 million" or "March 3, 2019"."""
    parts = [part for part in text.split() if any(map(str.isalnum, part))]
    in_words = sum(not any(map(str.isdigit, part)) for part in parts)
    return in_words < len(parts) <= FIGURE_PARTS and in_words <= FIGURE_WORDS and width(text) <= len(text)


def _split(word: Word, language: str | None, line_length: int) -> Iterator[Word]:
    parts = word.text.split()
    text = word.text if "\u00a0" in word.text or "\u202f" in word.text else " ".join(parts)
    several = " " in text and sum(any(map(str.isalnum, part)) for part in parts) > 1
    if is_figure(text) if several else width(text) <= line_length or (text.isascii() and " " not in text):
        yield word if text == word.text else replace(word, text=text)
        return
    from wordcue.text.words import split_words  # its dictionaries are slow to load

    pieces = spread(split_words(text, language) or [Word(part, 0, 0) for part in parts], word.start_ms, word.end_ms)
    styles = [style for part, style in styled_parts(word.text, word.runs) for mark in part if not mark.isspace()]
    remaining = iter(styles)
    for index, piece in enumerate(pieces):
        runs = runs_of(PLAIN if mark.isspace() else next(remaining, PLAIN) for mark in piece.text)
        joined = piece.joined if index else word.joined
        ends_cue = word.ends_cue and index == len(pieces) - 1
        times = piece.start_ms, piece.end_ms
        yield replace(timed(word, *times), text=piece.text, joined=joined, ends_cue=ends_cue, runs=runs)


def ordered_times(words: Sequence[Word]) -> tuple[Integers, Integers]:
    """Starts that never go back, and ends that stop at the next start. Words piled on one instant are spread out."""
    given = np.maximum(np.array([word.start_ms for word in words], np.int64), 0)
    ends = np.array([word.end_ms for word in words], np.int64)
    if len(words) > 3:  # one start that is far too late would hold back all that follow
        alone = (given[1:-2] > given[3:]) & (given[:-3] <= given[2:-1])
        given[1:-2][alone] = given[2:-1][alone]
    starts = np.maximum.accumulate(given)
    firsts = np.flatnonzero(np.diff(starts, prepend=-1))
    sizes = np.diff(firsts, append=len(words))
    for first, size in zip(firsts[sizes > 1].tolist(), sizes[sizes > 1].tolist(), strict=True):
        pile = slice(first, first + size)
        end = max(ends[pile].max(), starts[first] + size * PILED_WORD_MS)
        edges = np.linspace(starts[first], min(end, starts[pile.stop]) if pile.stop < len(words) else end, size + 1)
        starts[pile], ends[pile] = edges[:-1], edges[1:]
    ends[:-1] = np.minimum(ends[:-1], starts[1:])
    return starts, np.maximum(ends, starts)
