"""The rules on a finished cue's times, in milliseconds. `check` reports by them, and `fix` searches by them."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Literal

from wordcue.captions.frames import ASSUMED_RATE, SLOWEST_GRID, USUAL_RATES, Frames
from wordcue.captions.rules import Rules, count_words
from wordcue.core.model import join_words
from wordcue.core.track import Cue
from wordcue.text.width import width

RateSource = Literal["given", "times", "assumed"]


class TimeRules:
    """`precision_ms` is the step in which the cues' file states times."""

    def __init__(
        self,
        cues: Sequence[Cue],
        rules: Rules,
        frame_rate: Fraction | None = None,
        shots_ms: Sequence[int] | None = None,
        precision_ms: int = 1,
    ) -> None:
        self.rules, self.precision_ms = rules, precision_ms
        self.rate, source = frame_rate_of(cues, frame_rate, precision_ms)
        self.on_frames = source != "assumed" and SLOWEST_GRID <= self.rate < 1000
        self.frames = frames = Frames(rules, frame_rate if frame_rate or shots_ms else self.rate, shots_ms)
        self.gap_ms = frames.gap / frames.per_ms
        # Without the video, a gap that would be closed at any rate counts as closed.
        self._closed_ms = self.gap_ms if frame_rate else max(self.gap_ms, 1000 * rules.min_gap_frames / SLOWEST_GRID)
        self._slack_ms = precision_ms - 1

    def reading_ms(self, cue: Cue) -> float:
        """How long the cue's text takes to read."""
        rules = self.rules
        by_columns = 1000 * columns(cue) / rules.max_cps if rules.max_cps else 0.0
        return max(by_columns, 60_000 * count_words(cue.text) / rules.max_wpm) if rules.max_wpm else by_columns

    def duration_rules(self, shown_ms: int, reading_ms: float) -> list[str]:
        """The rules that a cue breaks by being on screen this long."""
        if shown_ms <= 0:
            return ["order"]
        broken = []
        if shown_ms + self._slack_ms < self.rules.min_duration_ms:
            broken.append("min-duration")
        if shown_ms - self._slack_ms > self.rules.max_duration_ms:
            broken.append("max-duration")
        if reading_ms > shown_ms + self.precision_ms:  # both ends were rounded
            broken.append("reading-speed")
        return broken

    def gap_rule(self, start_ms: int, end_ms: int, next_ms: int) -> str | None:
        """The rule that the gap after a cue breaks."""
        gap_ms, rules, step_ms = next_ms - end_ms, self.rules, self.precision_ms
        if gap_ms < 0:
            return "overlap"
        if gap_ms + step_ms <= self.gap_ms:
            return "gap"
        is_short = rules.report_short_gaps and self._closed_ms + step_ms <= gap_ms <= rules.close_gaps_ms - step_ms
        return "short-gap" if is_short and next_ms - self.gap_ms - start_ms + step_ms <= rules.max_duration_ms else None

    def may_start(self, start_ms: int) -> bool:
        return not self.frames.cuts or any(map(self.frames.may_start, self._frames_at(start_ms)))

    def may_end(self, end_ms: int, next_ms: int | None) -> bool:
        """Where a cue runs on into the next, the next one's start decides."""
        if not self.frames.cuts or (next_ms is not None and next_ms - end_ms < self._closed_ms + self.precision_ms):
            return True
        return any(map(self.frames.may_end, self._frames_at(end_ms)))

    def _frames_at(self, time_ms: int) -> set[int]:
        return {self.frames.nearest(time_ms + error_ms) for error_ms in (0, -self._slack_ms / 2, self._slack_ms)}


def frame_rate_of(cues: Sequence[Cue], given: Fraction | None, precision_ms: int = 1) -> tuple[Fraction, RateSource]:
    """The rate given, or else the first usual one whose frames all the times fall on, or else 24."""
    if given:
        return given, "given"
    under_ms, over_ms = max(precision_ms - 0.4, 1), precision_ms / 2 + 0.5  # writers round, or round down
    for rate in USUAL_RATES if cues else ():
        frame_ms = float(1000 / rate)
        times_ms = (time_ms for cue in cues for time_ms in (cue.start_ms, cue.end_ms))
        if all((time_ms + under_ms) % frame_ms <= under_ms + over_ms for time_ms in times_ms):
            return rate, "times"
    return Fraction(ASSUMED_RATE), "assumed"


def lanes(cues: Sequence[Cue]) -> list[list[int]]:
    """The indexes of the cues that take turns in each part of the picture. Signs come and go with the picture."""
    found: dict[Hashable, list[int]] = {}
    for index, cue in enumerate(cues):
        if not is_sign(cue):
            found.setdefault(cue.placement.vertical if cue.placement else "bottom", []).append(index)
    return list(found.values())


def is_sign(cue: Cue) -> bool:
    """ASS has no such kind, but its signs are the events that are set at a point."""
    at_point = cue.placement is not None and cue.placement.x_percent is not None
    return cue.kind == "sign" or (at_point and cue.native is not None and cue.native.format == "ass")


def columns(cue: Cue) -> int:
    return sum(width(join_words(line)) for line in cue.lines)
