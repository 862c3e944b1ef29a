"""The timing rules in frames, and the rules near a cut. The segmenter and `check` both count with these."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from fractions import Fraction

from wordcue.captions.rules import Rules

ASSUMED_RATE = 24
USUAL_RATES = tuple(map(Fraction, ("24", "24000/1001", "25", "30", "30000/1001", "50", "60", "60000/1001", "48")))
SLOWEST_GRID = 12  # a slide show's frames are too far apart to time speech by
CUT_ZONE_MS = 500


class Frames:
    """Without a video to follow, a frame is a millisecond."""

    def __init__(self, rules: Rules, frame_rate: Fraction | None, shots_ms: Iterable[int] | None = None) -> None:
        rate = frame_rate if frame_rate and SLOWEST_GRID <= frame_rate < 1000 else Fraction(1000)
        self._rate = rate / 1000
        self.per_ms = float(self._rate)
        self.gap = rules.min_gap_frames
        if rate not in USUAL_RATES:  # `check` can't tell such a rate from the times, and will assume its own
            self.gap = max(self.gap, math.ceil(self.gap * rate / ASSUMED_RATE))
        self.shortest = max(math.floor(rate / 50), 1)  # still there when ASS rounds to hundredths
        self.min_duration = max(self.at_least(rules.min_duration_ms), self.shortest)
        self.max_duration = max(math.floor(rules.max_duration_ms * self._rate), self.min_duration)
        self.close_gaps = self.at_least(rules.close_gaps_ms)
        self.cut_zone = round(CUT_ZONE_MS * self._rate)
        self.cuts = sorted(set(map(self.nearest, shots_ms or ()))) if rules.shot_changes else []

    def at_least(self, span_ms: int) -> int:
        return math.ceil(span_ms * self._rate)

    def nearest(self, time_ms: float) -> int:
        return round(time_ms * self.per_ms)

    def to_ms(self, frame: int) -> int:
        return round(frame / self.per_ms)

    def cuts_between(self, first: int, last: int) -> list[int]:
        return self.cuts[bisect_left(self.cuts, first) : bisect_right(self.cuts, last)]

    def cuts_near(self, frame: int) -> list[int]:
        return self.cuts_between(frame - self.cut_zone + 1, frame + self.cut_zone - 1)

    def may_start(self, frame: int) -> bool:
        """A cue starts on a cut or half a second clear of it, or else with the video."""
        near = self.cuts_near(frame)
        return not near or frame in near or frame == 0

    def may_end(self, frame: int) -> bool:
        """A cue that doesn't run on into the next ends the minimum gap before a cut, or half a second clear of it."""
        return not self.cuts_near(frame) or bool(self.cuts_between(frame + self.gap, frame + self.gap))

    def starts_for(self, frame: int) -> list[int]:
        """Where a cue may start whose speech starts at `frame`, the best first."""
        if self.may_start(frame):
            return [frame]
        ranked = []
        for cut in self.cuts_near(frame):
            early, late = max(cut - self.cut_zone, 0), cut + self.cut_zone
            # Speech up to two thirds of the zone before a cut waits for it.
            ranked += [((frame - cut) / 4 if cut < frame else cut - frame, cut)]
            ranked += [(2 * (frame - early) + 0.5, early), (3 * (late - frame) + self.cut_zone, late)]
        return [start for _, start in sorted(ranked) if self.may_start(start)]
