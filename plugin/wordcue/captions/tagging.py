"""What line breaking needs to know of each word: its class and the punctuation around it."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from wordcue.text.sentences import closer, ends_sentence, has_one_dot, peel
from wordcue.text.word_classes import WordList, lookup_form, word_class, word_list


class TaggedWord(NamedTuple):
    word: str  # lower case, without the punctuation around it
    kind: str  # its class in the word lists, or "name", "word" or "mark"
    opener: str  # "(" after an opening bracket or quote, "-" after a speaker's dash, else ""
    closer: str  # "." ends a sentence, "," a clause, ")" a bracket or quote, else ""
    capital: bool


def tag_words(texts: Sequence[str], language: str | None) -> list[TaggedWord]:
    words = word_list(language)
    distinct = set(texts)
    if 2 * sum(map(str.isupper, distinct)) > len(distinct):  # in text that shouts, capitals mark no names
        texts = [text.lower() for text in texts]
    known = {text: _describe(text, words) for text in set(texts)}
    tagged = [known[text] for text in texts]
    cased = any(tag.capital for tag in known.values())
    for index, tag in enumerate(tagged[:-1]):
        if tag.closer == "." and not ends_sentence(texts[index], texts[index + 1], words, cased=cased):
            tagged[index] = tag._replace(closer="" if has_one_dot(texts[index]) else ",")
    return tagged


def _describe(text: str, words: WordList) -> TaggedWord:
    lead, core, trail = peel(text)
    kind = word_class(core, words)
    if trail in ("'", "’") and core.endswith("s") and not lead and "'s" in words.endings:  # "the players' tunnel"
        kind, trail = "owner", ""  # no quotation closes here
    if not core and (unicodedata.category(text[0]) in ("Ps", "Pi") or text[0] in "¿¡"):
        return TaggedWord("", kind, "(", "", False)
    opener = "" if not lead else "-" if lead[0] in "-–—>" and not core[0].isdigit() else "(" if _opens(lead) else ""
    return TaggedWord(lookup_form(core), kind, opener, closer(trail), core[:1].isupper())


def _opens(lead: str) -> bool:
    return lead[0] in "\"'¿¡»" or unicodedata.category(lead[0]) in ("Ps", "Pi")
