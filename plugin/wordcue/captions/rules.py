"""The caption rules, stated once for the segmenter and for `check`."""

import re
from dataclasses import dataclass

DASHES = "-‐–—"

# The least and most that each number may be. The tops are far above any style guide's, and bound the search.
RANGES: dict[str, tuple[float, float]] = {
    "max_line_length": (4, 200),
    "max_lines": (1, 4),
    "max_words": (0, 100),
    "max_cps": (0, 100),
    "max_wpm": (0, 1000),
    "min_duration_ms": (0, 10_000),
    "max_duration_ms": (200, 60_000),
    "min_gap_frames": (0, 30),
    "close_gaps_ms": (0, 5000),
    "linger_ms": (0, 5000),
    "max_pause_ms": (0, 10_000),
}


@dataclass(frozen=True, slots=True)
class Rules:
    """Limits on cues. Lengths are in columns: a wide character counts two, a combining mark none."""

    max_line_length: int = 42
    max_lines: int = 2
    max_words: int = 0  # in a cue; 0 is no limit
    max_cps: float = 20  # columns a second; 0 is no limit
    max_wpm: float = 0  # words a minute; 0 is no limit
    strict_speed: bool = False  # whether to accept a poorer break for the sake of reading speed
    min_duration_ms: int = 833
    max_duration_ms: int = 7000
    min_gap_frames: int = 2
    close_gaps_ms: int = 500  # a shorter gap between cues is closed to the minimum
    linger_ms: int = 500  # how long a cue stays after its last word, where there is room
    max_pause_ms: int = 1500  # a longer silence ends the cue
    report_short_gaps: bool = False  # whether `check` minds a gap that was not closed
    shot_changes: bool = False
    dialogue_dash: str = "-"  # opens each line where two people share a cue; "" gives each a cue of their own
    dash_first_line: bool = True  # some languages mark only the second speaker
    report_dash_style: bool = False  # whether `check` minds another style of dash
    delivery_format: str = ""  # whose character set `check` holds the text to; by default, the file's own

    def __post_init__(self) -> None:
        for name, (least, most) in RANGES.items():
            value = getattr(self, name)
            kinds = (int, float) if self.__annotations__[name] is float else (int,)
            if type(value) not in kinds or not least <= value <= most:
                kind = "number" if float in kinds else "whole number"
                raise ValueError(f"{name} must be a {kind} from {least} to {most}, not {value!r}")
        for name in ("strict_speed", "report_short_gaps", "shot_changes", "dash_first_line", "report_dash_style"):
            if not isinstance(getattr(self, name), bool):
                raise ValueError(f"{name} must be true or false, not {getattr(self, name)!r}")
        if not isinstance(self.dialogue_dash, str) or not re.fullmatch(f"([{DASHES}] ?)?", self.dialogue_dash):
            raise ValueError(f'dialogue_dash must be a dash, a dash and a space, or "", not {self.dialogue_dash!r}')
        if not isinstance(self.delivery_format, str):
            raise ValueError(f'delivery_format must be a format, such as "scc", not {self.delivery_format!r}')
        if self.min_duration_ms > self.max_duration_ms:
            raise ValueError(
                f"min_duration_ms ({self.min_duration_ms}) must not be over max_duration_ms ({self.max_duration_ms})"
            )


def count_words(text: str) -> int:
    """As the limits count them: a lone mark is no word."""
    return sum(any(map(str.isalnum, part)) for part in text.split())
