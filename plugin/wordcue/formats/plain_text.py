"""A transcript to read, in paragraphs."""

from wordcue.core.model import join_words
from wordcue.formats.document import Document
from wordcue.formats.prose import passages


def write(document: Document) -> str:
    return "\n".join(
        " ".join(filter(None, (time, name, join_words(words)))) + "\n" for time, name, words in passages(document)
    )
