"""Splitting text into words, also where the writing has no spaces."""

from collections.abc import Iterator
from functools import cache

import budoux
import regex

from wordcue.core.model import Word

_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_HAN = regex.compile(r"\p{Han}")
_THAI = regex.compile(r"\p{Thai}")
_NO_DICTIONARY = regex.compile(r"[\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]")
_SPOKEN = regex.compile(r"[\p{L}\p{N}%&+=@\p{Sc}]")
_OPENING = regex.compile(r"[\p{Ps}\p{Pi}¿¡\p{Pd}]+")
_AFTER_PUNCTUATION = regex.compile(
    r"(?<=[、。，！？；：]|[,!?](?=[\p{Han}\p{Hiragana}\p{Katakana}]))(?=[\p{L}\p{N}\p{Ps}])"
)
# A few letters at a time, never parted from their vowel signs or stacked consonants.
_CLUSTERS = regex.compile(r"(?:[\u0ec0-\u0ec4]?\X(?:(?<=[\u17d2\u1039])\X)*[\u0eb0\u0eb2\p{M}]*){1,3}")
_LATIN_EDGE = regex.compile(r"[\p{Latin}\d][.,:'’-]?$")
_LATIN_START = regex.compile(r"[.,:'’-]?[\p{Latin}\d]")


def split_words(text: str, language: str | None = None) -> list[Word]:
    """The words of `text`, not yet timed. `join_words` gives the text back, with each run of white space as one space.

    Punctuation that stands alone, like a French question mark, goes with its word.
    """
    groups: list[list[str]] = []  # a word's pieces, each with the space before it
    opening: list[str] = []
    for run in text.split():
        for index, piece in enumerate(_pieces(run, language)):
            opening.append(piece if index else f" {piece}")
            if _SPOKEN.search(piece):
                groups.append(opening)
                opening = []
            elif groups and not _OPENING.fullmatch(piece):
                groups[-1] += opening
                opening = []
    if groups:
        groups[-1] += opening
    return [Word("".join(group).removeprefix(" "), 0, 0, joined=not group[0].startswith(" ")) for group in groups]


def _pieces(run: str, language: str | None) -> list[str]:
    if _THAI.search(run):
        pieces = _parser("thai").parse(run)
    elif _KANA.search(run) or (language == "ja" and _HAN.search(run)):
        pieces = _parser("japanese").parse(run)
    elif _HAN.search(run):
        pieces = _parser("traditional_chinese" if language == "yue" else "simplified_chinese").parse(run)
    elif _NO_DICTIONARY.search(run):
        pieces = _CLUSTERS.findall(run)
    else:
        return [run]
    return [part for piece in _mend(pieces) for part in _AFTER_PUNCTUATION.split(piece)]


def _mend(pieces: list[str]) -> Iterator[str]:
    """Undo cuts inside a Latin word or a number, or before a combining mark."""
    held = ""
    for piece in pieces:
        if held and not (regex.match(r"\p{M}", piece) or (_LATIN_EDGE.search(held[-2:]) and _LATIN_START.match(piece))):
            yield held
            held = ""
        held += piece
    yield held


@cache
def _parser(name: str) -> budoux.Parser:
    parser: budoux.Parser = getattr(budoux, f"load_default_{name}_parser")()
    return parser
