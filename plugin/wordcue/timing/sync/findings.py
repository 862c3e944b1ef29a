"""What was wrong with the times, for programs and for people."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from wordcue.core.notices import clock
from wordcue.timing.sync.search import CONVERSIONS

LISTED_BREAKS = 8


class Break(NamedTuple):
    """A place where the offset changes."""

    at_ms: int  # in the media: the start of the first cue after it
    jump_ms: int  # above 0 where the media has something that the subtitles didn't allow for


@dataclass(frozen=True, slots=True)
class Findings:
    """What was wrong. `str` gives it as a phrase."""

    late_ms: int  # at the start, by their own clock; below 0 if the subtitles were early
    rate: float  # the old times were multiplied by this
    breaks: tuple[Break, ...]
    snapped: int  # loosely typed cues, each moved to its own speech
    basis: Literal["words", "pattern"]

    @property
    def in_sync(self) -> bool:
        return not (self.late_ms or self.rate != 1 or self.breaks or self.snapped)

    def __str__(self) -> str:
        parts = []
        if self.late_ms:
            seconds = abs(self.late_ms) / 1000
            parts.append(f"{seconds:.{1 if seconds >= 1 else 2}f} s {'late' if self.late_ms > 0 else 'early'}")
        if self.rate in CONVERSIONS:
            parts.append("{} against {}".format(*CONVERSIONS[self.rate]))
        elif self.rate != 1:
            parts.append(f"drifting {abs(self.rate - 1) * 3600:.1f} s an hour {'early' if self.rate > 1 else 'late'}")
        if self.breaks:
            places = [f"{clock(each.at_ms)[:-2]} ({each.jump_ms / 1000:+.1f} s)" for each in self.breaks]
            count = f"{len(places)} breaks" if len(places) > 1 else "one break"
            parts.append(
                f"{count} at {', '.join(places[:LISTED_BREAKS])}" + " and later" * (len(places) > LISTED_BREAKS)
            )
        if self.snapped:
            parts.append(f"{self.snapped} loosely typed cue{'s' * (self.snapped > 1)}")
        return ", ".join(parts) or "in sync"
