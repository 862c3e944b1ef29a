"""Scenarist SCC: CEA-608 pop-on captions at 29.97 frames a second.

A frame carries two bytes, so each caption is loaded unseen in the second or so before one code shows it.
"""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import Any

from wordcue.captions.dialogue import opening_dash
from wordcue.captions.speakers import with_labels
from wordcue.core.errors import WordcueError
from wordcue.core.model import Word, join_words
from wordcue.core.notices import Notice, clock
from wordcue.core.styling import TextStyle
from wordcue.core.track import Cue, Placement, Track
from wordcue.formats import cea608
from wordcue.formats.blocks import Block, unrolled
from wordcue.formats.caption_file import CaptionFile, Flaw, Input
from wordcue.formats.cea608 import COLUMNS, ERASE_SHOWN, MAX_LINES, SHOW, Unit, twice
from wordcue.formats.colours import WHITE
from wordcue.formats.document import Document
from wordcue.formats.html_tags import Marked
from wordcue.formats.overlaps import single_cues
from wordcue.formats.pieces import OPEN_END_MS, Piece, lines_of
from wordcue.formats.repertoire import lacking, respelling_notices, respelt
from wordcue.formats.timecode import DROP_FRAME_RATES, Timeline
from wordcue.timing.spreading import share_out

SIGNATURE = re.compile(r"\s*Scenarist_SCC", re.IGNORECASE)
RATE = DROP_FRAME_RATES[0]
FRAME_MS = 34
LATE_CAPTION_FRAMES = 30  # a caption that comes late stays this long, if it was meant to
_LINE = re.compile(r"\s*(\d\d[:;.]\d\d[:;.]\d\d[:;.,]\d\d)((?:\s+[0-9a-fA-F]{4})*)\s*")
_SHOWN = str.maketrans(cea608.LOOKALIKES)
_SIDES_PERCENT = {"top": 30, "middle": 55}  # where a caption's first row may lie

Line = tuple[Word, ...]


def read(source: Input) -> CaptionFile:
    """The first channel, decoded by ttconv, which knows pop-on, roll-up and paint-on."""
    from ttconv.scc.reader import to_model

    if not (logger := logging.getLogger("ttconv")).handlers:
        logger.addHandler(logging.NullHandler())  # or Python would print its warnings
    lines, flaws = [], []
    for number, line in enumerate(source.lines, 1):
        if found := _LINE.fullmatch(line):
            lines.append(f"{found[1]}\t{' '.join(found[2].split())}")
        elif line.strip() and not SIGNATURE.match(line) and not line.startswith("//"):
            flaws.append(Flaw(number, 0, f"{line[:40]!r} is not a timecode and pairs of bytes", loses_text=True))
    try:
        paragraphs = [each for part in to_model("\n".join(lines)).get_body() for each in part]
    except (ValueError, AttributeError, RuntimeError, TypeError, KeyError, IndexError) as error:
        raise WordcueError(f"{source.name}: its codes are not valid CEA-608 ({error}). Export it again.") from error
    blocks = [block for block in map(_block, paragraphs) if block.marked.text.strip()]
    rolls_up = any(paragraph.get_region().get_id().startswith("rollup") for paragraph in paragraphs)
    cues = tuple(
        Cue(b.start_ms, b.end_ms, lines_of(b.marked.pieces, b.start_ms, b.end_ms), placement=b.placement)
        for b in (unrolled(blocks) if rolls_up else blocks)
    )
    return CaptionFile(source, "scc", Track(cues), tuple(flaws), FRAME_MS, rolls_up=rolls_up, frame_rate=RATE)


def _block(paragraph: Any) -> Block:
    from ttconv.model import Br
    from ttconv.style_properties import FontStyleType, StyleProperties

    pieces = []
    for span in paragraph:
        if isinstance(span, Br):
            pieces.append(Piece("\n"))
            continue
        colour, decoration = span.get_style(StyleProperties.Color), span.get_style(StyleProperties.TextDecoration)
        code = "#" + bytes(colour.components[:3]).hex().upper() if colour else WHITE
        italic = span.get_style(StyleProperties.FontStyle) is FontStyleType.italic
        style = TextStyle(
            italic,
            underline=bool(decoration and decoration.underline),
            colour=None if code == WHITE else code.replace("#008000", "#00FF00"),
        )
        pieces.append(Piece("".join(text.get_text() for text in span).translate(_SHOWN), style))
    start_ms = round(1000 * (paragraph.get_begin() or 0))
    end_ms = start_ms + OPEN_END_MS if paragraph.get_end() is None else round(1000 * paragraph.get_end())
    top_percent = paragraph.get_region().get_style(StyleProperties.Origin).y.value
    place = (
        Placement("top")
        if top_percent < _SIDES_PERCENT["top"]
        else Placement("middle")
        if top_percent < _SIDES_PERCENT["middle"]
        else None
    )
    return Block(start_ms, end_ms, 0, "", Marked(pieces), placement=place)


@dataclass
class _Schedule:
    """What each frame carries."""

    timeline: Timeline
    pairs: dict[int, int] = field(default_factory=dict)
    breaks: set[int] = field(default_factory=set)  # frames that open a line of the file
    late: list[tuple[Cue, int]] = field(default_factory=list)  # each with its delay in frames
    rewrapped: list[Cue] = field(default_factory=list)

    def send(self, frame: int, unit: Unit) -> None:
        self.pairs.update(enumerate(unit, frame))


