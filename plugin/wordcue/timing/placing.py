"""Times for written words: where they were heard, or else between their neighbours."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from wordcue.core.model import Word
from wordcue.timing.matching import Hit
from wordcue.timing.order import SHORTEST_WORD_MS
from wordcue.timing.spreading import share_out, timed
from wordcue.timing.units import fold, seam_before

MS_PER_BYTE = 65  # of UTF-8, which comes to about a syllable for a Chinese character
SQUEEZED_WORD_MS = 40
CUE_END_WEIGHT = 0.75  # enough to outweigh a sentence end inside the cue


def usual_length_ms(word: Word) -> int:
    return MS_PER_BYTE * (len(fold(word.text).encode()) + 1)


def unheard_runs(hits: Sequence[Hit | None]) -> Iterator[range]:
    return runs_of([hit is None for hit in hits])


def runs_of(flags: Sequence[bool]) -> Iterator[range]:
    start = 0
    for flag, group in groupby(flags):
        stop = start + len(list(group))
        if flag:
            yield range(start, stop)
        start = stop


def place(words: Sequence[Word], hits: Sequence[Hit | None], start_ms: int, end_ms: int) -> list[Word]:
    """`words` at the times of their hits. Those without one go between, and no further out than the limits."""
    placed = [timed(word, hit.start_ms, hit.end_ms) if hit else word for word, hit in zip(words, hits, strict=True)]
    for run in unheard_runs(hits):
        from_ms = placed[run.start - 1].end_ms if run.start else start_ms
        to_ms = placed[run.stop].start_ms if run.stop < len(words) else end_ms
        to_ms = max(from_ms, to_ms)  # a recogniser's rough times may overlap
        lengths = [usual_length_ms(words[index]) for index in run]
        if to_ms - from_ms > sum(lengths) and len(run) < len(words):
            spans = _beside_neighbours(words, run, lengths, from_ms, to_ms)
        else:
            spans = share_out(lengths, *_make_room(placed, run, from_ms, to_ms))
        for index, span in zip(run, spans, strict=True):
            placed[index] = timed(words[index], *span)
    return placed


def likeliest_break(words: Sequence[Word], places: Sequence[int]) -> int:
    """The position in `places` of the word that most surely starts something new."""
    strengths = [seam_before(words, index) + CUE_END_WEIGHT * words[index - 1].ends_cue for index in places]
    return strengths.index(max(strengths))


def _beside_neighbours(
    words: Sequence[Word], run: range, lengths: list[int], from_ms: int, to_ms: int
) -> list[tuple[int, int]]:
    """In a long pause, each word stays with the side that its sentence is on."""
    if run.start == 0 or run.stop == len(words):
        early = len(run) if run.start else 0
    else:
        early = likeliest_break(words, range(run.start, run.stop + 1))
    before, after = lengths[:early], lengths[early:]
    return [*share_out(before, from_ms, from_ms + sum(before)), *share_out(after, to_ms - sum(after), to_ms)]


def _make_room(placed: list[Word], run: range, from_ms: int, to_ms: int) -> tuple[int, int]:
    """Takes up to half of each neighbour if there is no pause: first the word before, since starts matter most."""
    if to_ms - from_ms >= SHORTEST_WORD_MS * len(run):
        return from_ms, to_ms
    lacking_ms = SQUEEZED_WORD_MS * len(run) - (to_ms - from_ms)
    if run.start:
        before = placed[run.start - 1]
        taken_ms = min(lacking_ms, (before.end_ms - before.start_ms) // 2)
        from_ms, lacking_ms = from_ms - taken_ms, lacking_ms - taken_ms
        placed[run.start - 1] = replace(before, end_ms=from_ms)
    if run.stop < len(placed):
        after = placed[run.stop]
        to_ms += min(lacking_ms, (after.end_ms - after.start_ms) // 2)
        placed[run.stop] = replace(after, start_ms=to_ms)
    return from_ms, to_ms
