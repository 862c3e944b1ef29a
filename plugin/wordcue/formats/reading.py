"""Anyone's SRT, WebVTT or ASS as cues of plain text.

pysubs2 is not used: it takes WebVTT's identifiers and notes for text, loses text that looks like ASS markup, ignores an
ASS file's column order, and passes over a cue that it can't read without a word.
"""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from wordcue.core.errors import WordcueError
from wordcue.core.files import read_text
from wordcue.core.model import Word
from wordcue.core.track import Cue, Track
from wordcue.formats.ass import EFFECT_NAME
from wordcue.formats.escapes import restore
from wordcue.timing.spreading import spread

LIMIT_MB = 100
DIRECTION_MARKS = "\u200e\u200f\ufeff"

_VTT_TIME = r"(?:(\d{1,9}):)?([0-5]\d):([0-5]\d)\.(\d{3})"
_VTT_TIMING = re.compile(rf"[ \t\f]*{_VTT_TIME}[ \t\f]*-->[ \t\f]*{_VTT_TIME}(?!\d)", re.ASCII)
_LOOSE_TIME = r"(?:(\d{1,9}):)?(\d\d?):(\d\d?)(?:(?:[,.] ?|:(?=\d{3}))(\d{1,9}))?"
_LOOSE_TIMING = re.compile(rf"\s*{_LOOSE_TIME}\s*[-–—]{{1,3}} ?>\s*{_LOOSE_TIME}(?:\s|$)")
_MEANT_AS_TIMING = re.compile(r"\s*-?\d[\d:,.]{0,20}:[^>]{0,40}->|[^>]{0,40}-->\s*\d+:\d")
_VTT_SIGNATURE = re.compile(r"\s*WEBVTT", re.IGNORECASE)
_VTT_NOT_TEXT = re.compile(r"NOTE\b|STYLE\b|REGION\b", re.IGNORECASE)
_VTT_TAG = re.compile(r"<(/?)([^\s.>]*)[^>]*>?")
_VTT_SPANS = ("c", "i", "b", "u", "v", "lang", "ruby")
_DEEPEST_SPAN = 32
_SRT_MARKUP = re.compile(
    r"</?(?:[ibus]|em|strong|ruby|rt|c(?:\.[^<>\s]*)?|(?:font|span|v|lang)(?:\s[^<>]*)?|[\d:]+\.\d{3})>"
    r"|\{\\[^{}]*\}|\{/?[ibu]\}",
    re.IGNORECASE,
)
_SRT_BREAK = re.compile(r"<br ?/?>|\\N|<BR>")
_HIGHLIGHT = re.compile(r"<(?:font|u)\b|\{\\1?c&")
_ENTITY = re.compile(r"&#?\w{1,32};")
_ASS_SECTION = re.compile(r"^\[(?:Script Info|Events)\]", re.IGNORECASE | re.MULTILINE)
_ASS_MARKUP = re.compile(r"\\[{}Nnh]|\{[^{}]*\}")
_ASS_ESCAPES = {r"\{": "{", r"\}": "}", r"\N": "\n", r"\n": "\n", r"\h": "\u00a0"}
_ASS_COLUMNS = ["layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text"]
_ASS_DRAWING = re.compile(r"\\p[1-9]")


class Flaw(NamedTuple):
    line: int
    cues_before: int
    message: str
    loses_text: bool = True


@dataclass(frozen=True)
class CaptionFile:
    cues: tuple[Cue, ...]
    flaws: tuple[Flaw, ...]
    precision_ms: int


@dataclass
class _Event:
    start_ms: int
    end_ms: int
    rows: list[str]  # as written, markup and all


def read_cues(path: Path) -> tuple[Cue, ...]:
    return read_track(path).cues


def read_track(path: str | Path, *, encoding: str | None = None) -> Track:
    """The cues, with each word's time spread over its cue. A file with a cue that can't be read is refused."""
    file = read_caption_file(Path(path), encoding=encoding)
    if flaw := next((flaw for flaw in file.flaws if flaw.loses_text), None):
        raise WordcueError(f"{path}, line {flaw.line}: {flaw.message}. Correct that line.")
    return Track(file.cues)


