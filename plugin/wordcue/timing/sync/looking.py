"""The quick look: which windows of speech are worth recognising, given the fit so far."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from wordcue.core.model import Word
from wordcue.core.notices import Span
from wordcue.timing.sync.evidence import Line, Speech
from wordcue.timing.sync.fitting import Fit, fit_lines
from wordcue.timing.sync.snapping import LOOSE_COST, loose_lines, looseness, stray_lines

FIRST_LOOKS, SECOND_LOOKS = 4, 12  # windows, evenly spread from the first to the last
MAX_ROUNDS = 12
CLEAR_PATTERN = 0.7  # the mean score of lines at which a break would show without any words
DOUBT_LINES, DOUBTFUL = 5, -4.0  # so many lines in a row, scoring so little together

Listen = Callable[[Sequence[int]], Sequence[Sequence[Word]]]  # the words of each of these windows


def look_and_fit(lines: Sequence[Line], voice: Speech, windows_ms: Sequence[Span], listen: Listen) -> Fit:
    """The fit, once listening to more would be unlikely to change it. The windows are in order and apart."""
    heard: dict[int, Sequence[Word]] = {}
    wanted = _spread(len(windows_ms), FIRST_LOOKS)
    fit = None
    for _ in range(MAX_ROUNDS):
        if len(windows_ms) - len(heard) - len(wanted) <= FIRST_LOOKS:  # not worth another round
            wanted = set(range(len(windows_ms))) - heard.keys()
        heard.update(zip(sorted(wanted), listen(sorted(wanted)), strict=True))
        words = [word for number in sorted(heard) for word in heard[number]]
        speech = voice.with_words(words, (windows_ms[n] for n in heard), is_whole=len(heard) == len(windows_ms))
        fit = fit_lines(lines, speech, fit)
        wanted = _worth_hearing(fit, windows_ms, heard.keys()) - heard.keys()
        if not wanted:
            break
    assert fit
    return fit


def _spread(count: int, looks: int) -> set[int]:
    return {round(place) for place in np.linspace(0, count - 1, min(looks, count))}


def _worth_hearing(fit: Fit, windows_ms: Sequence[Span], heard: Collection[int]) -> set[int]:
    count = len(windows_ms)
    if len(heard) == count:
        return set()
    more = _spread(count, SECOND_LOOKS)
    if not fit.is_sound:
        return set(range(count)) if fit.shares_words and more <= set(heard) else more

    def window_at(time_ms: float) -> int:
        return min(bisect_right(windows_ms, time_ms, key=lambda window: window[1]), count - 1)

    worded = {index: anchor for index, anchor in fit.anchors.items() if anchor.by_words}
    is_loose = sum(looseness(anchor, fit.due_ms[index]) for index, anchor in worded.items()) > LOOSE_COST
    if fit.by_words and (is_loose or len(stray_lines(worded, fit.due_ms)) > 1):
        return set(range(count))
    wanted = {window_at(fit.anchors[index].start_ms) for index in loose_lines(fit.anchors, fit.due_ms)}
    if fit.by_words or fit.shares_words:
        wanted |= {window_at(time_ms) for time_ms in (*_around_breaks(fit), *_doubts(fit))}
        if np.mean([score for index, score in fit.scores.items() if index not in fit.seen] or 0) < CLEAR_PATTERN:
            wanted |= _spread(count, max(SECOND_LOOKS, count // 8))
    return wanted


def _around_breaks(fit: Fit) -> Iterator[float]:
    """Where the lines beside each break lie by either offset, and half way to the nearest that were heard."""
    for before, after in pairwise(fit.path.pieces):
        for index in (before.lines[-1], after.lines[0]):
            yield from (fit.lines[index].start_ms * fit.path.rate + piece.offset_ms for piece in (before, after))
        for side in (before.lines[::-1], after.lines):
            spoken = [index for index in side if index in fit.scores]
            unseen = next((count for count, index in enumerate(spoken) if index in fit.seen), len(spoken))
            if unseen:
                yield fit.due_ms[spoken[unseen // 2]]


def _doubts(fit: Fit) -> Iterator[float]:
    """The middle of each run of lines that fits badly."""
    indexes = list(fit.scores)
    totals = np.convolve(list(fit.scores.values()), np.ones(min(DOUBT_LINES, len(indexes))), "same")
    for is_doubtful, run in groupby(range(len(indexes)), lambda place: totals[place] < DOUBTFUL):
        if is_doubtful:
            places = list(run)
            yield fit.due_ms[indexes[places[len(places) // 2]]]
