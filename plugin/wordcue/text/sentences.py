"""The punctuation around a word, and where a sentence ends."""

import re
import unicodedata

from wordcue.text.word_classes import WordList, word_class

STOPS = frozenset(".!?…。！？｡؟۔।॥։።။។")
COMMAS = frozenset(",;:—–、，；：､،؛")
INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.-?)+[^\W\d]")
TITLES = frozenset(["dr", "prof", "mr", "mrs", "ms"])  # for a language with no list


def peel(text: str) -> tuple[str, str, str]:
    """The marks before a word, the word, and the marks after it."""
    if text.isalnum():
        return "", text, ""
    marks = "".join(character for character in set(text) if unicodedata.category(character)[0] not in "LNM")
    lead, core, trail = text.partition(text.strip(marks) or text)
    return (lead, core, trail) if core.strip(marks) else ("", "", text)


def closer(trail: str) -> str:
    """What the marks after a word close: "." a sentence, "," a clause, ")" a bracket or quote, or nothing."""
    if not trail:
        return ""
    if not COMMAS.isdisjoint(trail) or trail in ("-", "--"):
        return ","
    if not STOPS.isdisjoint(trail):
        return "."
    return ")" if trail[-1] == '"' or unicodedata.category(trail[-1]) in ("Pe", "Pf") else ""


def has_one_dot(text: str) -> bool:
    """A full stop, or else the dot of a shortened word."""
    return text.endswith(".") and not text.endswith("..")


def ends_sentence(text: str, following: str, words: WordList, *, cased: bool = True) -> bool:
    """Whether the word `text` ends a sentence. `cased` says that the writing starts its sentences with a capital."""
    _, core, trail = peel(text)
    if closer(trail) != ".":
        return False
    after = peel(following)[1]
    if not has_one_dot(text):
        return not (cased and after[:1].islower())  # '"Why?" she asked'
    core = core.rpartition(" ")[2]  # "10:30 a.m."
    kind, capital = word_class(core, words), core[:1].isupper()
    if kind == "title" or (not words.kinds and core.lower() in TITLES):
        return False
    initials = (len(core) == 1 and capital) or INITIALS.fullmatch(core)
    ordinal = words.dotted_ordinals and core.isdigit() and len(core) <= 2
    if initials or ordinal or kind == "abbreviation":  # "in the U.S. They", but not "the U.S. Army"
        return after[:1].isupper() and word_class(after, words) not in ("name", "noun", "title", "unit")
    return not (capital and len(core) <= 3 and after[:1].isdigit())  # "No. 5"
