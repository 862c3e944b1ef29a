"""New times for the cues that break a rule: the least change that leaves the fewest and lightest breaches."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from wordcue.captions.cue_times import MAX_LAG_MS, MAX_LEAD_MS
from wordcue.captions.time_rules import TimeRules, columns
from wordcue.core.track import Cue
from wordcue.timing.spreading import share_out

# A breach may be traded for lighter ones.
WEIGHTS = {
    "order": 256,
    "overlap": 64,
    "gap": 32,
    "max-duration": 16,
    "min-duration": 8,
    "shot-change": 4,
    "short-gap": 2,
    "reading-speed": 1,
    None: 0,
}
SHORTENING = 4  # times as costly as lengthening, since it may hide words that are still being said
TOGETHER_MS = 500  # overlapping cues that start within this are said at once
SHORTEST_MS = 100  # for a cue that is made to share its time


class Ending(NamedTuple):
    """The least is the best."""

    weight: int
    lacking_ms: int  # to be read, or to last the minimum
    change_ms: int
    end_ms: int


class Retimer:
    def __init__(self, times: TimeRules) -> None:
        self.times = times
        self.least_room_ms = SHORTEST_MS + 2 * times.gap_ms

    def around(self, time_ms: float) -> list[int]:
        """The nearest times before and after that are on a frame, and that the file can state."""
        times = self.times
        if not times.on_frames:
            return self._steps_around(time_ms)
        frame, step_ms = time_ms * times.frames.per_ms, times.precision_ms
        return [round(each / times.frames.per_ms / step_ms) * step_ms for each in (math.floor(frame), math.ceil(frame))]

    def _steps_around(self, time_ms: float) -> list[int]:
        step_ms = self.times.precision_ms
        return [math.floor(time_ms / step_ms) * step_ms, math.ceil(time_ms / step_ms) * step_ms]

    def in_turn(self, cues: Sequence[Cue]) -> list[Cue]:
        """Cues that come up together share their time by length, since trimming would leave nothing of the first."""
        shared = list(cues)
        first = 0
        for after, cue in enumerate(cues, 1):
            next_ms = cues[after].start_ms if after < len(cues) else math.inf
            if next_ms < min(cue.end_ms, cue.start_ms + TOGETHER_MS) or next_ms == cue.start_ms:
                continue
            if after - first > 1:
                shared[first:after] = self._shared(cues[first:after], next_ms)
            first = after
        return shared

    def _shared(self, pile: Sequence[Cue], next_ms: float) -> Sequence[Cue]:
        start_ms = pile[0].start_ms
        wanted_ms = max(start_ms + len(pile) * self.least_room_ms, *(cue.end_ms for cue in pile))
        spare_ms = min(wanted_ms, next_ms, pile[-1].start_ms + self.times.rules.max_duration_ms * len(pile)) - start_ms
        spare_ms -= len(pile) * self.least_room_ms
        if spare_ms < -1 or wanted_ms > max(start_ms + TOGETHER_MS, *(cue.end_ms for cue in pile)):
            return pile
        spans = share_out([columns(cue) + 10 for cue in pile], start_ms, start_ms + int(spare_ms))
        starts = [start_ms]
        for number, (before, cue, span) in enumerate(zip(pile, pile[1:], spans[1:], strict=False), 1):
            fair_ms = min(span[0] + number * self.least_room_ms, max(before.end_ms, cue.start_ms))
            starts.append(max(self.around(max(fair_ms, starts[-1] + self.least_room_ms))[0], cue.start_ms))
        if starts[-1] >= next_ms:
            return pile
        ends = [*starts[1:], max(cue.end_ms for cue in pile)]
        return [_timed(*each) for each in zip(pile, starts, ends, strict=True)]

    def retimed(self, cues: Sequence[Cue]) -> Iterator[Cue]:
        """One sweep. Each step settles a cue's start together with the end of the cue before."""
        readings_ms = list(map(self.times.reading_ms, cues))
        nexts_ms = [*(cue.start_ms for cue in cues[1:]), None]
        before: tuple[Cue, float, Ending] | None = None
        for cue, reading_ms, next_ms in zip(cues, readings_ms, nexts_ms, strict=True):
            start_ms, ending = cue.start_ms, self._ending(cue.start_ms, cue.end_ms, next_ms, reading_ms)
            earlier = before[2] if before else Ending(0, 0, 0, 0)
            if weight := earlier.weight + self._start_weight(start_ms) + ending.weight:
                for option_ms in self._starts(cue, reading_ms, next_ms, ending, before):
                    own = self._ending(option_ms, cue.end_ms, next_ms, reading_ms)
                    other = (
                        self._ending(before[0].start_ms, before[0].end_ms, option_ms, before[1]) if before else earlier
                    )
                    if (total := other.weight + self._start_weight(option_ms) + own.weight) < weight:
                        weight, start_ms, ending, earlier = total, option_ms, own, other
            if before:
                yield _timed(before[0], before[0].start_ms, earlier.end_ms)
            before = _timed(cue, start_ms, cue.end_ms), reading_ms, ending
        if before:
            yield _timed(before[0], before[0].start_ms, before[2].end_ms)

    def _start_weight(self, start_ms: int) -> int:
        return 0 if self.times.may_start(start_ms) else WEIGHTS["shot-change"]

    def _starts(
        self, cue: Cue, reading_ms: float, next_ms: int | None, ending: Ending, before: tuple[Cue, float, Ending] | None
    ) -> list[int]:
        """Other starts worth trying, the best first: those that a cut asks for, and those that make room."""
        times, frames, start_ms = self.times, self.times.frames, cue.start_ms
        least_ms = times.rules.min_duration_ms
        wanted: list[float] = []
        if ending.lacking_ms and next_ms is not None:
            wanted += [next_ms - times.gap_ms - needed_ms for needed_ms in (least_ms, max(least_ms, reading_ms))]
        if before and before[2].lacking_ms:
            wanted += [
                before[0].start_ms + times.gap_ms + needed_ms for needed_ms in (least_ms, max(least_ms, before[1]))
            ]
        free_ms = before[0].end_ms + times.gap_ms if before else 0
        earliest_ms = max(start_ms - MAX_LEAD_MS, min(free_ms, start_ms - MAX_LAG_MS))
        near = (
            each
            for time_ms in wanted
            if earliest_ms <= time_ms <= start_ms + MAX_LAG_MS
            for each in self.around(time_ms)
        )
        options = sorted(near, key=lambda option_ms: abs(option_ms - start_ms))
        if not times.may_start(start_ms):
            options[:0] = (self._at(frame) for frame in frames.starts_for(frames.nearest(start_ms)))
        after_ms = before[0].start_ms if before else -1
        return [each for each in dict.fromkeys(options) if after_ms < each and (next_ms is None or each < next_ms)]

    def _at(self, frame: int) -> int:
        return round(frame / self.times.frames.per_ms / self.times.precision_ms) * self.times.precision_ms

    def _ending(self, start_ms: int, end_ms: int, next_ms: int | None, reading_ms: float) -> Ending:
        """The best end for a cue that now ends at `end_ms`."""
        times = self.times
        needed_ms = max(reading_ms, times.rules.min_duration_ms)

        def rated(option_ms: int) -> Ending:
            broken = times.duration_rules(option_ms - start_ms, reading_ms)
            weight = sum(map(WEIGHTS.__getitem__, broken))
            if next_ms is not None:
                weight += WEIGHTS[times.gap_rule(start_ms, option_ms, next_ms)]
            if not times.may_end(option_ms, next_ms):
                weight += WEIGHTS["shot-change"]
            lacking_ms = max(math.ceil(start_ms + needed_ms - option_ms), 0) if broken else 0
            return Ending(weight, lacking_ms, max(option_ms - end_ms, SHORTENING * (end_ms - option_ms)), option_ms)

        now = rated(end_ms)
        if not now.weight:
            return now
        best = min(map(rated, self._ends(start_ms, end_ms, next_ms, needed_ms)))
        gains = best.weight < now.weight or (best.weight == now.weight and best.lacking_ms + 50 < now.lacking_ms)
        # An overlap that can't be mended is no reason to move an end.
        return best if gains and (best.weight < WEIGHTS["overlap"] or now.weight >= WEIGHTS["order"]) else now

    def _ends(self, start_ms: int, end_ms: int, next_ms: int | None, needed_ms: float) -> set[int]:
        times, frames, rules = self.times, self.times.frames, self.times.rules
        read_ms = start_ms + max(min(needed_ms, rules.max_duration_ms), SHORTEST_MS)
        wanted = [read_ms, start_ms + rules.max_duration_ms] if end_ms > start_ms + rules.max_duration_ms else [read_ms]
        target_ms = min(max(end_ms, read_ms), start_ms + rules.max_duration_ms)
        exact: list[int] = []
        if next_ms is not None and next_ms - target_ms < max(rules.close_gaps_ms, times.gap_ms) + MAX_LEAD_MS:
            closed_ms = next_ms - times.gap_ms
            wanted.append(closed_ms)
            if rules.report_short_gaps and next_ms - rules.close_gaps_ms >= end_ms - MAX_LEAD_MS:
                wanted.append(next_ms - rules.close_gaps_ms)
            if next_ms not in self.around(next_ms):  # off the frames, so no frame is just the gap before it
                exact = self._steps_around(closed_ms)
            target_ms = min(target_ms, closed_ms)
        if frames.cuts:
            first, last = frames.nearest(min(end_ms, target_ms)), frames.nearest(target_ms)
            cuts = frames.cuts_between(max(first, frames.nearest(start_ms)) - frames.cut_zone, last + frames.cut_zone)
            exact += [self._at(cut + side) for cut in cuts for side in (-frames.gap, -frames.cut_zone, frames.cut_zone)]
        return {*exact, *(each for time_ms in wanted for each in self.around(time_ms))}


def _timed(cue: Cue, start_ms: int, end_ms: int) -> Cue:
    """The words keep their own times, since the speech has not moved."""
    return cue if (start_ms, end_ms) == (cue.start_ms, cue.end_ms) else replace(cue, start_ms=start_ms, end_ms=end_ms)
