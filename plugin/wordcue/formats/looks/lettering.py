"""What a look does to words before they are set: capitals, dropped punctuation and emphasis."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from wordcue.captions.style import Style
from wordcue.core.model import Word
from wordcue.core.styling import TextStyle, styled_parts
from wordcue.core.track import Cue
from wordcue.formats.escapes import one_line
from wordcue.text.sentences import INITIALS, peel

Parts = list[tuple[str, TextStyle]]
# Question marks, quotes, dashes and an ellipsis change the meaning, so they stay.
_DROPPED = re.compile(r"(?<!\.)\.(?!\.)|[,;:。、，；：،؛۔।]")
_GREEK_ACCENT = re.compile("(?<=[Α-Ω])(\u0308?)\u0301")


def lettered(cue: Cue, style: Style, language: str) -> list[Parts]:
    """Each word's text as it is drawn, cut where its style changes."""
    listed = _listed(cue.words, style.emphasise)
    words = []
    for index, word in enumerate(cue.words):
        text = word.text if style.punctuation or cue.kind == "sound" else unpunctuated(word.text)
        parts = []
        for part, own in styled_parts(one_line(text), word.runs):
            emphasis = own.emphasis or index in listed or (own.bold and style.bold)  # bold on bold wouldn't show
            parts.append((_capitals(part, language) if style.capitals else part, replace(own, emphasis=emphasis)))
        words.append(parts)
    return words


def unpunctuated(text: str) -> str:
    lead, core, trail = peel(text)
    kept = int(bool(INITIALS.fullmatch(core)) and trail.startswith("."))  # U.S.
    return lead + core + trail[:kept] + _DROPPED.sub("", trail[kept:]) if core else text


def _capitals(text: str, language: str) -> str:
    text = (text.replace("i", "İ") if language in ("tr", "az") else text).upper()
    return unicodedata.normalize("NFC", _GREEK_ACCENT.sub(r"\1", unicodedata.normalize("NFD", text)))


def _listed(words: Sequence[Word], phrases: tuple[str, ...]) -> set[int]:
    """Spaces don't count, so that a phrase is found however its language is cut into words."""
    wanted, found = _keys(phrases), set[int]()
    keys = [_key(word.text) for word in words] if wanted else []
    longest = max(map(len, wanted), default=0)
    for first in range(len(keys)):
        joined = ""
        for last in range(first, len(keys)):
            if len(joined := joined + keys[last]) > longest:
                break
            if keys[first] and keys[last] and joined in wanted:
                found.update(range(first, last + 1))
    return found


@lru_cache(4)
def _keys(phrases: tuple[str, ...]) -> frozenset[str]:
    return frozenset(filter(None, map(_key, phrases)))


def _key(text: str) -> str:
    return "".join(peel(part)[1] for part in unicodedata.normalize("NFKC", text).replace("’", "'").casefold().split())
