"""YouTube's SBV: plain text under a start and an end."""

import re
from itertools import pairwise

from wordcue.captions.speakers import with_labels
from wordcue.core.model import join_words
from wordcue.formats.blocks import Block, bad_timing, caption_file, times_ms
from wordcue.formats.caption_file import CaptionFile, Input
from wordcue.formats.clock import timestamp
from wordcue.formats.document import Document
from wordcue.formats.escapes import JOINER, one_line, restore
from wordcue.formats.html_tags import Marked
from wordcue.formats.pieces import Piece

_TIME = r"(\d{1,9}:\d\d?:\d\d?\.\d{1,3})"
SIGNATURE = re.compile(rf"^[ \t]*{_TIME}[ \t]*,[ \t]*{_TIME}[ \t]*$", re.MULTILINE)
_MEANT_AS_TIMING = re.compile(r"\s*\d+:\S{1,20}\s*,\s*\d+:\S{1,20}\s*$")
_LIKE_SYNTAX = re.compile(r"^\s*\d+:(?=\S+\s*,\s*\d+:)|\[(?=br\])|--(?=>)")


def read(source: Input) -> CaptionFile:
    lines = source.lines
    heads = [n for n, line in enumerate(lines) if SIGNATURE.match(line) or _is_mistyped_head(lines, n)]
    blocks: list[Block] = []
    flaws = []
    for head, following in pairwise([*heads, len(lines)]):
        if timing := SIGNATURE.match(lines[head]):
            text = "\n".join(lines[head + 1 : following]).strip("\n")
            blocks.append(Block(*times_ms(timing), head, "", Marked([Piece(restore(text.replace("[br]", "\n")))])))
        else:
            flaws.append(bad_timing(head, len(blocks), lines[head]))
    return caption_file(source, "sbv", blocks, flaws, SIGNATURE)


def _is_mistyped_head(lines: list[str], number: int) -> bool:
    return bool(_MEANT_AS_TIMING.match(lines[number])) and (not number or not lines[number - 1].strip())


def write(document: Document) -> str:
    blocks = []
    for cue in with_labels(document.track).cues:
        times = (timestamp(document.offset_ms + time_ms).removeprefix("0") for time_ms in (cue.start_ms, cue.end_ms))
        lines = (_LIKE_SYNTAX.sub(rf"\g<0>{JOINER}", one_line(join_words(line))) for line in cue.lines)
        blocks.append("\n".join([",".join(times), *lines, ""]))
    return "\n".join(blocks)
