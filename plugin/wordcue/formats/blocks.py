"""What SRT, WebVTT and SBV share: blocks of text under a line of times, and the ways in which a cue is repeated."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

from wordcue.core.styling import PLAIN
from wordcue.core.track import Cue, Native, Placement, Track
from wordcue.formats.caption_file import CaptionFile, Flaw, Input
from wordcue.formats.clock import LOOSE_TIME, parse_clock, restamp_lines, restamped
from wordcue.formats.html_tags import INNER_TIME, Marked
from wordcue.formats.pieces import Piece, lines_of, speakers_in

_WHOLE_TIME = r"(?:\d{1,9}:)?\d\d?:\d\d?[,.]\d{1,9}"
# Any arrow will do. What is hardly one, such as a dash, needs times with fractions: "9:30 - 10:15" is text.
TIMING = re.compile(
    rf"^\s*({LOOSE_TIME})\s*(?:[-–—−=](?: ?[-–—−=]){{0,3}} ?>{{1,2}}|-{{0,2}}[→⟶⇒➔➜]"
    rf"|(?=[^,.]{{0,20}}[,.]\d{{2,3}}(?:\s|$))[-–—−>]{{1,4}})\s*({LOOSE_TIME})(?=\s|$)"
)
_MEANT_AS_TIMING = re.compile(
    rf"\s*-?\d[\d:,.]{{0,20}}:[^>]{{0,40}}(?:->|→)|[^>]{{0,40}}-->\s*\d+:\d|\s*{_WHOLE_TIME}[^\w\u2060]{{0,8}}\d+:\d\d:\d"
)
_DOTTED_TIMING = re.compile(r"\s*\d+\.\d\d\.\d\d[\d.,]*\s*-+>\s*\d")
_CLOCK = re.compile(r"\s*\d+:\d\d:(?:\d\d[,.]\d|\d?$)")  # or what a file that is cut short has left of one
_HIGHLIGHT = re.compile(r"<(?:font|u)\b|\{\\1?c&")
ROLL_PAUSE_MS = 50  # YouTube holds the finished line for 10 ms while it scrolls


@dataclass
class Block:
    start_ms: int
    end_ms: int
    line: int  # of its times, from 0
    written: str
    marked: Marked
    id: str | None = None
    placement: Placement | None = None
    fields: dict[str, str] = field(default_factory=dict)  # for its own format to write again
    row_lines: Sequence[int] = ()
    repeats: list["Block"] = field(default_factory=list)


def times_ms(timing: re.Match[str]) -> tuple[int, int]:
    return parse_clock(timing[1]), parse_clock(timing[2])


def is_meant_as_timing(lines: Sequence[str], number: int) -> bool:
    """By its look, or because it opens with a time and stands under a cue's number."""
    line = lines[number]
    if ":" not in line:
        return ">" in line and _DOTTED_TIMING.match(line) is not None
    if TIMING.match(line) or _MEANT_AS_TIMING.match(line):
        return True
    under_number = number > 0 and lines[number - 1].strip().isdigit() and (number < 2 or not lines[number - 2].strip())
    return under_number and _CLOCK.match(line) is not None


def bad_timing(number: int, cues_before: int, line: str) -> Flaw:
    return Flaw(number + 1, cues_before, f"{line.strip()[:60]!r} is not a start and an end time", loses_text=True)


def text_after_times(number: int, cues_before: int) -> Flaw:
    return Flaw(number + 1, cues_before, "players hide text that is on the line of its times")


def arrow_flaws(number: int, cues_before: int, timing: re.Match[str]) -> list[Flaw]:
    arrow = timing.string[timing.end(1) : timing.start(2)].strip()
    return (
        [] if arrow == "-->" else [Flaw(number + 1, cues_before, f"players skip a cue whose arrow is {arrow}, not -->")]
    )


def caption_file(
    source: Input, format: str, blocks: list[Block], flaws: list[Flaw], timing: re.Pattern[str] = TIMING
) -> CaptionFile:
    for index, block in enumerate(blocks):
        flaws += [Flaw(block.line + 1, index, fault, kind="tag") for fault in block.marked.faults]
    rolls_up = _rolls_up(blocks)
    shown = unrolled(blocks) if rolls_up else _without_karaoke(blocks)
    owners = {each.line: index for index, block in enumerate(shown) for each in (block, *block.repeats)}
    flaws = [
        flaw._replace(cues_before=owners.get(blocks[flaw.cues_before].line, 0))
        if flaw.cues_before < len(blocks)
        else flaw._replace(cues_before=len(shown))
        for flaw in flaws
    ]
    heads = {block.line for block in blocks}
    owned: dict[int, int | None] = {**dict.fromkeys(heads), **owners}
    owned |= {
        number: owned[block.line] for block in blocks for number in block.row_lines if "<" in source.lines[number]
    }
    word_times = any(block.marked.has_word_times for block in shown)
    cues = tuple(_cue(block, format, among_timed=word_times) for block in shown)
    track = Track(cues, speakers=speakers_in(cues), word_times=word_times)
    spell = partial(restamped, mark="," if format == "srt" else ".")
    restamp = partial(restamp_lines, source.lines, owned, lambda n: timing if n in heads else INNER_TIME, spell)
    return CaptionFile(source, format, track, tuple(sorted(flaws)), 1, restamp, rolls_up)


