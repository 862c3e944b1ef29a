"""A transcript to publish, in CommonMark, with names in bold."""

import re

from wordcue.core.model import join_words
from wordcue.formats.document import Document
from wordcue.formats.escapes import one_line
from wordcue.formats.prose import passages

# What is markup anywhere, and what is markup only at a paragraph's start. A pair of dollars is mathematics to many.
_MARKUP = re.compile(r"[\\`*_\[\]<>~|$]|&(?=#?\w+;)|^[#+-]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")


def write(document: Document) -> str:
    return "\n".join(
        " ".join(filter(None, (time, name and f"**{_escape(name)}**", _escape(join_words(words))))) + "\n"
        for time, name, words in passages(document)
    )


def _escape(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text).strip()))
