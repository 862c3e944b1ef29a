"""Two languages in one track."""

from bisect import bisect_left
from dataclasses import replace

from wordcue.core.track import Cue, Track

MIN_SHARE = 0.5  # of the shorter cue, for which two must be shown together to belong together
MAX_NEIGHBOURS = 32


def merged(first: Track, second: Track) -> Track:
    """The first's cues at their own times, each with the second's lines beneath. A cue with no partner stays alone."""
    cues = sorted(first.cues, key=lambda cue: cue.start_ms)
    starts_ms = [cue.start_ms for cue in cues]
    beneath: list[list[Cue]] = [[] for _ in cues]
    alone = []
    for other in sorted(second.cues, key=lambda cue: cue.start_ms):
        other = _without_speakers(other)
        after = bisect_left(starts_ms, other.end_ms)
        near = range(max(bisect_left(starts_ms, other.start_ms) - MAX_NEIGHBOURS, 0), after)
        shares = {index: _share(cues[index], other) for index in near if cues[index].end_ms > other.start_ms}
        partners = [index for index, share in shares.items() if share >= MIN_SHARE]
        if not partners and sum(shares.values()) >= MIN_SHARE:  # it straddles two
            partners = [max(shares, key=shares.__getitem__)]
        for index in partners:
            beneath[index].append(other)
        alone += [] if partners else [other]
    joined = [
        replace(cue, lines=(*cue.lines, *(line for o in others for line in o.moved(cue.start_ms, cue.end_ms).lines)))
        for cue, others in zip(cues, beneath, strict=True)
    ]
    return replace(first, cues=tuple(sorted([*joined, *alone], key=lambda cue: cue.start_ms)), word_times=False)


def _share(one: Cue, other: Cue) -> float:
    together_ms = min(one.end_ms, other.end_ms) - max(one.start_ms, other.start_ms)
    return together_ms / max(min(one.end_ms - one.start_ms, other.end_ms - other.start_ms), 1)


def _without_speakers(cue: Cue) -> Cue:
    """The first language has named them, and its file gives the styles."""
    lines = tuple(tuple(replace(word, speaker=None) if word.speaker else word for word in line) for line in cue.lines)
    return replace(cue, lines=lines, id=None, native=None)
