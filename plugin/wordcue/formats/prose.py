"""Words as sentences and paragraphs, for the formats that are transcripts and not captions."""

from collections.abc import Iterator
from dataclasses import dataclass

from wordcue.captions.tagging import tag_words
from wordcue.core.model import Transcript, Word

PARAGRAPH_PAUSE_MS = 1200  # after a sentence
LONG_PAUSE_MS = 4000  # anywhere
FULL_PARAGRAPH_WORDS = 100


@dataclass(frozen=True, slots=True)
class Paragraph:
    words: tuple[Word, ...]
    ends_sentence: list[bool]  # for each word


def paragraphs(transcript: Transcript) -> Iterator[Paragraph]:
    words = transcript.words
    ends = [token.closer == "." for token in tag_words([word.text for word in words], transcript.language)]
    first = 0
    for after, ended in enumerate(ends, 1):
        pause_ms = words[after].start_ms - words[after - 1].end_ms if after < len(words) else LONG_PAUSE_MS
        full = after - first >= FULL_PARAGRAPH_WORDS
        if pause_ms >= LONG_PAUSE_MS or (ended and (full or pause_ms >= PARAGRAPH_PAUSE_MS)):
            yield Paragraph(words[first:after], ends[first:after])
            first = after
