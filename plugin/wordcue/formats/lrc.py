"""LRC lyrics: a time before each line and, in the enhanced form, before each word."""

import re
from dataclasses import replace
from functools import partial
from itertools import groupby

from wordcue.core.model import Word, join_words
from wordcue.core.track import Cue, Native, Track
from wordcue.formats.caption_file import CaptionFile, Flaw, Input, Move
from wordcue.formats.document import Document
from wordcue.formats.escapes import JOINER, one_line, restore
from wordcue.formats.karaoke import is_lit, lit_spans, marked_lines
from wordcue.formats.overlaps import single_cues
from wordcue.formats.pieces import OPEN_END_MS, Piece, lines_of

_TIME = r"(?:\d{1,2}:(?=\d\d:\d\d[.,]))?\d{1,5}:\d\d?(?:[.,:]\d{1,3})?"
SIGNATURE = re.compile(rf"^[ \t]*\[{_TIME}\]", re.MULTILINE)
_STAMP = re.compile(rf"[\[<]({_TIME})[\]>]")
_OPENING = re.compile(rf"(?:\s*\[{_TIME}\])+")
_TAG = re.compile(r"\s*\[([a-zA-Z#]\w*)\s*:(.*)\]\s*")
_LIKE_STAMP = re.compile(r"[\[<](?=\d+:\d)")
STEP_MS = 10


def read(source: Input) -> CaptionFile:
    """A line lasts until the next time. Lines at one time, such as a translation, are one cue."""
    tags = [found for found in map(_TAG.fullmatch, source.lines) if found]
    offsets = [tag[2] for tag in tags if tag[1].lower() == "offset" and re.fullmatch(r"\s*[+-]?\d{1,9}\s*", tag[2])]
    lead_ms = int(offsets[-1]) if offsets else 0  # a positive offset makes the words come sooner
    shown, flaws = [], []
    for number, line in enumerate(source.lines):
        if opening := _OPENING.match(line):
            starts_ms = [_time_ms(stamp) - lead_ms for stamp in _STAMP.findall(opening[0])]
            shown += [
                (max(ms, 0), number, _pieces(line[opening.end() :], lead_ms + starts_ms[0] - ms)) for ms in starts_ms
            ]
        elif (
            (shown or _STAMP.search(line))
            and any(map(str.isalnum, line))
            and not _TAG.fullmatch(line)
            and not re.fullmatch(r"\s*\[\D*\]\s*", line)
        ):
            flaws.append(
                Flaw(
                    number + 1, len(shown), f"{line.strip()[:60]!r} does not open with a time, such as [01:02.50]", True
                )
            )
    groups = [
        (ms, list(group)) for ms, group in groupby(sorted(shown, key=lambda each: each[:2]), lambda each: each[0])
    ]
    cues: list[Cue] = []
    owners: dict[tuple[int, int], int] = {}
    for index, (start_ms, group) in enumerate(groups):
        pieces = [piece for _, _, own in group for piece in (Piece("\n"), *own)]
        marks_ms = [piece.start_ms for piece in pieces if piece.start_ms is not None]
        last_ms = marks_ms[-1] if marks_ms and not pieces[-1].text.strip() else max([start_ms, *marks_ms]) + OPEN_END_MS
        end_ms = groups[index + 1][0] if index + 1 < len(groups) else max(last_ms, start_ms)
        if lines := lines_of(pieces, start_ms, end_ms):
            cues.append(Cue(start_ms, end_ms, lines, kind="lyric"))
        owners |= {(number, start_ms): len(cues) - 1 for _, number, _ in group if cues}
    kept = tuple((tag[1], tag[2]) for tag in tags if tag[1].lower() != "offset")
    word_times = any(piece.start_ms is not None for _, _, pieces in shown for piece in pieces)
    track = Track(
        tuple(cues), word_times=word_times, native=Native("lrc", kept, ("the song's tags",)) if kept else None
    )
    return CaptionFile(source, "lrc", track, tuple(flaws), STEP_MS, partial(_restamp, source.lines, owners, lead_ms))


def without_times(text: str) -> str:
    """For lyrics of which only some lines are timed."""
    return "\n".join(_STAMP.sub("", line) for line in text.split("\n") if not _TAG.fullmatch(line))


def _pieces(text: str, lead_ms: int) -> list[Piece]:
    first, *rest = _STAMP.split(text)
    timed = (
        Piece(restore(part), start_ms=_time_ms(stamp) - lead_ms)
        for stamp, part in zip(rest[::2], rest[1::2], strict=True)
    )
    return [Piece(restore(first)), *timed]


def _time_ms(stamp: str) -> int:
    fields = re.split("[.,:]", stamp)
    hours, minutes, seconds, fraction = ["0", *fields, "0"][-4:] if len(fields) == 2 else ["0", *fields][-4:]
    return ((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int(fraction.ljust(3, "0"))


def _restamp(lines: list[str], owners: dict[tuple[int, int], int], lead_ms: int, move: Move) -> str:
    def restamp_line(number: int, line: str) -> str:
        first = _STAMP.search(line) if _OPENING.match(line) else None
        if first is None:
            return line
        own = owners.get((number, max(_time_ms(first[1]) - lead_ms, 0)))

        def moved(stamp: re.Match[str]) -> str:
            old_ms = _time_ms(stamp[1]) - lead_ms
            new_ms = move(owners.get((number, old_ms), own), old_ms)
            return stamp[0] if new_ms == old_ms else stamp[0][0] + _stamp(new_ms + lead_ms) + stamp[0][-1]

        return _STAMP.sub(moved, line)

    return "\n".join(restamp_line(number, line) for number, line in enumerate(lines))


def write(document: Document) -> str:
    """A cue is one line, and a time alone ends it."""
    native, offset_ms = document.track.native, document.offset_ms
    lines = [one_line(f"[{key}:{value}]") for key, value in native.fields] if native and native.format == "lrc" else []
    cues = single_cues(document.track)
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        words = [
            replace(word, joined=False) if not index and row else word
            for row, line in enumerate(cue.lines)
            for index, word in enumerate(line)
        ]
        if (document.karaoke or document.track.word_times) and is_lit(cue):
            text = _with_word_times(replace(cue, lines=(tuple(words),)), offset_ms)
        else:
            text = _escape(join_words(words))
        lines.append(f"[{_stamp(offset_ms + cue.start_ms)}]{text}")
        if following is None or following.start_ms - cue.end_ms >= STEP_MS:
            lines.append(f"[{_stamp(offset_ms + cue.end_ms)}]")
    return "".join(f"{line}\n" for line in lines)


def _with_word_times(cue: Cue, offset_ms: int) -> str:
    def draw(word: Word) -> str:
        return _escape(word.text)

    spans = lit_spans(cue)
    marks = [
        (f"<{_stamp(offset_ms + start_ms)}>", f"<{_stamp(offset_ms + end_ms)}>" * (end_ms != next_ms))
        for (start_ms, end_ms), next_ms in zip(spans, [*(start_ms for start_ms, _ in spans[1:]), None], strict=True)
    ]
    return marked_lines(cue, draw, marks)[0]


def _escape(text: str) -> str:
    return _LIKE_STAMP.sub(rf"\g<0>{JOINER}", one_line(text))


def _stamp(time_ms: int) -> str:
    seconds, hundredths = divmod((max(time_ms, 0) + STEP_MS // 2) // STEP_MS, 100)
    return f"{seconds // 60:02}:{seconds % 60:02}.{hundredths:02}"
