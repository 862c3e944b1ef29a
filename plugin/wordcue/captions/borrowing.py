"""Time for the cues that are too fast to read, from the silence before them and from neighbours with some to spare."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from wordcue.captions.frames import Frames

NEIGHBOURS = 4  # on each side, that may move up to pass time along


class Spoken(NamedTuple):
    start: int
    end: int
    reading: int  # how long the text takes to read


class Leeway(NamedTuple):
    """How far a cue may start from its speech, in milliseconds."""

    in_silence: int  # early, while nobody speaks
    in_speech: int  # early or late


def borrow_time(starts: list[int], cues: Sequence[Spoken], frames: Frames, leeway: Leeway) -> None:
    """Move starts wherever that makes one more cue readable, and no other less so. The last is the media's end."""
    needs = [min(max(cue.reading, frames.min_duration), frames.max_duration) + frames.gap for cue in cues]
    lacking = [
        (lack, index) for index, need in enumerate(needs) if (lack := need - starts[index + 1] + starts[index]) > 0
    ]
    if not lacking:
        return
    bounds = [_bounds(index, starts[index], cues, frames, leeway) for index in range(len(cues))]
    bounds.append((starts[-1], starts[-1]))
    for _, index in sorted(lacking):  # the cheapest first, which saves the most
        first, last = max(index - NEIGHBOURS, 0), min(index + 1 + NEIGHBOURS, len(cues))
        keeps = {
            each: min(needs[each], starts[each + 1] - starts[each])
            for each in range(max(first - 1, 0), min(last + 1, len(cues)))
        }
        earliest = starts[first - 1] + keeps[first - 1] if first else 0
        for each in range(first, index + 1):
            earliest = max(bounds[each][0], earliest + (keeps[each - 1] if each > first else 0))
        latest = starts[last + 1] - keeps[last] if last < len(cues) else starts[last]
        for each in range(last, index, -1):
            latest = min(bounds[each][1], latest - (keeps[each] if each < last else 0))
        lack = needs[index] - starts[index + 1] + starts[index]
        if lack <= 0 or latest - earliest < needs[index]:
            continue
        # Silence first, and then as much from either side.
        silence = starts[index] - (cues[index - 1].end + frames.gap if index else 0)
        lead = max(min(silence, lack), lack // 2, lack - (latest - starts[index + 1]))
        starts[index] = max(starts[index] - lead, earliest)
        starts[index + 1] = starts[index] + needs[index]
        for each in range(index - 1, first - 1, -1):
            starts[each] = min(starts[each], starts[each + 1] - keeps[each])
        for each in range(index + 1, last):
            starts[each + 1] = max(starts[each + 1], starts[each] + keeps[each])


def _bounds(index: int, start: int, cues: Sequence[Spoken], frames: Frames, leeway: Leeway) -> tuple[int, int]:
    """The earliest and latest start of a cue."""
    cue, shift = cues[index], int(leeway.in_speech * frames.per_ms)
    quiet_from = cues[index - 1].end + frames.gap if index else 0
    earliest = max(min(quiet_from, cue.start - shift), cue.start - int(leeway.in_silence * frames.per_ms), 0)
    # It must not come to last so long that it has to leave before its speech ends.
    earliest = max(earliest, cue.end + frames.close_gaps - frames.max_duration)
    latest = min(cue.start + shift, cue.end)
    if frames.cuts:
        if frames.cuts_near(start):
            return start, start
        after = bisect_left(frames.cuts, start)
        earliest = max(earliest, frames.cuts[after - 1] + frames.cut_zone) if after else earliest
        latest = min(latest, frames.cuts[after] - frames.cut_zone) if after < len(frames.cuts) else latest
    return min(earliest, start), max(latest, start)
