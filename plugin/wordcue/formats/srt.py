"""SubRip. Karaoke is a cue for each word and each pause, end to end, so that the text never blinks."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from wordcue.captions.speakers import with_labels
from wordcue.core.model import Word
from wordcue.core.styling import runs_of, styled_parts
from wordcue.core.track import Cue
from wordcue.formats import direction
from wordcue.formats.ass_tags import alignment_of
from wordcue.formats.blocks import (
    TIMING,
    Block,
    arrow_flaws,
    bad_timing,
    caption_file,
    is_meant_as_timing,
    text_after_times,
    times_ms,
)
from wordcue.formats.caption_file import CaptionFile, Flaw, Input
from wordcue.formats.clock import timestamp
from wordcue.formats.document import Document
from wordcue.formats.escapes import JOINER, escape_srt
from wordcue.formats.html_tags import SRT_MARKUP, Marked, Tag, read_tags, switch_tags, with_tags
from wordcue.formats.karaoke import is_lit, lit_spans
from wordcue.formats.pieces import Piece, pieces_of, say_the_same

_ENTITY = re.compile(r"&#?\w{1,32};")
_UNESCAPED = re.compile(rf"[{{}}]|[<\\](?!{JOINER})")  # as someone typed it, which SRT gets back as it was
_BLANK = " \t\f\v\0\x1a"  # old editors and broken downloads leave the last two at a file's end
_CUE_NUMBER = re.compile(r"[\s\ufeff]*#?\d+[.)]?\s*")
_SETTING = re.compile(r"\w+:\S")  # a box, or what is left of WebVTT
_BOX = re.compile(r"\s+X1:\d+ X2:\d+(?: Y1:\d+ Y2:\d+)?")
_LIKE_TIMES = re.compile(r"^([ \d]*\d:)(?=\d[\d:,.]*\W+\d+:\d)", re.MULTILINE)


def read(source: Input) -> CaptionFile:
    """A cue runs to the next cue's number or times, since people leave blank lines out and put them in."""
    lines = source.lines
    heads = [number for number in range(len(lines)) if is_meant_as_timing(lines, number)]
    numbered = bool(heads) and "".join(lines[: heads[0]]).strip()[-1:].isdigit()
    blocks: list[Block] = []
    flaws: list[Flaw] = []
    for head, following in pairwise([*heads, len(lines)]):
        filled = [number for number in range(head + 1, following) if lines[number].strip(_BLANK)]
        if following < len(lines) and filled and _CUE_NUMBER.fullmatch(lines[last := filled[-1]]):
            after_blank, before_blank = last > head + 1 and not lines[last - 1].strip(), last < following - 1
            is_bare = lines[last].strip()[-1].isdigit() and "#" not in lines[last]  # "2." may be the cue's last word
            if (after_blank and (numbered or not before_blank)) or (numbered and is_bare and not before_blank):
                filled.pop()
        if not (timing := TIMING.match(lines[head])):
            flaws.append(bad_timing(head, len(blocks), lines[head]))
            continue
        flaws += arrow_flaws(head, len(blocks), timing)
        written = "\n".join(lines[number].strip("\ufeff") for number in filled)
        box, rest = _BOX.match(lines[head], timing.end()), lines[head][timing.end() :].strip()
        if rest and not _SETTING.match(rest):
            written = f"{rest}\n{written}".rstrip()
            flaws.append(text_after_times(head, len(blocks)))
        block = Block(*times_ms(timing), head, written, _read_text(written), row_lines=filled)
        if box:
            block.fields["box"], block.marked.features["exact positions"] = box[0], None
        if block.marked.overrides.point or _UNESCAPED.search(SRT_MARKUP.sub("", written)):
            block.fields["markup"] = written
        blocks.append(block)
    return caption_file(source, "srt", blocks, flaws)


def _read_text(written: str) -> Marked:
    return read_tags(written, SRT_MARKUP, lambda text: _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def write(document: Document) -> str:
    cues = list(with_labels(document.track).cues)
    if document.karaoke and not document.karaoke_by_preset:  # an editor would show every word's cue on its timeline
        colour = document.style.highlight_colour
        cues = [part for cue in cues for part in (_lit_in_turn(cue, colour) if is_lit(cue) else [cue])]
    offset_ms, directs = document.offset_ms, not direction.is_typed_backwards(cues)
    blocks = []
    for number, cue in enumerate(cues, 1):
        times = f"{timestamp(offset_ms + cue.start_ms, ',')} --> {timestamp(offset_ms + cue.end_ms, ',')}"
        box = (cue.native and cue.native.format == "srt" and cue.native.get("box")) or ""
        text = direction.embedded(_text(cue), cue) if directs else _text(cue)
        blocks.append(f"{number}\n{times}{box}\n{text}\n\n")
    return "".join(blocks)


def _text(cue: Cue) -> str:
    if cue.native and cue.native.format == "srt" and (written := cue.native.get("markup")):
        marked = _read_text(written)
        if say_the_same(marked.pieces, cue) and not marked.faults and marked.overrides.placement() == cue.placement:
            return written
    text = _LIKE_TIMES.sub(rf"\1{JOINER}", with_tags(pieces_of(cue.lines), _tags, escape_srt))
    alignment = alignment_of(cue.placement) if cue.placement else 2
    return text if alignment == 2 else f"{{\\an{alignment}}}{text}"


def _tags(piece: Piece) -> list[Tag]:
    colour = piece.style.colour
    return [*([(f'<font color="{colour[:7]}">', "</font>")] if colour else []), *switch_tags(piece.style)]


def _lit_in_turn(cue: Cue, colour: str) -> Iterator[Cue]:
    def lit(word: Word) -> Word:
        styles = [replace(style, colour=colour) for text, style in styled_parts(word.text, word.runs) for _ in text]
        return replace(word, runs=runs_of(styles))

    shown_until_ms = cue.start_ms
    places = [(row, column) for row, line in enumerate(cue.lines) for column in range(len(line))]
    for (row, column), (start_ms, end_ms) in zip(places, lit_spans(cue), strict=True):
        if start_ms > shown_until_ms:
            yield replace(cue, start_ms=shown_until_ms, end_ms=start_ms)
        if end_ms > start_ms:
            line = cue.lines[row]
            lines = (*cue.lines[:row], (*line[:column], lit(line[column]), *line[column + 1 :]), *cue.lines[row + 1 :])
            yield replace(cue, start_ms=start_ms, end_ms=end_ms, lines=lines)
        shown_until_ms = end_ms
    if cue.end_ms > shown_until_ms:
        yield replace(cue, start_ms=shown_until_ms)