def write(document: Document) -> str:
    schedule = _schedule(document)
    frames, lines = sorted(schedule.pairs), []
    for before, frame in pairwise([-2, *frames]):
        if frame > before + 1 or frame in schedule.breaks:
            lines.append(f"\n\n{schedule.timeline.marked_label(frame)}\t")
        else:
            lines.append(" ")
        lines.append(cea608.with_parity(schedule.pairs[frame]))
    return f"Scenarist_SCC V1.0{''.join(lines)}\n\n"


def lacks(text: str) -> str:
    return lacking(text, cea608.characters())


def changes(document: Document) -> list[Notice]:
    schedule = _schedule(document)
    notices = respelling_notices(with_labels(document.track).cues, cea608.characters(), "SCC")
    if cues := schedule.rewrapped:
        message = f"SCC has {COLUMNS} columns and {MAX_LINES} rows, so {len(cues)} of the cues were broken afresh."
        way_out = " --preset broadcast-608 makes cues that fit." * (not document.saves_track)
        notices.append(Notice(message + way_out, "format", ((cue.start_ms, cue.end_ms) for cue in cues)))
    if late := schedule.late:
        cue, frames = max(late, key=lambda each: each[1])
        message = f"An SCC caption takes time to load, so {len(late)} of the cues come late"
        worst = f"by up to {float(frames / RATE):.1f} s, at {clock(cue.start_ms)}"
        notices.append(Notice(f"{message}: {worst}.", "format", ((cue.start_ms, cue.end_ms) for cue, _ in late)))
    return notices


def _schedule(document: Document) -> _Schedule:
    schedule = _Schedule(document.timeline_at(RATE))
    cues = []
    for cue in respelt(single_cues(document.track), cea608.characters(), "SCC"):
        fitted = list(_fitted(cue))
        schedule.rewrapped += [cue] * (fitted != [cue])
        cues += fitted
    free_from = 0  # the hidden memory is in use until the last caption has been shown
    erase_at: int | None = None
    for cue, start, end in schedule.timeline.frames_of(cues):
        units = cea608.loading(cue.lines, document.placement_of(cue))
        shown = start
        if _load_frames(units, free_from, shown, erase_at) is None:
            units = cea608.hurried(units)
        while (frames := _load_frames(units, free_from, shown, erase_at)) is None:
            shown += 1
        for frame, unit in zip(frames, units, strict=True):
            schedule.send(frame, unit)
        if erase_at is not None and erase_at < shown:
            schedule.send(erase_at, twice(ERASE_SHOWN)[: shown - erase_at])
            schedule.breaks |= {erase_at, erase_at + 2}
        schedule.send(shown, twice(SHOW))
        schedule.breaks |= {shown, shown + 2}
        schedule.late += [(cue, shown - start)] * (shown > start)
        free_from = shown + 2
        erase_at = max(end, free_from, shown + min(end - start, LATE_CAPTION_FRAMES))
    if erase_at is not None:
        schedule.send(erase_at, twice(ERASE_SHOWN))
        schedule.breaks.add(erase_at)
    return schedule


def _load_frames(units: Sequence[Unit], first: int, shown: int, erase_at: int | None) -> list[int] | None:
    """Where each unit goes: as late as can be, around the code that erases the caption before. None without room."""
    if shown - first < len(units):
        return None
    frames, frame = [], shown
    for unit in reversed(units):
        frame -= len(unit)
        if erase_at is not None and erase_at < shown and erase_at - len(unit) < frame < erase_at + 2:
            frame = erase_at - len(unit)
        frames.append(frame)
    return frames[::-1] if frame >= first else None


def _fitted(cue: Cue) -> Iterator[Cue]:
    """Within the grid. Each speaker's lines are broken afresh, and more than a screenful is shown in turn."""
    if len(cue.lines) <= MAX_LINES and all(len(join_words(line)) <= COLUMNS for line in cue.lines):
        yield cue
        return
    turn = 0
    numbered = [(turn := turn + bool(opening_dash(line[0].text)), line) for line in cue.lines]
    turns = ([word for _, line in lines for word in line] for _, lines in groupby(numbered, lambda each: each[0]))
    rows = [row for words in turns for row in _balanced([part for word in words for part in _cut(word)])]
    size = -(-len(rows) // -(-len(rows) // MAX_LINES))
    screens = [tuple(rows[first : first + size]) for first in range(0, len(rows), size)]
    weights = [sum(len(join_words(row)) for row in screen) for screen in screens]
    for screen, (start_ms, end_ms) in zip(screens, share_out(weights, cue.start_ms, cue.end_ms), strict=True):
        yield replace(cue, start_ms=start_ms, end_ms=end_ms, lines=screen)


def _cut(word: Word) -> list[Word]:
    if len(word.text) <= COLUMNS:
        return [word]
    return [replace(word, text=word.text[first : first + COLUMNS]) for first in range(0, len(word.text), COLUMNS)]


def _balanced(words: Sequence[Word]) -> list[Line]:
    """As few rows as will do, and as even."""

    def filled(width: int) -> list[Line]:
        rows: list[Line] = []
        for word in words:
            if rows and len(join_words(longer := (*rows[-1], word))) <= width:
                rows[-1] = longer
            else:
                rows.append((word,))
        return rows

    fewest = len(filled(COLUMNS))
    narrowest = min((len(join_words(words)) - fewest) // fewest, COLUMNS)
    return next(rows for width in range(narrowest, COLUMNS + 1) if len(rows := filled(width)) <= fewest)
