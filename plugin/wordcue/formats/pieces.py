"""Between cues, whose style lies on words, and markup, whose style lies on stretches of text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from wordcue.core.files import without_debris
from wordcue.core.model import Speaker, Word, join_words
from wordcue.core.notices import Span
from wordcue.core.styling import PLAIN, Run, TextStyle, runs_of, styled_parts
from wordcue.core.track import Cue
from wordcue.timing.spreading import share_out

Lines = tuple[tuple[Word, ...], ...]
OPEN_END_MS = 4000  # how long a cue lasts whose file gives it no end
_SPACED = re.compile(r"[^ \t\n]+")
_SIMPLE_WORDS = re.compile(r"[^\u0e00-\u1fff\u2e80-\U0010ffff]*")  # in no script that lacks spaces
_LONE_MARK = re.compile(r"(?<![^ \t])[^\w \t]+(?![^ \t])")
_DEBRIS = re.compile(r"[\x00\x1b]|\n```")  # from a terminal, or a chat's code block
_VISIBLE = re.compile(r"\S")


class Piece(NamedTuple):
    """A stretch of a cue's text. A line break is \\n."""

    text: str
    style: TextStyle = PLAIN
    speaker: str | None = None
    start_ms: int | None = None  # where the file times it; a piece with a time and no text is a pause


def lines_of(pieces: Sequence[Piece], start_ms: int, end_ms: int) -> Lines:
    """The words, timed as the pieces say, and otherwise spread over the cue."""
    pieces = [
        piece._replace(text=without_debris(piece.text)) if _DEBRIS.search(piece.text) else piece for piece in pieces
    ]
    text = "".join(piece.text for piece in pieces)
    rows, offset = [], 0
    for row in text.split("\n"):
        if spans := _word_spans(row):
            rows.append([(offset + first, offset + after) for first, after in spans])
        offset += len(row) + 1
    times = iter(_times(pieces, text, [span for row in rows for span in row], start_ms, end_ms))
    ends = list(accumulate(len(piece.text) for piece in pieces))

    def word(first: int, after: int, joined: bool) -> Word:
        index = bisect_right(ends, first)
        _, style, speaker, _ = pieces[index]
        runs: tuple[Run, ...] = () if style is PLAIN or style == PLAIN else (Run(0, after - first, style),)
        if ends[index] < after:
            own = [pieces[bisect_right(ends, place, index)] for place in range(first, after)]
            runs, speaker = runs_of(piece.style for piece in own), own[-1].speaker or speaker
        return Word(text[first:after], *next(times), joined=joined, speaker=speaker, supplied=True, runs=runs)

    return tuple(
        tuple(word(*span, before[1] == span[0]) for before, span in pairwise([(-1, -1), *row])) for row in rows
    )


def pieces_of(lines: Iterable[Sequence[Word]]) -> list[Piece]:
    """As few pieces as say it. A space or break has what the words on both its sides have."""
    pieces: list[Piece] = []
    lines = list(lines)
    looks = {(word.runs, word.speaker) for line in lines for word in line}
    if len(looks) == 1 and not (look := looks.pop())[0] and all(lines):  # as nearly every cue is
        return [Piece("\n".join(map(join_words, lines)), PLAIN, look[1])]
    for line in lines:
        for index, word in enumerate(line):
            parts = styled_parts(word.text, word.runs) if word.runs else [(word.text, PLAIN)]
            own = [Piece(text, style, word.speaker) for text, style in parts]
            if pieces and own and not (index and word.joined):
                speaker = word.speaker if word.speaker == pieces[-1].speaker else None
                pieces.append(Piece(" " if index else "\n", shared(pieces[-1].style, own[0].style), speaker))
            pieces += own
    return [
        Piece("".join(piece.text for piece in alike), style, speaker)
        for (style, speaker), alike in groupby(pieces, lambda piece: (piece.style, piece.speaker))
    ]


def say_the_same(pieces: Sequence[Piece], cue: Cue, names: Mapping[str, str] = {}) -> bool:
    """Whether markup that was read as these pieces still gives the cue's text, breaks, style and named speakers."""
    named = [[replace(word, speaker=names.get(word.speaker or "")) for word in line] for line in cue.lines]
    return pieces_of(lines_of(pieces, 0, 0)) == pieces_of(named)


def shared(one: TextStyle, other: TextStyle) -> TextStyle:
    if one is other or one == other:
        return one
    return replace(
        one, **{name: getattr(PLAIN, name) for name in one.__slots__ if getattr(one, name) != getattr(other, name)}
    )


def speakers_in(cues: Iterable[Cue]) -> tuple[Speaker, ...]:
    """In a caption file, a speaker's name is all that identifies them."""
    names = dict.fromkeys(word.speaker for cue in cues for line in cue.lines for word in line)
    return tuple(Speaker(name, name) for name in names if name)


def _word_spans(row: str) -> list[Span]:
    """Only plain spaces part words, so that no-break spaces stay as they were typed."""
    spaced = [match.span() for match in _SPACED.finditer(row)]
    if _SIMPLE_WORDS.fullmatch(row) and not _LONE_MARK.search(row):
        return spaced
    from wordcue.text.words import split_words  # its dictionaries are slow to load

    visible = [match.start() for match in _VISIBLE.finditer(row)]
    starts, seen = [], 0
    for word in split_words(row):
        gap = row[visible[seen - 1] + 1 : visible[seen]] if seen else ""
        if seen and not gap.strip(" \t"):
            starts.append(visible[seen])
        seen += len("".join(word.text.split()))
    if not seen:
        return spaced
    edges = [spaced[0][0], *starts, len(row)]
    return [(first, first + len(row[first:after].rstrip(" \t"))) for first, after in pairwise(edges)]


def _times(pieces: Sequence[Piece], text: str, spans: Sequence[Span], start_ms: int, end_ms: int) -> Iterator[Span]:
    end_ms = max(start_ms, end_ms)
    offsets, marks_ms, offset = [0], [start_ms], 0
    for piece in pieces:
        if piece.start_ms is not None:
            offsets.append(offset)
            marks_ms.append(min(max(piece.start_ms, marks_ms[-1]), end_ms))
        offset += len(piece.text)
    offsets.append(len(text))
    marks_ms.append(end_ms)

    def marks_around(span: Span) -> tuple[int, int]:
        return bisect_right(offsets, span[0]) - 1, bisect_left(offsets, span[1])

    reached_ms = start_ms
    for (before, after), words in groupby(spans, marks_around):
        from_ms, reached_ms = max(marks_ms[before], reached_ms), marks_ms[after]
        yield from share_out([last - first + 1 for first, last in words], from_ms, reached_ms)
