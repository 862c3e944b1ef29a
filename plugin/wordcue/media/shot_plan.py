"""Which frames must be decoded to find the cuts. Decoding them all would take longer than transcribing.

The encoder has already looked. A frame that starts a shot can't be predicted from the one before, so it is a keyframe
or a large packet. A stretch of small packets between two keyframes that look alike holds no cut.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from wordcue.media.cuts import FLASH_MS

LARGE = 0.6  # of the smaller keyframe either side
SPIKE = 1.5  # times the largest of the packets just before
SPIKE_AT_LEAST = 0.1  # of that keyframe
SPIKE_HISTORY = 8  # packets
ALIKE = 0.3
UNLIKE = 0.45
SCHEDULE_SLACK_MS = 50
CALM = 0.4  # of a keyframe: packets this small around it show that nothing moves fast

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Packets:
    """A video's packets in the file's order."""

    times_ms: NDArray[np.int64]
    sizes: NDArray[np.int64]
    keys: NDArray[np.int64]  # the keyframes' indices
    key_changes: NDArray[np.float64]  # each keyframe's unlikeness to the one before; NaN if either didn't decode


@dataclass(frozen=True)
class Plan:
    cuts_ms: list[int]  # plain without decoding
    needed: Flags  # packets that lead up to a frame to look at
    wanted: Flags  # frames to look at


def plan(packets: Packets) -> Plan:
    keys, times_ms = packets.keys, packets.times_ms
    suspects = _large_packets(packets)
    near_suspect = _near(times_ms, times_ms[suspects])
    scheduled = _scheduled(times_ms[keys])
    cuts_ms = []
    for number in np.flatnonzero(~(packets.key_changes[1:] < ALIKE)) + 1:
        key = keys[number]
        is_plain = packets.key_changes[number] > UNLIKE and not scheduled[number] and not near_suspect[key]
        if is_plain and _is_calm(packets, number):
            cuts_ms.append(int(times_ms[key]))
        else:
            suspects[key] = True
    wanted = _near(times_ms, times_ms[suspects])
    group = np.maximum(np.searchsorted(keys, np.arange(len(times_ms)), "right") - 1, 0)
    last_wanted = np.full(len(keys), -1)
    np.maximum.at(last_wanted, group[wanted], np.flatnonzero(wanted))
    return Plan(cuts_ms, np.arange(len(times_ms)) <= last_wanted[group], wanted)


def _large_packets(packets: Packets) -> Flags:
    keys = packets.keys
    sizes = packets.sizes.copy()
    group = np.maximum(np.searchsorted(keys, np.arange(len(sizes)), "right") - 1, 0)
    key_size = np.minimum(sizes[keys], np.append(sizes[keys[1:]], sizes[keys[-1]]))[group]
    sizes[keys] = 0
    before = sliding_window_view(np.pad(sizes, (SPIKE_HISTORY, 0)), SPIKE_HISTORY)[:-1].max(axis=1)
    # The packet after a keyframe often has none before it of its own kind.
    after = sliding_window_view(np.pad(sizes, (0, SPIKE_HISTORY)), SPIKE_HISTORY)[1:].max(axis=1)
    before[keys[keys + 1 < len(sizes)] + 1] = after[keys[keys + 1 < len(sizes)] + 1]
    large: Flags = sizes > np.minimum(LARGE * key_size, np.maximum(SPIKE * before, SPIKE_AT_LEAST * key_size))
    return large


def _near(times_ms: NDArray[np.int64], marks_ms: NDArray[np.int64]) -> Flags:
    marks_ms = np.sort(marks_ms)
    return np.searchsorted(marks_ms, times_ms + FLASH_MS, "right") > np.searchsorted(marks_ms, times_ms - FLASH_MS)


def _scheduled(keys_ms: NDArray[np.int64]) -> Flags:
    """Keyframes that may be there because one was due: the longest interval after an earlier one."""
    longest_ms = np.diff(keys_ms).max(initial=1)
    due_from_ms = keys_ms - longest_ms
    due: Flags = keys_ms[np.searchsorted(keys_ms, due_from_ms - SCHEDULE_SLACK_MS)] <= due_from_ms + SCHEDULE_SLACK_MS
    return due


def _is_calm(packets: Packets, number: int) -> bool:
    key, sizes = packets.keys[number], packets.sizes
    leading_frames = (packets.times_ms[key + 1 : key + SPIKE_HISTORY] < packets.times_ms[key]).any()
    before = sizes[max(key - SPIKE_HISTORY, 0) : key].max()
    return bool(not leading_frames and before < CALM * sizes[packets.keys[number - 1]])
