"""Full stops and capitals that a model wrote only because the speaker paused, or its audio ended."""

from collections.abc import Sequence
from itertools import pairwise

from wordcue.text.style.conventions import Conventions
from wordcue.text.style.written import FLOW_MS, Usage, Written, opens_sentence

LONGEST_PAUSE_MS = 4000  # after a longer one, the sentence was given up
_UNFINISHED = frozenset(["determiner", "preposition", "conjunction", "subject", "subject_verb", "degree"])


def read_on(turn: Sequence[Written], rules: Conventions, usage: Usage) -> None:
    for index, (before, word) in enumerate(pairwise(turn), 1):
        if FLOW_MS <= word.word.start_ms - before.word.end_ms <= LONGEST_PAUSE_MS:
            mend_pause(turn, index, rules, usage)


def mend_pause(turn: Sequence[Written], index: int, rules: Conventions, usage: Usage) -> None:
    """Joins the word at `index` to the sentence before it, if that can't have ended."""
    before, word = turn[index - 1], turn[index]
    if before.trail not in ("", ".", ",") or word.lead or (before.trail != "." and not word.core[:1].isupper()):
        return
    if not before.core.islower() and not (before.core[1:].islower() and opens_sentence(turn, index - 1)):
        return  # "Plan A."
    is_open = before.key in rules.never_last or _awaits_noun(turn, index, rules)
    if before.trail == ".":
        starts_anew = rules.kind(word.key) in ("subject", "subject_verb", "pronoun", "determiner", "adverb")
        if not is_open or (starts_anew and rules.kind(before.key) != "conjunction"):
            return
        if before.key not in rules.never_last and not _is_noun(word, rules, usage):
            return  # "It was a very good. Thanks."
        before.trail = ""
    is_unfinished = is_open or before.trail == "," or rules.kind(before.key) in _UNFINISHED
    if is_unfinished and not opens_title(turn, index, rules):
        lower_false_capital(word, rules, usage)


def opens_title(turn: Sequence[Written], index: int, rules: Conventions) -> bool:
    """As "The" does in "The Daily Show"."""
    if index + 1 == len(turn) or turn[index].trail or rules.classes.capitalises_nouns:
        return False
    return turn[index + 1].core.istitle() and turn[index + 1].key != "i"


def lower_false_capital(word: Written, rules: Conventions, usage: Usage) -> bool:
    """Takes the capital from a word that is no name. Returns whether it is such a word."""
    lower = word.core.lower()
    if not word.key or word.core[1:] != lower[1:] or word.key in rules.also_names:
        return False
    if rules.classes.capitalises_nouns:  # "Essen" and "essen" are both words
        is_plain = rules.classes.kinds.get(word.key) not in (None, "unit", "title", "abbreviation", "number")
    elif word.core in usage.names:
        is_plain = word.key in rules.stutters and len(word.key) > 1
    else:
        is_plain = rules.is_common(word.key) or lower in usage.spellings
    if is_plain:
        word.core = lower
    return is_plain


def _is_noun(word: Written, rules: Conventions, usage: Usage) -> bool:
    return word.key not in rules.classes.kinds and rules.is_common(word.key) and word.core not in usage.names


def _awaits_noun(turn: Sequence[Written], index: int, rules: Conventions) -> bool:
    """True after "a big" and "a very pleasant"."""
    earlier = turn[max(index - 3, 0) : index]
    if any(each.trail for each in earlier[-2:-1]):
        return False
    kinds = [rules.kind(each.key) for each in earlier]
    is_listed = rules.classes.kinds.get(earlier[-1].key) == "adjective" and earlier[-2:][0].key in ("a", "an")
    return (kinds[:2] == ["determiner", "degree"] and len(kinds) == 3) or (is_listed and earlier[-1].key != "little")
