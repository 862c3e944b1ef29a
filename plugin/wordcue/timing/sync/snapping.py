"""Telling loosely typed lines from well-timed ones. Only the first are moved one by one."""

from collections.abc import Mapping
from math import log

from wordcue.timing.sync.anchors import Anchor

# How far a line may be from where its piece puts it, and the share of lines that are further when well timed and when
# loosely typed. The start of a phrase is the rougher kind of anchor.
BY_WORDS, BY_PHRASE = (150, 0.15, 0.6), (160, 0.3, 0.62)
LOOSE_COST, CHANGE_COST = 1.5, 10.0  # for a file to begin loose, and for the quality of its timing to change
STRAY_MS = 1000  # no lead-in or shot change explains so much


def loose_lines(anchors: Mapping[int, Anchor], due_ms: Mapping[int, float]) -> set[int]:
    """The anchored lines in loosely typed stretches, by Viterbi's algorithm over the two kinds of timing."""
    tight, loose = 0.0, -LOOSE_COST
    trail = []
    for index in sorted(anchors):
        trail.append((index, loose - CHANGE_COST > tight, tight - CHANGE_COST > loose))
        tight, loose = max(tight, loose - CHANGE_COST), max(loose, tight - CHANGE_COST)
        loose += looseness(anchors[index], due_ms[index])
    is_loose, found = loose > tight, set()
    for index, tightened, loosened in reversed(trail):
        if is_loose:
            found.add(index)
        is_loose = not loosened if is_loose else tightened
    return found


def stray_lines(anchors: Mapping[int, Anchor], due_ms: Mapping[int, float]) -> set[int]:
    return {index for index, each in anchors.items() if each.is_sure and abs(each.start_ms - due_ms[index]) > STRAY_MS}


def looseness(anchor: Anchor, due_ms: float) -> float:
    """The log of how much likelier this line's error is if it was typed loosely."""
    limit_ms, if_tight, if_loose = BY_WORDS if anchor.by_words else BY_PHRASE
    if abs(anchor.start_ms - due_ms) > limit_ms:
        return log(if_loose / if_tight)
    return log((1 - if_loose) / (1 - if_tight))
