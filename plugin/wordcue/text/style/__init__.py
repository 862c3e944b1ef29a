"""The text stage: from the words that were said to the words that a captioner would write."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from wordcue.core.model import Word
from wordcue.text.languages import base_language
from wordcue.text.style.clean_read import clean_read
from wordcue.text.style.conventions import conventions
from wordcue.text.style.figures import with_figures
from wordcue.text.style.names import Names
from wordcue.text.style.pauses import read_on
from wordcue.text.style.substitution import with_masks, with_replacements
from wordcue.text.style.written import Usage, as_words, take_apart
from wordcue.text.word_classes import SAMPLE_WORDS, looks_english


@dataclass(frozen=True, slots=True)
class Wording:
    verbatim: bool = False  # no figures and no clean read; replacements and masks still apply
    glossary: tuple[str, ...] = ()  # terms that come out exactly as they are here
    replacements: tuple[tuple[str, str], ...] = ()  # what the captions would say, and what they should
    masked: tuple[str, ...] = ()  # words and phrases to hide; * stands for any letters


def restyle(words: Sequence[Word], language: str | None, style: Wording | None = None) -> list[Word]:
    """`words` as captions write them. Each speaker's turn is taken alone, and supplied words stay as they are.

    More words may change the last few of the result: "twenty" is 20 until "five" follows.
    """
    style = style or Wording()
    if style.verbatim and not style.replacements and not style.masked:
        return list(words)
    if language is None and looks_english([word.text for word in words[:SAMPLE_WORDS]]):
        language = "en"
    usage = Usage(words)
    names = Names(style.glossary, usage)
    result: list[Word] = []
    for (supplied, _, own_language), group in groupby(words, attrgetter("supplied", "speaker", "language")):
        if supplied:
            result += group
            continue
        turn = take_apart(group)
        if not style.verbatim:
            rules = conventions(base_language(own_language or language))
            names.protect(turn)
            turn = clean_read(turn, rules, usage)
            read_on(turn, rules, usage)
            turn = with_figures(names.respell(turn, rules), rules)
        if style.replacements:
            turn = with_replacements(turn, style.replacements)
        if style.masked:
            turn = with_masks(turn, style.masked)
        result += as_words(turn)
    return result