def read_caption_file(path: Path, *, encoding: str | None = None) -> CaptionFile:
    """All that can be read, and what could not. The content tells the format, whatever the name."""
    text = read_text(path, LIMIT_MB, encoding).lstrip("\ufeff").replace("\0", "\ufffd")
    lines = text.split("\n")
    flaws: list[Flaw] = []
    if _VTT_SIGNATURE.match(text):
        events, plain, precision_ms = _vtt_events(lines, flaws), _vtt_text, 1
    elif _ASS_SECTION.search(text) and not any(map(_LOOSE_TIMING.match, lines)):
        events, plain, precision_ms = _ass_events(lines, flaws), _ass_text, 10
    else:
        events, plain, precision_ms = _srt_events(lines, flaws), _srt_text, 1
        if not events and (text.strip() or path.suffix.lower() != ".srt"):  # an SRT of no speech is empty
            raise WordcueError(f"{path}: no cues found. Give an SRT, WebVTT or ASS file.")
    cues = tuple(_cue(*shown) for shown in _without_karaoke(events, plain))
    return CaptionFile(cues, tuple(flaws), precision_ms)


def _without_karaoke(events: list[_Event], plain: Callable[[str], str]) -> list[tuple[int, int, str]]:
    """Karaoke in SRT, and in some ASS, repeats a cue end to end while a colour moves along it."""
    cues: list[tuple[int, int, str]] = []
    lit = -1  # where the cue's highlight has got to
    for event in events:
        written = "\n".join(event.rows)
        text = restore(plain(written))
        place = mark.start() if (mark := _HIGHLIGHT.search(written)) else None
        moves_on = lit >= 0 if place is None else place > lit
        if moves_on and cues and cues[-1][1:] == (event.start_ms, text):
            cues[-1] = (cues[-1][0], event.end_ms, text)
        else:
            cues.append((event.start_ms, event.end_ms, text))
            lit = -1
        lit = lit if place is None else place
    return cues


def _cue(start_ms: int, end_ms: int, text: str) -> Cue:
    rows = [words for row in text.split("\n") if (words := _words(row.strip().strip(DIRECTION_MARKS)))]
    timed = iter(spread([word for row in rows for word in row], start_ms, end_ms))
    return Cue(start_ms, end_ms, tuple(tuple(next(timed) for _ in row) for row in rows))


def _words(row: str) -> list[Word]:
    plain = [Word(text, 0, 0) for text in row.replace("\t", " ").split(" ") if text]
    if row.isascii() and all(any(map(str.isalnum, word.text)) for word in plain):
        return plain
    from wordcue.text.words import split_words  # its dictionaries are slow to load

    return split_words(row) or plain


