"""The DS caption text that Avid's SubCap effect imports. It doesn't say its frame rate."""

import re
from itertools import pairwise

from wordcue.core.errors import UsageError
from wordcue.core.model import join_words
from wordcue.core.track import Cue, Track
from wordcue.formats.blocks import bad_timing
from wordcue.formats.caption_file import CaptionFile, Input
from wordcue.formats.document import Document
from wordcue.formats.escapes import JOINER, one_line, restore
from wordcue.formats.overlaps import single_cues
from wordcue.formats.pieces import Piece, lines_of
from wordcue.formats.timecode import DROP_FRAME_RATES, Timeline

SIGNATURE = re.compile(r"^[ \t]*<begin subtitles>", re.IGNORECASE | re.MULTILINE)
_TIMECODE = r"(\d\d?)[:;](\d\d)[:;](\d\d)[:;](\d\d\d?)"
_TIMING = re.compile(rf"\s*{_TIMECODE}\s+{_TIMECODE}\s*")
_MEANT_AS_TIMING = re.compile(r"\s*\d+[:;]\d+[:;]\d+[:;]\d|\s*<end subtitles>", re.IGNORECASE)
# At 23.976 and 24 frames a second, SubCap is reported to refuse a cue that ends on one of these frames.
REFUSED_OUT_FRAMES = (2, 7, 12, 17, 22)
_LIKE_SYNTAX = re.compile(r"^(?=[@<]|\d+[:;]\d+[:;]\d+[:;]\d)")


def read(source: Input) -> CaptionFile:
    lines = source.lines
    heads = [number for number, line in enumerate(lines) if _MEANT_AS_TIMING.match(line)]
    drop_frame = any(";" in lines[head] for head in heads)
    if not (rate := source.frame_rate or (DROP_FRAME_RATES[0] if drop_frame else None)):
        raise UsageError(f"{source.name}: Avid's captions don't say their frame rate. Give it with --fps.")
    timeline, cues, flaws = Timeline(rate, drop_frame and rate in DROP_FRAME_RATES), [], []
    for head, following in pairwise([*heads, len(lines)]):
        if timing := _TIMING.fullmatch(lines[head]):
            parts = list(map(int, timing.groups()))
            start_ms, end_ms = timeline.ms_at(*parts[:4]), timeline.ms_at(*parts[4:])
            text = restore("\n".join(lines[head + 1 : following]))
            cues.append(Cue(start_ms, end_ms, lines_of([Piece(text)], start_ms, end_ms)))
        elif "<" not in lines[head]:
            flaws.append(bad_timing(head, len(cues), lines[head]))
    return CaptionFile(source, "avid", Track(tuple(cues)), tuple(flaws), round(1000 / rate), frame_rate=rate)


def write(document: Document) -> str:
    timeline = document.timeline
    blocks = []
    for cue, start, end in timeline.frames_of(single_cues(document.track)):
        if round(timeline.rate) == 24 and end % 24 in REFUSED_OUT_FRAMES and end - start > 1:
            end -= 1
        lines = [_LIKE_SYNTAX.sub(JOINER, one_line(join_words(line))) for line in cue.lines]
        blocks.append("\n".join([f"{timeline.marked_label(start)} {timeline.marked_label(end)}", *lines, "", ""]))
    return f"@ Captions made by wordcue\n\n<begin subtitles>\n{''.join(blocks)}<end subtitles>\n"
