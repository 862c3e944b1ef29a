"""The words alone, in paragraphs."""

from wordcue.core.model import join_words
from wordcue.formats.document import Document
from wordcue.formats.prose import paragraphs


def write(document: Document) -> str:
    return "\n".join(f"{join_words(paragraph.words)}\n" for paragraph in paragraphs(document.transcript))
