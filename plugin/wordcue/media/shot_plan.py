"""Which frames must be decoded to find the cuts. Decoding them all takes about as long as transcribing.

A frame that starts a shot can't be predicted from the one before, so it is a keyframe or a large packet. Each group of
pictures, from one keyframe to the next, is judged by its packets' sizes and by whether those two keyframes look alike.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from wordcue.media.cuts import CUT, FLASH_MS

# Sizes are shares of the smaller keyframe at either end of the group.
CALM = 0.35  # no packet this small starts a shot, or holds fast motion
LARGE = 0.9
SPIKE = 1.3  # times the largest of the packets just before
SPIKE_HISTORY = 24  # packets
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
    shares = packets.sizes / np.minimum(packets.sizes[keys], packets.sizes[[*keys[1:], keys[-1]]])[group]
    shares[keys] = 0
    busy = shares > CALM
    recent = sliding_window_view(np.pad(shares, (SPIKE_HISTORY, 0)), SPIKE_HISTORY)[:-1].max(axis=1)
    suspects = busy & (shares > np.minimum(SPIKE * recent, LARGE))
    suspects[keys[-1] :] = busy[keys[-1] :]  # no keyframe shows how the last group ends
    near_busy = _near(times_ms, times_ms[busy])
    due = _due(times_ms[keys])
    cuts_ms = []
    for number, (first, key) in enumerate(pairwise(keys), 1):
        if (change := packets.key_changes[number]) < CUT:
            continue
        if busy[first:key].any():
            suspects[first : key + 1] = True
        elif change > UNLIKE and not (due[number] or near_busy[key] or _has_leading_frames(times_ms, key)):
            cuts_ms.append(int(times_ms[key]))  # the encoder found it, and nothing else explains it
        else:
            suspects[key] = True
    wanted = _near(times_ms, times_ms[suspects])
    last_wanted = np.full(len(keys), -1)
    np.maximum.at(last_wanted, group[wanted], np.flatnonzero(wanted))
    return Plan(cuts_ms, np.arange(len(times_ms)) <= last_wanted[group], wanted)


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
