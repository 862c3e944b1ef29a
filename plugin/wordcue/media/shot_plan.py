"""Which frames must be decoded to find the cuts. Decoding them all takes about as long as transcribing.

A frame that starts a shot can't be predicted from the one before, so it is a keyframe or a large packet. Each group of
pictures, from one keyframe to the next, is judged by its packets' sizes and by whether those two keyframes look alike.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wordcue.media.cuts import CUT, FLASH_MS

CALM = 0.35  # of the smaller keyframe: no packet this small starts a shot, or holds fast motion
LARGE = 0.9  # of the larger keyframe
SPIKE = 1.5  # times the largest packet but for the few that a cutaway and its return would make
CUTAWAY_PACKETS = 3
UNLIKE = 0.4
SCHEDULE_SLACK_MS = 50

Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Packets:
    """A video's packets in the file's order."""

    times_ms: Integers
    sizes: Integers
    keys: Integers  # the keyframes' indices
    key_changes: NDArray[np.float64]  # each keyframe's unlikeness to the one before; NaN if either didn't decode


@dataclass(frozen=True)
class Plan:
    cuts_ms: list[int]  # plain without decoding
    needed: Flags  # packets that lead up to a frame to look at
    wanted: Flags  # frames to look at


def plan(packets: Packets) -> Plan:
    keys, times_ms = packets.keys, packets.times_ms
    group = np.maximum(np.searchsorted(keys, np.arange(len(times_ms)), "right") - 1, 0)
    busy = packets.sizes > CALM * np.minimum(packets.sizes[keys], packets.sizes[[*keys[1:], keys[-1]]])[group]
    busy[keys] = False
    suspects = np.zeros_like(busy)
    suspects[keys[-1] :] = busy[keys[-1] :]  # no keyframe shows how the last group ends
    near_busy = _near(times_ms, times_ms[busy])
    due = _due(times_ms[keys])
    cuts_ms = []
    for number, (first, key) in enumerate(pairwise(keys), 1):
        change = packets.key_changes[number]
        if busy[first:key].any():
            suspects[first : key + 1] |= not change < CUT or _may_cut_away(packets.sizes[first : key + 1])
        elif change < CUT:
            continue
        elif change > UNLIKE and not (due[number] or near_busy[key] or _has_leading_frames(times_ms, key)):
            cuts_ms.append(int(times_ms[key]))  # the encoder found it, and nothing else explains it
        else:
            suspects[key] = True
    wanted = _near(times_ms, times_ms[suspects])
    last_wanted = np.full(len(keys), -1)
    np.maximum.at(last_wanted, group[wanted], np.flatnonzero(wanted))
    return Plan(cuts_ms, np.arange(len(times_ms)) <= last_wanted[group], wanted)


def _may_cut_away(sizes: Integers) -> bool:
    """For a group that ends as it began. `sizes` runs from its keyframe to the next."""
    largest = np.sort(sizes[1:-1])[-1 - CUTAWAY_PACKETS :]
    return bool(largest[-1] > min(SPIKE * largest[0], LARGE * max(sizes[0], sizes[-1])))


def _near(times_ms: Integers, marks_ms: Integers) -> Flags:
    marks_ms = np.sort(marks_ms)
    return np.searchsorted(marks_ms, times_ms + FLASH_MS, "right") > np.searchsorted(marks_ms, times_ms - FLASH_MS)


def _due(keys_ms: Integers) -> Flags:
    """Keyframes that may be there only because one was due: they come the longest interval after an earlier one."""
    from_ms = keys_ms - np.diff(keys_ms).max(initial=0)
    nearest = np.minimum(np.searchsorted(keys_ms, from_ms - SCHEDULE_SLACK_MS), len(keys_ms) - 1)
    due: Flags = keys_ms[nearest] <= from_ms + SCHEDULE_SLACK_MS
    return due


def _has_leading_frames(times_ms: Integers, key: int) -> bool:
    """In an open group, frames stored after the keyframe are shown before it, and the cut may be among them."""
    return bool((times_ms[key + 1 : key + 2] < times_ms[key]).any())
