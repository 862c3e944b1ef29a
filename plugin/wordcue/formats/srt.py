"""SubRip. Karaoke is a cue for each word and each pause, end to end, so that the text never blinks."""

from collections.abc import Iterator
from itertools import count, repeat

from wordcue.core.model import join_words
from wordcue.core.track import Cue
from wordcue.formats.clock import timestamp
from wordcue.formats.document import Document
from wordcue.formats.escapes import escape_srt
from wordcue.formats.karaoke import lit_spans, marked_lines

Block = tuple[int, int, str]


def write(document: Document) -> str:
    if document.karaoke:
        colour = document.style.highlight_colour[:7]
        blocks = [block for cue in document.cues for block in _karaoke_blocks(cue, colour)]
    else:
        blocks = [(cue.start_ms, cue.end_ms, _plain(cue)) for cue in document.cues]
    offset_ms = document.offset_ms
    return "".join(
        f"{number}\n{timestamp(offset_ms + start_ms, ',')} --> {timestamp(offset_ms + end_ms, ',')}\n{text}\n\n"
        for number, (start_ms, end_ms, text) in enumerate(blocks, 1)
    )


def _plain(cue: Cue) -> str:
    return "\n".join(escape_srt(join_words(line)) for line in cue.lines)


def _karaoke_blocks(cue: Cue, colour: str) -> Iterator[Block]:
    # Escaped text holds no NUL, so this parts it into gaps and words by turns.
    pieces = "\n".join(marked_lines(cue, escape_srt, repeat(("\0", "\0")))).split("\0")
    plain = "".join(pieces)
    shown_until_ms = cue.start_ms
    for index, (start_ms, end_ms) in zip(count(1, 2), lit_spans(cue)):
        if start_ms > shown_until_ms:
            yield shown_until_ms, start_ms, plain
        if end_ms > start_ms:
            marked = f'<font color="{colour}">{pieces[index]}</font>'
            yield start_ms, end_ms, "".join([*pieces[:index], marked, *pieces[index + 1 :]])
        shown_until_ms = end_ms
    if cue.end_ms > shown_until_ms:
        yield shown_until_ms, cue.end_ms, plain
