"""What a break after each word costs the reader, judged from the text alone."""

import functools
from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordcue.captions.features import EDGE, without_open_classes
from wordcue.captions.phrases import unspaced_joints
from wordcue.captions.tagging import TaggedWord, tag_words
from wordcue.captions.weights import Costs, Weights, load_weights
from wordcue.core.model import Word
from wordcue.text.languages import base_language
from wordcue.text.word_classes import WordList, looks_english, word_list

# Costs are in the learned model's units: one more makes a break e times less likely.
NEVER = 400.0
# Both halves of a line break stay in sight, so it matters less than a cue break.
LINE_SHARE = 0.2
LINE_RANGE = (-8, 8)
BOND_ACROSS_LINES = 0.4
BOND_ACROSS_CUES = 1.3
# Published English captions favour even lines. Other languages' costs know less, so what they do know counts for more.
LINE_WEIGHT_ELSEWHERE = 2.5
FIXED_PHRASE = 8.0
WIDOW = 3.0  # a clause's last word alone after the break
ORPHAN = 2.0  # its first word alone before the break
CAPITAL_STARTS = -3.0  # "The" after no full stop: the recogniser heard a sentence start
WORDS_PER_STOP = 120  # with fewer marks than this, the text counts as unpunctuated

# The style guides' bonds go on top of what is learned. They hold only where no punctuation parts the two words.
LEANS_FORWARD = {
    "title": 20.0,
    "determiner": 5.0,
    "clitic": 8.0,
    "preposition": 3.0,
    "conjunction": 3.5,
    "subject": 3.0,
    "subject_verb": 1.0,
    "auxiliary": 2.0,
    "negation": 1.5,
    "degree": 1.5,
    "subordinator": 1.0,
    "pointer": 0.7,
    "owner": 7.0,
    "abbreviation": 1.0,
    "short": 2.0,
}
LEANS_BACK = {"enclitic": 8.0, "object": 1.0, "particle": 1.0}
SENTENCE_OPENERS = frozenset(["determiner", "pointer", "conjunction", "subordinator", "preposition", "adverb"])
NOUNS = ("word", "noun", "plural", "name", "unit")
PAIRS = {
    ("name", "name"): 8.0,
    ("number", "unit"): 15.0,
    ("number", "number"): 10.0,
    ("name", "number"): 3.0,
    ("abbreviation", "number"): 6.0,
    ("auxiliary", "negation"): 3.0,
    ("pronoun", "auxiliary"): 2.0,
    **{("number", kind): 4.0 for kind in ("word", "noun", "plural", "name", "adjective", "verbs", "mark")},
    **{("owner", kind): 4.0 for kind in (*NOUNS, "adjective")},
    **{("adjective", kind): 3.0 for kind in (*NOUNS, "adjective")},
    **{(first, kind): 2.0 for first in ("word", "noun") for kind in ("word", "noun", "plural")},  # likely a compound
    **{("pointer", kind): 1.5 for kind in (*NOUNS, "adjective")},
    **{("adverb", kind): 1.5 for kind in ("verb", "past", "gerund", "adjective")},
    **{("auxiliary", kind): 1.5 for kind in ("verb", "past", "gerund", "auxiliary")},
}


class BreakCosts(NamedTuple):
    cue_break: Costs  # after each word
    line_break: Costs
    counts: NDArray[np.bool_]  # false for a lone mark, and for the rest of a phrase written without spaces
    ends_sentence: NDArray[np.bool_]
    weights: Weights
    is_english: bool


def break_costs(words: Sequence[Word], language: str | None) -> BreakCosts:
    texts = [word.text for word in words]
    language = language or ("en" if looks_english(texts) else None)
    tagged = tag_words(texts, language)
    weights = load_weights(_weights_name(tagged, language))
    is_english = base_language(language) == "en"
    learned = weights.break_costs(tagged if is_english else without_open_classes(tagged))
    bonds = np.array([*map(_bond, [EDGE, *tagged], tagged, tagged[1:], repeat(word_list(language))), 0], np.float32)
    counts = np.array([tag.kind != "mark" for tag in tagged])
    cue_break = learned + BOND_ACROSS_CUES * bonds.clip(CAPITAL_STARTS)
    line_break = LINE_SHARE * np.clip(learned, *LINE_RANGE) + BOND_ACROSS_LINES * bonds
    if not is_english:
        line_break *= LINE_WEIGHT_ELSEWHERE
    for index, cost, in_phrase in unspaced_joints(words, language):
        cue_break[index - 1] += cost
        line_break[index - 1] += cost if cost > 0 else BOND_ACROSS_LINES * cost
        counts[index] &= not in_phrase or tagged[index - 1].kind == "mark" or " " in words[index].text
    ends_sentence = np.array([tag.closer == "." for tag in tagged])
    return BreakCosts(cue_break, line_break, counts, ends_sentence, weights, is_english)


def _weights_name(tagged: Sequence[TaggedWord], language: str | None) -> str:
    if base_language(language) != "en":
        return "general"
    marks = sum(tag.closer != "" for tag in tagged)
    return "english" if marks * WORDS_PER_STOP > len(tagged) else "english-unpunctuated"


def _bond(earlier: TaggedWord, before: TaggedWord, after: TaggedWord, words: WordList) -> float:
    if before.kind == "mark" and before.opener:
        return NEVER
    if after.kind == "mark" and after.closer and not after.opener:
        return NEVER
    if (before.word, after.word) in words.pairs and (not before.closer or len(before.word) == 1):  # also "z. B."
        return FIXED_PHRASE
    if before.closer in (".", ","):
        return 0.0
    if after.capital and after.kind in SENTENCE_OPENERS and not before.capital and before.kind not in LEANS_FORWARD:
        return CAPITAL_STARTS
    describes = before.kind in ("past", "gerund") and earlier.kind in ("determiner", "preposition", "pointer")
    owns = before.kind in NOUNS and before.word.endswith("'s")  # a name's class hides it
    bond = _bond_of_kinds("adjective" if describes else before.kind, after.kind) + owns * LEANS_FORWARD["owner"]
    return bond + WIDOW * (after.closer in (".", ",")) + ORPHAN * (earlier.closer in (".", ","))


@functools.cache
def _bond_of_kinds(before: str, after: str) -> float:
    if (before, after) == ("auxiliary", "conjunction"):  # it ends its clause, as German verbs do
        return 0.0
    return LEANS_FORWARD.get(before, 0.0) + LEANS_BACK.get(after, 0.0) + PAIRS.get((before, after), 0.0)