def _times_ms(timing: re.Match[str]) -> tuple[int, int]:
    def time_ms(hours: str, minutes: str, seconds: str, fraction: str) -> int:
        return ((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int(fraction[:3].ljust(3, "0"))

    fields = timing.groups("0")
    return time_ms(*fields[:4]), time_ms(*fields[4:])


def _bad_timing(number: int, cues_before: int, line: str) -> Flaw:
    return Flaw(number, cues_before, f"{line.strip()[:60]!r} is not a start and an end time")


def _srt_events(lines: list[str], flaws: list[Flaw]) -> list[_Event]:
    """A cue runs to the next cue's number or times, since people leave blank lines out and put them in."""
    heads = [
        n for n, line in enumerate(lines) if ">" in line and (_LOOSE_TIMING.match(line) or _MEANT_AS_TIMING.match(line))
    ]
    numbered = bool(heads) and "".join(lines[: heads[0]]).strip()[-1:].isdigit()
    events: list[_Event] = []
    for head, following in pairwise([*heads, len(lines)]):
        rows = lines[head + 1 : following]
        filled = [n for n, row in enumerate(rows) if row.strip()]
        if following < len(lines) and filled and rows[last := filled[-1]].strip().strip("\ufeff").isdigit():
            after_blank, before_blank = last > 0 and not rows[last - 1].strip(), last < len(rows) - 1
            if (after_blank and (numbered or not before_blank)) or (numbered and not before_blank):
                del rows[last]
        if timing := _LOOSE_TIMING.match(lines[head]):
            events.append(_Event(*_times_ms(timing), [row for row in rows if row.strip()]))
        else:
            flaws.append(_bad_timing(head + 1, len(events), lines[head]))
    return events


def _srt_text(written: str) -> str:
    text = _SRT_MARKUP.sub("", _SRT_BREAK.sub("\n", written))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _vtt_events(lines: list[str], flaws: list[Flaw]) -> list[_Event]:
    """As the standard says, but that a file with no standard times at all is read as SRT's would be."""
    arrows = [n for n, line in enumerate(lines) if n and "-->" in line]
    timing_of = _VTT_TIMING.match
    if not any(timing_of(lines[n]) for n in arrows):
        loose = [n for n in arrows if _LOOSE_TIMING.match(lines[n])]
        if 2 * len(loose) > len(arrows):
            timing_of = _LOOSE_TIMING.match
            flaws.append(Flaw(loose[0] + 1, 0, "browsers skip every cue, as times must be like 00:01:02.500", False))
    events: list[_Event] = []
    for head, following in pairwise([*arrows, len(lines)]):
        rows = lines[head + 1 : following]
        if timing := timing_of(lines[head]):
            if following < len(lines) and len(rows) > 2 and rows[-1] and rows[-2].isspace():
                rows[-2] = ""  # the blank line before an identifier, saved with a space in it
            shown = rows.index("") if "" in rows else len(rows)
            events.append(_Event(*_times_ms(timing), rows[:shown]))
            if (stray := _stray_text(rows, shown, before_cue=following < len(lines))) is not None:
                flaws.append(Flaw(head + 2 + stray, len(events), "text after a blank line belongs to no cue"))
        elif _MEANT_AS_TIMING.match(lines[head]):
            flaws.append(_bad_timing(head + 1, len(events), lines[head]))
    return events


def _stray_text(rows: list[str], first: int, *, before_cue: bool) -> int | None:
    """Where a block starts that is no note, style or region, nor the next cue's identifier."""
    in_style = False  # style sheets are often saved with blank lines in them
    for n in range(first + 1, len(rows) - before_cue):
        if rows[n].strip() and not rows[n - 1]:
            if not (in_style or _VTT_NOT_TEXT.match(rows[n]) or rows[n].strip().isdigit()):
                return n
            in_style = in_style or rows[n].startswith("STYLE")
    return None


def _vtt_text(written: str) -> str:
    """Without the readings of ruby, which stand above the line."""
    first, *parts = _VTT_TAG.split(written)
    shown = [first]
    spans = [""]
    for closes, name, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if not closes:
            if (name in _VTT_SPANS or (name, spans[-1]) == ("rt", "ruby")) and len(spans) < _DEEPEST_SPAN:
                spans.append(name)
        elif name and name == spans[-1]:
            spans.pop()
        elif (name, spans[-1]) == ("ruby", "rt"):
            del spans[-2:]
        if "rt" not in spans:
            shown.append(text)
    return "".join(map(html.unescape, shown))


def _ass_events(lines: list[str], flaws: list[Flaw]) -> list[_Event]:
    columns = _ASS_COLUMNS
    events: list[_Event] = []
    for number, line in enumerate(lines, 1):
        kind, _, rest = line.partition(":")
        kind = kind.strip().lower()
        if kind == "format" and "text" in (named := rest.lower().replace(" ", "").split(",")):
            columns = named
        elif kind == "dialogue":
            fields = dict(zip(columns, rest.split(",", len(columns) - 1), strict=False))
            timing = _LOOSE_TIMING.match(f"{fields.get('start')} --> {fields.get('end')}")
            if timing is None or "text" not in fields:
                flaws.append(Flaw(number, len(events), f"{line[:60]!r} does not have the columns {', '.join(columns)}"))
            elif fields.get("name") != EFFECT_NAME and not _ASS_DRAWING.search(fields["text"]):
                events.append(_Event(*_times_ms(timing), [fields["text"]]))
    return sorted(events, key=lambda event: event.start_ms)  # their order in the file means nothing


def _ass_text(written: str) -> str:
    return _ASS_MARKUP.sub(lambda markup: _ASS_ESCAPES.get(markup[0], ""), written)
