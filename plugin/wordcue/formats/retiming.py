"""A caption file with other times, and all else as it was."""

import codecs
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from wordcue.core.files import LINE_END
from wordcue.core.notices import Span
from wordcue.core.track import carry
from wordcue.formats import FORMATS
from wordcue.formats.caption_file import CaptionFile, Input, Move
from wordcue.formats.document import Document

# Python's own UTF-16 and UTF-32 would write this machine's byte order.
_BIG_ENDIAN = {codecs.BOM_UTF16_BE: "utf-16-be", codecs.BOM_UTF32_BE: "utf-32-be"}


def retime(file: CaptionFile, spans_ms: Sequence[Span]) -> bytes:
    """The file with a new start and end for each of its cues. Word times, comments and effects follow their cue.

    In a text format every other byte stays. SCC, whose times depend on its text, and STL are written afresh.
    """
    if list(spans_ms) == [(cue.start_ms, cue.end_ms) for cue in file.cues]:
        return file.source.data
    if file.restamp:
        return _encoded_like(file.restamp(following(file, spans_ms)), file.source)
    cues = tuple(cue.moved(*span) for cue, span in zip(file.cues, spans_ms, strict=True))
    return FORMATS[file.format].write(Document.of_track(replace(file.track, cues=cues), frame_rate=file.frame_rate))


def following(file: CaptionFile, spans_ms: Sequence[Span]) -> Move:
    """Each time goes where its cue goes. One that has no cue follows the last that started before it."""
    old = [(cue.start_ms, cue.end_ms) for cue in file.cues]
    by_start = sorted(range(len(old)), key=old.__getitem__)

    def move(cue: int | None, time_ms: int) -> int:
        if not old:
            return time_ms
        if cue is None:
            cue = by_start[max(bisect_right(by_start, time_ms, key=lambda index: old[index][0]) - 1, 0)]
        return carry(time_ms, old[cue], spans_ms[cue])

    return move


def _encoded_like(text: str, source: Input) -> bytes:
    codec = next((name for mark, name in _BIG_ENDIAN.items() if source.data.startswith(mark)), source.codec)
    original = source.data.decode(codec)
    marks = original[: len(original) - len(original.lstrip("\ufeff"))]
    ends = [*LINE_END.findall(original), ""]
    return (marks + "".join(line + end for line, end in zip(text.split("\n"), ends, strict=True))).encode(codec)
