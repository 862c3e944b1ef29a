"""What line breaking needs to know of each word: its class and the punctuation around it."""

import functools
import re
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from wordcue.text.languages import base_language

FOLDER = Path(__file__).parent / "words"
LONGEST_ENDING = 4
MIN_STEM = 3  # letters before an ending, so that "red" is no past tense
SHORT_WORD = 2  # letters; without a list, such a word is most often an article, preposition or conjunction

SAMPLE_WORDS = 2000
ONLY_ENGLISH = frozenset(["the", "and", "you", "that", "with", "this", "it", "what", "have", "are", "it's", "don't"])
ENGLISH_SHARE = 0.03

STOPS = frozenset(".!?…。！？｡؟۔।॥։።။។")
COMMAS = frozenset(",;:—–、，；：､،؛")
# Classes whose words may be part of a name when capitalised.
OPEN_KINDS = frozenset(["word", "noun", "plural", "verb", "verbs", "gerund", "past", "adjective", "owner"])
INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.-?)+[^\W\d]")


class Token(NamedTuple):
    word: str  # lower case, without the punctuation around it
    kind: str  # its class in the word lists, or "name", "word" or "mark"
    opener: str  # "(" after an opening bracket or quote, "-" after a speaker's dash, else ""
    closer: str  # "." ends a sentence, "," a clause, ")" a bracket or quote, else ""
    capital: bool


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


def tokenise(texts: Sequence[str], language: str | None) -> list[Token]:
    words = word_list(language)
    distinct = set(texts)
    shouting = 2 * sum(map(str.isupper, distinct)) > len(distinct)  # then capitals mark no names
    known = {text: _describe(text.lower() if shouting else text, words) for text in distinct}
    tokens = [known[text] for text in texts]
    cased = any(token.capital for token in known.values())
    for index, token in enumerate(tokens[:-1]):
        if token.closer == "." and not _ends_sentence(texts[index], token, tokens[index + 1], words, cased):
            tokens[index] = token._replace(closer="" if _is_shortened(texts[index]) else ",")
    return tokens


def _describe(text: str, words: WordList) -> Token:
    lead, core, trail = ("", text, "") if text.isalnum() else _peel(text)
    word = unicodedata.normalize("NFC", core).lower().replace("’", "'")
    capital = core[:1].isupper()
    kind = _kind(word, words) if core else "mark"
    if capital and kind in OPEN_KINDS:
        kind = "noun" if words.capitalises_nouns else "name"
    if not core and (unicodedata.category(text[0]) in ("Ps", "Pi") or text[0] in "¿¡"):
        return Token("", kind, "(", "", False)
    opener = "" if not lead else "-" if lead[0] in "-–—>" and not core[0].isdigit() else "(" if _opens(lead) else ""
    return Token(word, kind, opener, _closer(trail), capital)


def _peel(text: str) -> tuple[str, str, str]:
    """The marks before a word, the word, and the marks after it."""
    marks = "".join(character for character in set(text) if unicodedata.category(character)[0] not in "LNM")
    lead, core, trail = text.partition(text.strip(marks) or text)
    return (lead, core, trail) if core.strip(marks) else ("", "", text)


def _opens(lead: str) -> bool:
    return lead[0] in "\"'¿¡»" or unicodedata.category(lead[0]) in ("Ps", "Pi")


def _closer(trail: str) -> str:
    if not trail:
        return ""
    if not COMMAS.isdisjoint(trail) or trail in ("-", "--"):
        return ","
    if not STOPS.isdisjoint(trail):
        return "."
    return ")" if trail[-1] == '"' or unicodedata.category(trail[-1]) in ("Pe", "Pf") else ""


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


def _is_shortened(text: str) -> bool:
    return text.endswith(".") and not text.endswith("..")


def _ends_sentence(text: str, token: Token, following: Token, words: WordList, cased: bool) -> bool:
    if _is_shortened(text):
        if token.kind == "title":
            return False
        initials = (len(token.word) == 1 and token.capital) or INITIALS.fullmatch(token.word)
        ordinal = words.dotted_ordinals and token.word.isdigit() and len(token.word) <= 2
        if initials or ordinal or token.kind == "abbreviation":  # "in the U.S. They", but not "the U.S. Army"
            return following.capital and following.kind not in ("name", "noun", "title", "unit")
        return not (token.capital and len(token.word) <= 3 and following.word[:1].isdigit())  # "No. 5"
    return not (cased and following.word[:1].islower() and not following.capital)  # '"Why?" she asked'
