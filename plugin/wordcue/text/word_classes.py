"""The class of a word, such as determiner or title, from a list for each language.

Adding word_lists/CODE.toml adds a language. Each class is a string of lower-case words, and captions/break_costs.py
says which way it leans. `phrases` are kept whole, and `[endings]` gives a class to words in no list.
`capitalises_nouns` says that a capital marks no name, and `dotted_ordinals` that "3." ends no sentence.
"""

import functools
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from wordcue.text.languages import base_language

FOLDER = Path(__file__).parent / "word_lists"
LONGEST_ENDING = 4
MIN_STEM = 3  # letters before an ending, so that "red" is no past tense
SHORT_WORD = 2  # letters; without a list, such a word is most often an article, preposition or conjunction

SAMPLE_WORDS = 2000
ONLY_ENGLISH = frozenset(["the", "and", "you", "that", "with", "this", "it", "what", "have", "are", "it's", "don't"])
ENGLISH_SHARE = 0.03

# Classes whose words may be part of a name when capitalised.
OPEN_KINDS = frozenset(["word", "noun", "plural", "verb", "verbs", "gerund", "past", "adjective", "owner"])


@dataclass(frozen=True)
class WordList:
    kinds: dict[str, str] = field(default_factory=dict)
    endings: dict[str, str] = field(default_factory=dict)
    capitalises_nouns: bool = False
    dotted_ordinals: bool = False
    pairs: frozenset[tuple[str, ...]] = frozenset()  # neighbours in a fixed phrase


@functools.cache
def word_list(language: str | None) -> WordList:
    files = {path.stem: path for path in FOLDER.glob("*.toml")}
    if (path := files.get(base_language(language))) is None:
        return WordList()
    table = tomllib.loads(path.read_text("utf-8"))
    classes = [(kind, words.split()) for kind, words in table.items() if isinstance(words, str)]
    kinds = {word: kind for kind, words in reversed(classes) for word in words}
    endings = {ending: kind for kind, text in table.get("endings", {}).items() for ending in text.split()}
    pairs = frozenset(pair for phrase in table.get("phrases", ()) for pair in pairwise(phrase.split()))
    return WordList(kinds, endings, table.get("capitalises_nouns", False), table.get("dotted_ordinals", False), pairs)


def looks_english(texts: Sequence[str]) -> bool:
    """For words that come with no language."""
    sample = texts[:SAMPLE_WORDS]
    return sum(text.lower() in ONLY_ENGLISH for text in sample) > ENGLISH_SHARE * len(sample)


def lookup_form(core: str) -> str:
    """A word without its punctuation, as the lists have it."""
    return unicodedata.normalize("NFC", core).lower().replace("’", "'")


def word_class(core: str, words: WordList) -> str:
    """Its class in the lists, or else "name", "word" or, for no word at all, "mark"."""
    kind = _kind(lookup_form(core), words) if core else "mark"
    if core[:1].isupper() and kind in OPEN_KINDS:
        return "noun" if words.capitalises_nouns else "name"
    return kind


def _kind(word: str, words: WordList) -> str:
    if kind := words.kinds.get(word):
        return kind
    if word[0].isdigit():
        return "number"
    if not words.kinds and len(word) <= SHORT_WORD and word.islower():  # only scripts with case: not Korean or Arabic
        return "short"
    for length in range(min(len(word) - MIN_STEM, LONGEST_ENDING), 0, -1):
        if kind := words.endings.get(word[-length:]):
            stems = (word[:-1], word[:-2]) if word.endswith("es") else (word[:-1],)
            return "verbs" if kind == "plural" and "verb" in map(words.kinds.get, stems) else kind
    elided, apostrophe, rest = word.partition("'")
    if apostrophe and (kind := words.kinds.get(f"{elided}'")):  # "d'un" leans forward, and "l'eau" does not
        return kind if rest in words.kinds else "elided"
    return "word"
