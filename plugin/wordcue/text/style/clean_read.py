"""A clean read: hesitations and false starts go, and the punctuation closes over the gap."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from wordcue.text.sentences import closer
from wordcue.text.style.conventions import Conventions
from wordcue.text.style.false_starts import LEANING, restarts, stutters
from wordcue.text.style.pauses import lower_false_capital
from wordcue.text.style.written import Usage, Written, gap_ms, opens_sentence

ANSWER_PAUSE_MS = 700
# A word that makes one answer with the hesitation before it, when the model writes the two apart.
_SECOND_HALVES = frozenset(["huh", "oh", "hum", "hmm", "hm"])
_OPENS_CLAUSE = frozenset(["subject", "subject_verb", "conjunction"])
_NEEDS_MORE = LEANING | {"subordinator", "auxiliary", "degree", "negation"}
_TAKES_AN_OBJECT = frozenset(["verb", "verbs", "past", "gerund", "pointer", "adjective", "owner", "pronoun"])
_PAUSE_MARKS = ",-–—… "


def clean_read(turn: list[Written], rules: Conventions, usage: Usage) -> list[Written]:
    sounds = rules.hesitations | rules.murmurs | rules.answers
    fillers = {index for index, each in enumerate(turn) if each.key in sounds and _is_filler(turn, index, rules)}
    turn = _without(turn, fillers, partial(_close_after_hesitation, rules=rules, usage=usage))
    turn = _without(turn, stutters(turn, rules, usage), _close_after_false_start)
    return _without(turn, restarts(turn, rules), _close_after_false_start)


def _is_filler(turn: Sequence[Written], index: int, rules: Conventions) -> bool:
    word, before = turn[index], turn[index - 1] if index else None
    after = turn[index + 1] if index + 1 < len(turn) else None
    is_initials = word.core.isupper() and len(word.core) > 1 and not (after and after.core.isupper())  # "the ER"
    if is_initials or (word.lead and word.trail.strip(_PAUSE_MARKS + ".")) or "!" in word.trail:  # 'he says "um"'
        return False
    if after and not word.trail and after.key in _SECOND_HALVES:
        return False
    if word.key in rules.hesitations:
        return not _is_refusal(turn, index)
    return bool(before and after and not word.lead and _is_in_passing(before, word, after, rules))


def _is_in_passing(before: Written, word: Written, after: Written, rules: Conventions) -> bool:
    """Whether a murmur or an "uh-huh" only falls into someone's talk, and neither answers nor is quoted."""
    if "?" in before.trail or "?" in word.trail:
        return False
    if before.trail == "-" and after.core.islower():
        return True
    if word.stops or not word.core.islower():
        return False
    if not before.trail and (
        before.key in rules.quoting or before.core[-1:].isdigit() or rules.kind(before.key) == "number"
    ):
        return False  # "she said uh-huh", "5 mm"
    if word.key in rules.murmurs:
        return not (word.key in _SECOND_HALVES and before.key in ("mm", "um", "uh") and not before.trail)
    interrupts = before.trail not in ("", ",") or (not before.trail and rules.kind(before.key) in _NEEDS_MORE)
    return interrupts and not word.trail and gap_ms(before, word) < ANSWER_PAUSE_MS


def _is_refusal(turn: Sequence[Written], index: int) -> bool:
    """True of both halves of "Uh uh." as a sentence of its own, which means no."""
    first = index if not turn[index].trail else index - 1
    pair = turn[max(first, 0) : first + 2]
    return [each.key for each in pair] == ["uh", "uh"] and opens_sentence(turn, first) and pair[1].stops


Closer = Callable[[Written | None, Sequence[Written], Written | None], None]


def _without(turn: list[Written], dropped: set[int], close: Closer) -> list[Written]:
    kept: list[Written] = []
    done = 0
    for start in sorted(index for index in dropped if index - 1 not in dropped):
        kept += turn[done:start]
        done = start
        while done in dropped:
            done += 1
        before, gap, after = kept[-1] if kept else None, turn[start:done], turn[done] if done < len(turn) else None
        if after:
            after.lead = after.lead or gap[0].lead
        if before and any(each.word.ends_cue for each in gap):
            before.word = replace(before.word, ends_cue=True)
        close(before, gap, after)
    return kept + turn[done:]


def _close_after_false_start(before: Written | None, gap: Sequence[Written], after: Written | None) -> None:
    if after is None:
        return
    first = gap[0].core
    if first[:1].isupper() and (not before or before.stops or gap[0].lead):
        after.capitalise()
    elif first.islower() and after.key == gap[0].key:
        after.core = first


def _close_after_hesitation(
    before: Written | None, gap: Sequence[Written], after: Written | None, rules: Conventions, usage: Usage
) -> None:
    trail = gap[-1].trail
    stop = next(
        (each.trail for each in reversed(gap) if each.stops and ".." not in each.trail and "…" not in each.trail), ""
    )
    if not before or (before.stops and not before.trail.endswith(("..", "…"))) or gap[0].lead:
        if after and any(each.core[0].isupper() for each in gap):
            after.capitalise()
    elif not after:
        before.trail = before.trail.rstrip(_PAUSE_MARKS) + (stop or trail) if stop or trail else before.trail
    elif stop == "." and rules.kind(before.key) in _NEEDS_MORE and lower_false_capital(after, rules, usage):
        before.trail = before.trail.rstrip(",")  # the model took the hesitation for the sentence's end
    elif stop and not before.stops:
        before.trail = before.trail.rstrip(_PAUSE_MARKS) + stop
        after.capitalise()
    elif trail.strip(_PAUSE_MARKS + "."):  # a closing quote or bracket, or a colon
        before.trail = before.trail.rstrip(",") + trail
    elif before.trail == "," and closer(trail) == "," and _runs_on(before, after, rules):
        before.trail = ""


def _runs_on(before: Written, after: Written, rules: Conventions) -> bool:
    """Whether the commas round a hesitation were there for it alone. A clause or a list keeps one."""
    left, right = rules.kind(before.key), rules.kind(after.key)
    if left in LEANING or left in ("subordinator", "degree") or before.key in rules.never_last:
        return True
    if right in _OPENS_CLAUSE or right == "pronoun":
        return left in ("verb", "verbs") and right != "conjunction"  # "I think we"
    if left == "adverb":
        return False  # "Well, in that case"
    return left in _NEEDS_MORE or left in _TAKES_AN_OBJECT or right in ("auxiliary", "preposition")
