"""Stutters, restarted phrases and cut-off words, as against repeats that mean something."""

import re
from collections.abc import Sequence
from itertools import pairwise

from wordcue.text.style.conventions import Conventions
from wordcue.text.style.written import FLOW_MS, Usage, Written, gap_ms

LONGEST_RESTART = 8  # words
LONGEST_SUBJECT = 4  # words between "what" and its verb
LONGEST_PAUSE_MS = 2000  # after a longer one, the words are said anew
LONGEST_FRAGMENT = 3  # letters; a longer word that breaks off is only dropped if it is then said whole
# Word classes that can't end a phrase, and those that a restart begins with.
LEANING = frozenset(["determiner", "preposition", "conjunction", "subject", "subject_verb"])
_STARTING = LEANING | {"subordinator", "auxiliary", "pronoun", "pointer"}
_VERBS = frozenset(["verb", "verbs", "past", "object", "pronoun"])
_BREAKS = frozenset(["-", "--", "–", "—", "-,", "-…", "-..."])
_TRAILS_OFF = frozenset(["…", "..."])
_HESITANT = _TRAILS_OFF | {"", ","}
_DEPENDENT = frozenset(["subordinator", "degree"])
_CONSONANTS = re.compile("[b-df-hj-np-tv-xz]+")


def stutters(turn: Sequence[Written], rules: Conventions, usage: Usage) -> set[int]:
    """The places of the words to drop. A stutter inside a word, as in "w-w-what", is mended where it stands."""
    dropped: set[int] = set()
    for index, (word, after) in enumerate(pairwise(turn)):
        if word.trail in _BREAKS:
            dropped.update(range(index + 1 - _broken_off(turn, index, rules, usage), index + 1))
        elif word.key and after.key.startswith(word.key) and _is_stutter(turn, index, rules):
            dropped.add(index)
    for word in turn:
        if "-" in word.key:
            _mend_inner_stutter(word, rules)
    return dropped


def restarts(turn: Sequence[Written], rules: Conventions) -> set[int]:
    """The places of the first "we had a" in "we had a we had a problem"."""
    keys = [each.key for each in turn]
    dropped: set[int] = set()
    latest: dict[str, int] = {}
    for again, key in enumerate(keys):
        start = latest.get(key, -LONGEST_RESTART - 1)
        latest[key] = again
        if 1 < again - start <= LONGEST_RESTART and start not in dropped:
            if start and keys[start - 1] == keys[again - 1] and start - 1 not in dropped and not turn[start - 1].trail:
                continue  # the inside of a longer repeat, which stays: "over and over and over"
            *said, last = keys[start:again]
            *resaid, ending = keys[again : 2 * again - start]
            if said == resaid and last in (ending, ending.partition("'")[0]) and _is_restart(turn, start, again, rules):
                dropped.update(range(start, again))
    return dropped


def _broken_off(turn: Sequence[Written], index: int, rules: Conventions, usage: Usage) -> int:
    """How many words to drop, up to this one that ends in a dash."""
    word, after = turn[index], turn[index + 1 : index + 1 + LONGEST_RESTART]
    if not word.key or any(map(str.isdigit, word.key)) or gap_ms(word, after[0]) > LONGEST_PAUSE_MS:
        return 0
    is_listed = word.trail == "-," and after[0].trail.startswith("-")  # "Haupt-, Real- und Gesamtschulen"
    is_suspended = (after[0].key in rules.linking and after[0].key != word.key) or is_listed
    is_cut = word.trail.startswith("-") and not word.trail.startswith("--") and not is_suspended
    for size in range(min(len(after), index + 1), 0, -1):
        said, again = turn[index + 1 - size : index], after[size - 1].key
        if all(a.key == b.key and not a.stops for a, b in zip(said, after, strict=False)):
            is_repeat = again == word.key and (size > 1 or again in rules.stutters)  # not "never— never again"
            if is_repeat or (is_cut and again.startswith(word.key)):
                return size
    is_whole = word.key in rules.classes.kinds or word.key in rules.common or word.core in usage.spellings
    if not is_cut or is_whole or not rules.linking:
        return 0
    is_short = len(word.key) <= LONGEST_FRAGMENT and word.core.islower() and not after[0].core[:1].isdigit()
    is_short &= len(word.key) < LONGEST_FRAGMENT or after[0].core.islower()  # not "my dog- Wait."
    return int((is_short and rules.language == "en") or any(each.key.startswith(word.key) for each in after))


