"""The DS caption text that Avid's SubCap effect imports."""

import re

from wordcue.core.model import join_words
from wordcue.formats.document import Document
from wordcue.formats.escapes import JOINER, one_line

# At 23.976 and 24 frames a second, SubCap is reported to refuse a cue that ends on one of these frames.
REFUSED_OUT_FRAMES = (2, 7, 12, 17, 22)
_LIKE_SYNTAX = re.compile(r"^(?=[@<]|\d+:\d+:\d+[:;]\d)")


def write(document: Document) -> str:
    timeline = document.timeline
    blocks = []
    for cue, start, end in timeline.frames_of(document.cues):
        if round(timeline.rate) == 24 and end % 24 in REFUSED_OUT_FRAMES and end - start > 1:
            end -= 1
        lines = [_LIKE_SYNTAX.sub(JOINER, one_line(join_words(line))) for line in cue.lines]
        blocks.append("\n".join([f"{timeline.label(start)} {timeline.label(end)}", *lines, "", ""]))
    return f"@ Captions made by wordcue\n\n<begin subtitles>\n{''.join(blocks)}<end subtitles>\n"
