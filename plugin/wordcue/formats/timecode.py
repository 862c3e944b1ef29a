"""The editor's timeline: its exact frame rate, where it starts, and the label of each frame."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from wordcue.core.errors import UsageError
from wordcue.core.model import Picture
from wordcue.core.track import Cue

FILES_OWN = "file"
NTSC = Fraction(1000, 1001)
DROP_FRAME_RATES = (30 * NTSC, 60 * NTSC)
STANDARD_RATES = (
    *(Fraction(rate) for rate in (24, 25, 30, 48, 50, 60, 100, 120)),
    *(rate * NTSC for rate in (24, 30, 48, 60, 120)),
)
RATE_WITHOUT_VIDEO = Fraction(24)
MAX_RATE = 240
_TIMECODE = re.compile(r"([01]?[0-9]|2[0-3])[:;]([0-5][0-9])[:;]([0-5][0-9])[:;]([0-9]{2,3})")


@dataclass(frozen=True)
class Timeline:
    rate: Fraction
    drop_frame: bool
    start: str = "00:00:00:00"

    @cached_property
    def start_frame(self) -> int:
        return self._frame_of(*map(int, re.split("[:;]", self.start)))

    @property
    def start_ms(self) -> int:
        """The start for formats without frames. At 23.976, 01:00:00:00 is an hour and 3.6 s."""
        return round(self.start_frame * 1000 / self.rate)

    def frame_at(self, time_ms: int) -> int:
        per_second, scale = self.rate.numerator, self.rate.denominator * 1000
        return self.start_frame + (2 * time_ms * per_second + scale) // (2 * scale)

    def label(self, frame: int) -> str:
        """Hours run on past 23, because labels that wrapped would put cues out of order."""
        per_second, dropped = self._labels_per_second, self._dropped
        tens, rest = divmod(frame, 600 * per_second - 9 * dropped)
        skipped = dropped * (9 * tens + max(rest - dropped, 0) // (60 * per_second - dropped))
        seconds, frames = divmod(frame + skipped, per_second)
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frames:02}"

    def marked_label(self, frame: int) -> str:
        """With the semicolon that says drop-frame, for formats that have no other way to."""
        return (";" if self.drop_frame else ":").join(self.label(frame).rsplit(":", 1))

    def ms_at(self, hours: int, minutes: int, seconds: int, frames: int) -> int:
        """The time of the frame with this label, from 00:00:00:00."""
        return round(self._frame_of(hours, minutes, seconds, frames) * 1000 / self.rate)

    def frames_of(self, cues: Sequence[Cue]) -> Iterator[tuple[Cue, int, int]]:
        """Each cue with its first frame and the one after its last. Editors refuse empty and overlapping cues."""
        starts = [self.frame_at(cue.start_ms) for cue in cues]
        end = self.start_frame
        for index, cue in enumerate(cues):
            start = max(starts[index], end)
            end = max(min([self.frame_at(cue.end_ms), *starts[index + 1 : index + 2]]), start + 1)
            yield cue, start, end

    def _frame_of(self, hours: int, minutes: int, seconds: int, frames: int) -> int:
        minutes += 60 * hours
        return (60 * minutes + seconds) * self._labels_per_second + frames - self._dropped * (minutes - minutes // 10)

    @property
    def _labels_per_second(self) -> int:
        return round(self.rate)

    @property
    def _dropped(self) -> int:
        """The labels that are skipped as each minute starts, but for every tenth: 2 at 29.97, and 4 at 59.94."""
        return self._labels_per_second // 15 if self.drop_frame else 0


def standard_rate(rate: Fraction) -> Fraction:
    """The timeline rate for a video. Phones and screen recorders report an average near one."""
    nearest = min(STANDARD_RATES, key=lambda standard: abs(standard - rate))
    return nearest if abs(nearest - rate) < nearest / 50 else Fraction(max(round(rate), 1))


def parse_rate(rate: str | float | Fraction) -> Fraction:
    """A frame rate as people give it: 25, 23.976, 29,97 or 30000/1001."""
    text = str(rate).strip().lower().removesuffix("fps").strip().replace(",", ".")
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,20}|/[1-9][0-9]{0,8})?", text) or not 1 <= Fraction(text) <= MAX_RATE:
        raise UsageError(f"{rate!r} is not a frame rate. Give one such as 25, 23.976 or 30000/1001.")
    nearest = min(STANDARD_RATES, key=lambda standard: abs(standard - Fraction(text)))
    return nearest if abs(nearest - Fraction(text)) < Fraction(1, 100) else Fraction(text)


def timeline_of(picture: Picture | None, start_timecode: str | None, frame_rate: Fraction | None = None) -> Timeline:
    """The timeline that starts at `start_timecode`, or else at the file's own timecode, or else at zero."""
    rate = frame_rate or (standard_rate(picture.frame_rate) if picture and picture.frame_rate else None)
    if start_timecode is not None and start_timecode.strip().lower() != FILES_OWN:
        return _parse(start_timecode.strip(), rate, "--start-timecode")
    if picture and picture.timecode:
        # Some cameras flag drop-frame at rates that have none.
        own = picture.timecode if rate in DROP_FRAME_RATES else picture.timecode.replace(";", ":")
        return _parse(own, rate, "The file's own timecode")
    return Timeline(rate or RATE_WITHOUT_VIDEO, drop_frame=rate in DROP_FRAME_RATES)


def check_start_timecode(
    start_timecode: str | None, picture: Picture | None, frame_rate: Fraction | None = None
) -> None:
    """Fail now, before any work, if no timeline for this picture can start there."""
    if start_timecode is not None:
        timeline_of(picture, start_timecode, frame_rate)


def _parse(text: str, rate: Fraction | None, what: str) -> Timeline:
    def refuse(reason: str) -> UsageError:
        return UsageError(
            f"{what} {text!r} {reason}. Give --start-timecode as 01:00:00:00, as '01:00:00;00' for drop-frame, "
            f"or as '{FILES_OWN}'."
        )

    if not (parts := _TIMECODE.fullmatch(text)):
        raise refuse("is not a timecode")
    drop_frame = ";" in text
    rate = rate or (DROP_FRAME_RATES[0] if drop_frame else RATE_WITHOUT_VIDEO)
    if drop_frame and rate not in DROP_FRAME_RATES:
        raise refuse(f"is drop-frame, which {float(rate):.5g} frames a second doesn't have")
    timeline = Timeline(rate, drop_frame, ":".join(f"{int(part):02}" for part in parts.groups()))
    if timeline.label(timeline.start_frame) != timeline.start:
        raise refuse(f"names no frame at {float(rate):.5g} frames a second")
    return timeline


def at_rate(timeline: Timeline, rate: Fraction) -> Timeline:
    """For a format with a rate of its own: a timeline that starts in the same second of timecode."""
    if timeline.rate == rate:
        return timeline
    second, _, frames = timeline.start.rpartition(":")
    return Timeline(rate, rate in DROP_FRAME_RATES, f"{second}:{int(int(frames) * rate / timeline.rate):02}")