def _cue(block: Block, format: str, *, among_timed: bool) -> Cue:
    marked, fields = block.marked, block.fields
    if (marked.features or among_timed) and not marked.has_word_times and block.written:
        fields = fields | {"markup": block.written}
    native = Native(format, tuple(fields.items()), tuple(marked.features)) if fields or marked.features else None
    lines = lines_of(marked.pieces, block.start_ms, block.end_ms)
    placement = marked.overrides.placement(block.placement)
    return Cue(block.start_ms, block.end_ms, lines, block.id, placement=placement, native=native)


def _without_karaoke(blocks: list[Block]) -> list[Block]:
    """Karaoke in SRT repeats a cue end to end while a colour moves along it."""
    shown: list[Block] = []
    lit = -1  # where the cue's highlight has got to
    for block in blocks:
        place = mark.start() if (mark := _HIGHLIGHT.search(block.written)) else None
        moves_on = lit >= 0 if place is None else place > lit
        if moves_on and shown and (shown[-1].end_ms, shown[-1].marked.text) == (block.start_ms, block.marked.text):
            shown[-1].end_ms = block.end_ms
            shown[-1].repeats.append(block)
        else:
            shown.append(block)
            lit = -1
        lit = lit if place is None else place
    if highlights := {mark for block in shown if block.repeats for mark in _moving_marks(block)}:
        for block in shown:
            _put_out(block, highlights)
    return shown


def _moving_marks(block: Block) -> set[str]:
    """The colours, and "underline", that some of the text has in only some of the repeats."""
    showings = [[piece.style for piece in each.marked.pieces for _ in piece.text] for each in (block, *block.repeats)]
    marks: set[str | None] = set()
    for styles in zip(*showings, strict=True):
        colours = [style.colour for style in styles]
        if len(set(colours)) > 1:
            marks.add(min(filter(None, colours), key=colours.count))
        if len({style.underline for style in styles}) > 1:
            marks.add("underline")
    return {mark for mark in marks if mark}


def _put_out(block: Block, highlights: set[str]) -> None:
    """The highlight is no style of the words. Under it they have the colour that they have in another repeat."""
    showings = [[piece for piece in each.marked.pieces for _ in piece.text] for each in (block, *block.repeats[-1:])]
    pieces = []
    for character, *versions in zip(block.marked.text, *showings, strict=True):
        style = versions[0].style
        colour = next((each.style.colour for each in versions if each.style.colour not in highlights), None)
        style = replace(style, colour=colour, underline=style.underline and "underline" not in highlights)
        pieces.append(Piece(character, PLAIN if style == PLAIN else style, versions[0].speaker))
    block.marked.pieces, block.written = pieces, ""


def _rows(block: Block) -> list[str]:
    return [" ".join(row.split()) for row in block.marked.text.split("\n") if row.strip()]


def _carried_rows(before: Block, block: Block) -> int:
    """How many rows at the top of a block were at the bottom of the one just before."""
    old, new = _rows(before), _rows(block)
    if abs(block.start_ms - before.end_ms) > ROLL_PAUSE_MS:
        return 0
    return next((count for count in range(min(len(old), len(new), 4), 0, -1) if old[-count:] == new[:count]), 0)


def _rolls_up(blocks: Sequence[Block]) -> bool:
    """Lines scroll, as in YouTube's automatic captions, if most cues of several lines open with the last one's end."""
    scrolled = tall = 0
    for before, block in pairwise(blocks):
        if (rows := len(_rows(block))) > 1:
            tall += 1
            scrolled += 0 < _carried_rows(before, block) < rows
    has_holds = any(block.end_ms - block.start_ms <= ROLL_PAUSE_MS for block in blocks)
    return 2 * scrolled > tall and (scrolled >= 3 or has_holds)


def unrolled(blocks: Sequence[Block]) -> list[Block]:
    """Each line once, in the block where it first comes."""
    carried = [0, *(_carried_rows(before, block) for before, block in pairwise(blocks))]
    shown: list[Block] = []
    for block, count in zip(blocks, carried, strict=True):
        rows = len(_rows(block))
        if shown and count == rows and (rows == 0 or block.end_ms - block.start_ms <= ROLL_PAUSE_MS or rows > 1):
            shown[-1].repeats.append(block)
            shown[-1].end_ms = block.end_ms if rows else shown[-1].end_ms
        elif rows:
            # A line that is sung twice is carried once.
            block.marked.pieces = _after_rows(block.marked.pieces, min(count, rows - 1))
            block.written, block.placement, block.fields = "", None, {}
            block.marked.features.clear()
            shown.append(block)
    return shown


def _after_rows(pieces: list[Piece], count: int) -> list[Piece]:
    text = "".join(piece.text for piece in pieces)
    cut = [0, *(row.end() for row in re.finditer(r"\S.*", text))][count]
    kept = []
    for piece in pieces:
        if cut < len(piece.text) or cut <= 0:
            kept.append(piece._replace(text=piece.text[max(cut, 0) :]))
        cut -= len(piece.text)
    return kept
