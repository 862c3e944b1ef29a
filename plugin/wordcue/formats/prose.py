"""Words as sentences and paragraphs, for the formats that are transcripts and not captions."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from wordcue.captions.dialogue import turn_starts, undashed, voices
from wordcue.captions.speakers import speaker_names
from wordcue.captions.tagging import tag_words
from wordcue.core.model import Transcript, Word
from wordcue.formats.clock import timestamp
from wordcue.formats.document import Document
from wordcue.text.scripts import runs_on

PARAGRAPH_PAUSE_MS = 1200  # after a sentence
LONG_PAUSE_MS = 4000  # anywhere
FULL_PARAGRAPH_WORDS = 100


@dataclass(frozen=True, slots=True)
class Paragraph:
    words: tuple[Word, ...]
    ends_sentence: list[bool]  # for each word
    speaker: str | None = None


class Passage(NamedTuple):
    """A paragraph as a reader meets it."""

    time: str  # such as "[00:01:02]", where times are wanted
    name: str  # such as "Anna:", on a change of speaker, where names are wanted
    words: tuple[Word, ...]


def paragraphs(transcript: Transcript, turns: Collection[int] = ()) -> Iterator[Paragraph]:
    """A new speaker starts a new one. `turns` are the indexes of other words that do."""
    words = transcript.words
    ends = [tag.closer == "." for tag in tag_words([word.text for word in words], transcript.language)]
    said = voices(words)
    first = 0
    for after, ended in enumerate(ends, 1):
        goes_on = after < len(words) and said[after] == said[first] and after not in turns
        pause_ms = words[after].start_ms - words[after - 1].end_ms if goes_on else LONG_PAUSE_MS
        full = after - first >= FULL_PARAGRAPH_WORDS
        if pause_ms >= LONG_PAUSE_MS or (ended and (full or pause_ms >= PARAGRAPH_PAUSE_MS)):
            yield Paragraph(words[first:after], ends[first:after], said[first])
            first = after


def passages(document: Document) -> Iterator[Passage]:
    """The captions' text, so with figures, a clean read and any edits, but without their lines and dashes."""
    words: list[Word] = []
    turns: set[int] = set()
    for cue in document.cues:
        marked = set(turn_starts(cue))
        for number, (first, *rest) in enumerate(undashed(cue).lines):
            if (number, 0) in marked:
                turns.add(len(words))
            if words and not first.joined and runs_on(words[-1].text, first.text):
                first = replace(first, joined=True)
            words += [first, *rest]
    names = speaker_names(document.track.speakers)
    speaker = None
    for paragraph in paragraphs(
        Transcript(tuple(words), document.track.language or document.transcript.language), turns
    ):
        name = names.get(paragraph.speaker or "") if paragraph.speaker != speaker else None
        speaker = paragraph.speaker
        time = timestamp(document.offset_ms + paragraph.words[0].start_ms).partition(".")[0]
        yield Passage(f"[{time}]" if document.timestamps else "", f"{name}:" if name else "", paragraph.words)
