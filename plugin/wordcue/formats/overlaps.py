"""Cues that are on screen together, for formats that show one at a time."""

from dataclasses import replace
from itertools import pairwise

from wordcue.captions.speakers import with_labels
from wordcue.core.track import Cue, Track

# A shorter overlap is sloppy timing, and the earlier cue just ends sooner.
SLIGHT_OVERLAP_MS = 500
MAX_TOGETHER = 4


def single_cues(track: Track) -> list[Cue]:
    """In order and labelled, with no empty cue. While several are shown, one cue has the lines of all."""
    ordered = sorted((cue for cue in with_labels(track).cues if cue.lines), key=lambda cue: cue.start_ms)
    result: list[Cue] = []
    group: list[Cue] = []
    until_ms = 0
    for cue in ordered:
        if (
            group
            and cue.start_ms > group[-1].start_ms
            and until_ms - cue.start_ms < min(SLIGHT_OVERLAP_MS, max(cue.end_ms - cue.start_ms, 1))
        ):
            result += _stacked(
                [replace(each, end_ms=cue.start_ms) if each.end_ms > cue.start_ms else each for each in group]
            )
            group, until_ms = [], 0
        group.append(cue)
        until_ms = max(until_ms, cue.end_ms)
    return result + _stacked(group)


def _stacked(group: list[Cue]) -> list[Cue]:
    if len(group) < 2:
        return group
    group = [replace(cue, end_ms=max(cue.end_ms, cue.start_ms + 1)) for cue in group]
    waiting, stacked = group[::-1], []
    shown: list[Cue] = []
    for start_ms, end_ms in pairwise(sorted({ms for cue in group for ms in (cue.start_ms, cue.end_ms)})):
        new = []
        while waiting and waiting[-1].start_ms <= start_ms:
            new.append(waiting.pop())
        shown = [*[cue for cue in shown if cue.end_ms > start_ms][-MAX_TOGETHER:], *new]
        if shown:
            place = shown[0].placement if all(cue.placement == shown[0].placement for cue in shown) else None
            stacked.append(Cue(start_ms, end_ms, tuple(line for cue in shown for line in cue.lines), placement=place))
    return stacked