def _is_stutter(turn: Sequence[Written], index: int, rules: Conventions) -> bool:
    """For a word that the next one repeats, or begins with."""
    word, after = turn[index], turn[index + 1]
    if word.trail not in _HESITANT or after.lead or gap_ms(word, after) > LONGEST_PAUSE_MS:
        return False
    before = turn[index - 1] if index and not turn[index - 1].trail else None
    opens = not before or rules.kind(before.key) in ("conjunction", "subordinator") or before.key == word.key
    if word.key not in (after.key, after.key.partition("'")[0]):
        is_letter = len(word.key) == 1 and not (opens and after.key in rules.classes.kinds)  # "a t test"
        return rules.language == "en" and bool(_CONSONANTS.fullmatch(word.core)) and not is_letter and not word.trail
    is_label = before and _is_initial(word)  # "Plan A a week ago"
    is_name = after.core[0].isupper() and after.core[0] != "I" and gap_ms(word, after) < FLOW_MS  # "the The Times"
    third = turn[index + 2] if index + 2 < len(turn) else after
    if is_label or is_name or after.stops or (third.key == word.key and third.stops):  # "Why, why?"
        return False
    if word.trail and rules.kind(word.key) == "auxiliary" and "?" in third.trail:
        return False  # "They are, are they?"
    if word.key == "so":
        return not before and rules.kind(third.key) in _STARTING  # not "so, so good"
    if rules.kind(word.key) == "auxiliary" and before and _follows_question_word(turn, index, rules):
        return False  # "what it is is a mess"
    if before and _is_stranded(turn, index, rules):
        return False  # "what I was looking for for years"
    if word.key in rules.particles:
        return not before or not (rules.kind(before.key) in _VERBS or before.key in rules.phrasal_verbs)
    if word.key in rules.opening_stutters and not after.trail:
        return not before if word.key == "that" else opens or word.trail in _TRAILS_OFF  # "so that that works"
    return word.key in rules.stutters


def _is_initial(word: Written) -> bool:
    return word.core.isupper() and word.core != "I"


def _follows_question_word(turn: Sequence[Written], index: int, rules: Conventions) -> bool:
    earlier = turn[max(index - LONGEST_SUBJECT - 1, 0) : index]
    return any(
        each.key == "all" or (rules.kind(each.key) == "subordinator" and each.key[:2] in ("wh", "ho"))
        for each in earlier
    )


def _is_stranded(turn: Sequence[Written], index: int, rules: Conventions) -> bool:
    """Whether this is a preposition whose object came before its verb."""
    word = turn[index]
    if word.key not in rules.stranded or (word.key == "to" and not word.trail):  # "what we want to to do"
        return False
    return rules.kind(turn[index - 1].key) in ("verb", "verbs", "past", "gerund") and _follows_question_word(
        turn, index, rules
    )


def _is_restart(turn: Sequence[Written], start: int, again: int, rules: Conventions) -> bool:
    """For a phrase that is said twice. It is a restart if the first is unfinished and the second goes on."""
    first, second = turn[start:again], turn[again : 2 * again - start]
    last, kinds = first[-1], [rules.kind(each.key) for each in first]
    if last.trail not in _HESITANT or any(each.trail for each in (*first[:-1], second[-1])) or second[0].lead:
        return False
    if any(not each.key or each.key in rules.shares for each in first) or "number" in kinds or _is_initial(last):
        return False
    if gap_ms(last, second[0]) > LONGEST_PAUSE_MS:
        return False
    if kinds[-1] == "determiner" or (kinds[-1] in ("subject", "subject_verb") and len(first) == 2):
        return True
    before = turn[start - 1] if start and not turn[start - 1].trail else None
    third = turn[2 * again - start : 2 * again - start + 2]
    is_refrain = [each.key for each in third] == [first[0].key, first[1].key] and third[
        1
    ].stops  # "a rose is a rose is"
    if kinds[0] not in _STARTING or is_refrain or second[-1] is turn[-1]:
        return False
    if kinds[-1] in LEANING:
        return kinds != ["preposition", "conjunction"]  # "on and on and on"
    # A whole clause may be said twice on purpose: "when you win, you win big", "what will be will be".
    if not before or rules.kind(before.key) in ("conjunction", "adverb") or before.key == "so":
        return True
    return not last.trail and gap_ms(last, second[0]) >= FLOW_MS and rules.kind(before.key) not in _DEPENDENT


def _mend_inner_stutter(word: Written, rules: Conventions) -> None:
    *starts, whole = word.key.split("-")
    if not all(start and whole.startswith(start) for start in starts) or (not whole.isalpha() and "'" not in whole):
        return
    is_broken = (
        all(_CONSONANTS.fullmatch(start) for start in starts) and len("".join(starts)) > 1 and whole != starts[0]
    )
    if (whole in rules.stutters and whole != "a") or (is_broken and not word.core.isupper() and rules.stutters):
        capital = word.core[0].isupper()
        word.core, word.key = word.core.rpartition("-")[2], whole
        if capital:
            word.capitalise()
