"""Clock times as text."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from wordcue.formats.caption_file import Move

# A time as people type it: the hours and the fraction may be missing.
LOOSE_TIME = r"(?:\d{1,9}:(?=\d\d?:\d\d?(?!\d)))?\d{1,4}:\d\d?(?:(?:[,.] ?|:(?=\d{3}))\d{1,9})?"
_PARTS = re.compile(r"(?:(\d+):(?=\d+:\d\d?(?!\d)))?(\d+):(\d\d?)(?:([,.:] ?)(\d+))?")


def timestamp(time_ms: int, decimal_mark: str = ".") -> str:
    seconds, milliseconds = divmod(max(time_ms, 0), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimal_mark}{milliseconds:03}"


def parse_clock(text: str) -> int:
    """The milliseconds of a `LOOSE_TIME`."""
    hours, minutes, seconds, _, fraction = _parts(text)
    return ((int(hours or 0) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int(fraction[:3].ljust(3, "0"))


def restamped(old: str, time_ms: int, digits: int = 3, *, has_hours: bool = True, mark: str = ".") -> str:
    """Another time, spelt as the old one was as far as a format with these digits and fields allows."""
    if time_ms == parse_clock(old):
        return old
    hours, _, _, old_mark, _ = _parts(old)
    step_ms = 10 ** (3 - digits)
    seconds, fraction = divmod((time_ms + step_ms // 2) // step_ms, 10**digits)
    minutes, seconds = divmod(seconds, 60)
    lead = f"{minutes:02}"
    if hours or (has_hours and minutes >= 60):
        lead = f"{minutes // 60:0{len(hours) or 2}}:{minutes % 60:02}"
    return f"{lead}:{seconds:02}{old_mark or mark}{fraction:0{digits}}"


def restamp_lines(
    lines: Sequence[str],
    owners: Mapping[int, int | None],
    stamps: Callable[[int], re.Pattern[str]],
    spell: Callable[[str, int], str],
    move: Move,
) -> str:
    """`owners` gives the cue of each line with times. Each group that the line's pattern matches is a time."""
    changed = list(lines)
    for number, owner in owners.items():
        changed[number] = stamps(number).sub(partial(_restamp_groups, spell, partial(move, owner)), lines[number])
    return "\n".join(changed)


def _restamp_groups(spell: Callable[[str, int], str], move: Callable[[int], int], match: re.Match[str]) -> str:
    parts, reached = [], match.start()
    for group, old in enumerate(match.groups(), 1):
        parts += [match.string[reached : match.start(group)], spell(old, move(parse_clock(old)))]
        reached = match.end(group)
    return "".join(parts) + match.string[reached : match.end()]


def _parts(text: str) -> tuple[str, ...]:
    parts = _PARTS.fullmatch(text)
    assert parts, text
    return parts.groups("")
