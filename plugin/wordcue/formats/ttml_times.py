"""TTML's ways of telling the time: by the clock, in frames, in ticks, or as SMPTE timecode."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from wordcue.formats.clock import timestamp
from wordcue.formats.timecode import NTSC, Timeline

APPLE_NTSC = "999 1000"  # how iTT spells 1000/1001
_CLOCK = re.compile(r"(\d{1,9}):(\d\d?):(\d\d?(?:[.,]\d{1,20})?)(?:[:;](\d{1,4})(?:\.\d+)?)?")
_OFFSET = re.compile(r"(\d{1,20}(?:\.\d{1,20})?)(h|ms|m|s|f|t|)")
_POSITIVE = re.compile(r"0*[1-9]\d{0,11}(?:\.\d{1,9})?")


@dataclass(frozen=True)
class TimeBase:
    rate: Fraction
    ticks: Fraction  # in a second
    timecode: Timeline | None  # where times are labels of frames

    @staticmethod
    def of(root: Mapping[str, str], frame_rate: Fraction | None) -> "TimeBase":
        """From the attributes of `tt`. `frame_rate` is for a file that gives none."""
        multiplier = " ".join(root.get("frameRateMultiplier", "1 1").replace(":", " ").split())
        numerator, _, denominator = multiplier.partition(" ")
        scale = NTSC if multiplier == APPLE_NTSC else _positive(numerator) / _positive(denominator)
        rate = _positive(root["frameRate"]) * scale if "frameRate" in root else frame_rate or Fraction(30)
        ticks = _positive(root["tickRate"]) if "tickRate" in root else rate if "frameRate" in root else Fraction(1)
        if not 1 <= rate <= 1000:
            raise ValueError(f"{float(rate):g} is not a frame rate")
        drops = root.get("dropMode") == "dropNTSC" and round(rate) in (30, 60)
        rate = round(rate) * NTSC if drops else rate
        return TimeBase(rate, ticks, Timeline(rate, drops) if root.get("timeBase") == "smpte" else None)

    def time_ms(self, text: str) -> int:
        if clock := _CLOCK.fullmatch(text.strip()):
            hours, minutes, seconds = int(clock[1]), int(clock[2]), Fraction(clock[3].replace(",", "."))
            if self.timecode and clock[4]:
                return self.timecode.ms_at(hours, minutes, int(seconds), int(clock[4]))
            return round(1000 * (3600 * hours + 60 * minutes + seconds + int(clock[4] or 0) / self.rate))
        if offset := _OFFSET.fullmatch(text.strip()):
            return round(Fraction(offset[1]) * self._unit_ms(offset[2]))
        raise ValueError(f"{text[:40]!r} is not a time")

    def restamped(self, old: str, time_ms: int) -> str:
        """Another time, told in the same way."""
        if time_ms == self.time_ms(old):
            return old
        time_ms = max(time_ms, 0)
        if offset := _OFFSET.fullmatch(old.strip()):
            unit = offset[2] if offset[2] in ("f", "t", "ms") and self._unit_ms(offset[2]) < 100 else None
            return f"{round(time_ms / self._unit_ms(unit))}{unit}" if unit else f"{time_ms / 1000:.3f}s"
        if old.replace(";", ":").count(":") < 3:
            return timestamp(time_ms)
        if self.timecode:
            return self.timecode.label(self.timecode.frame_at(time_ms))
        frames = min(round(time_ms % 1000 * self.rate / 1000), round(self.rate) - 1)
        return f"{timestamp(time_ms)[:-4]}:{frames:02}"

    def _unit_ms(self, unit: str) -> Fraction:
        fixed = {"h": 3_600_000, "m": 60_000, "s": 1000, "": 1000, "ms": 1}
        return Fraction(fixed[unit]) if unit in fixed else 1000 / (self.rate if unit == "f" else self.ticks)


def _positive(text: str) -> Fraction:
    if not _POSITIVE.fullmatch(text.strip()):
        raise ValueError(f"{text[:40]!r} is not a rate")
    return Fraction(text.strip())
