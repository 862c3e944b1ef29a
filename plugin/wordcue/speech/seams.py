"""Text that reads on across a seam. A backend takes each window for a whole utterance, even one cut from a sentence."""

from collections.abc import Sequence

from wordcue.core.model import Word
from wordcue.text.languages import base_language
from wordcue.text.style.conventions import conventions
from wordcue.text.style.pauses import lower_false_capital, mend_pause, opens_title
from wordcue.text.style.written import Usage, as_words, take_apart

LONGEST_PAUSE_MS = 1500  # inside a sentence
LONGEST_ABBREVIATION = 3
WINDOW_WORDS = 40
CONTEXT_WORDS = 3


def mend_seam(
    before: Sequence[Word], after: Sequence[Word], language: str | None = None
) -> tuple[list[Word], list[Word]]:
    """The words on either side. A full stop or a capital may be owed to the cut, but the lack of one is not."""
    before, after = list(before), list(after)
    if not before or not after or after[0].start_ms - before[-1].end_ms > LONGEST_PAUSE_MS:
        return before, after
    if _is_foretold(before[-1], after[0]) and len(before) > 1:
        before.pop()
    if before[-1].supplied or after[0].supplied:
        return before, after
    rules = conventions(base_language(after[0].language or language))
    usage = Usage([*before, *after[1:]])
    context = before[-CONTEXT_WORDS:]
    near = take_apart([*context, *after[:2]])
    last, first = near[len(context) - 1 : len(context) + 1]
    mend_pause(near, len(context), rules, usage)
    if _is_full_stop(last.text) and first.text.islower() and _is_punctuated(after):
        last.trail = ","
    elif (
        last.trail in ("", ",")
        and _is_punctuated(before[-WINDOW_WORDS:])
        and not opens_title(near, len(context), rules)
    ):
        lower_false_capital(first, rules, usage)
    before[-1], after[0] = as_words([last, first])
    return before, after


def _is_foretold(last: Word, first: Word) -> bool:
    """At the end of its audio a backend may write the word that it expects next, squeezed into no time."""
    return last.text == first.text.lower() and 2 * (last.end_ms - last.start_ms) < first.end_ms - first.start_ms


def _is_full_stop(text: str) -> bool:
    return text.endswith(".") and text.count(".") == 1 and len(text) - 1 > LONGEST_ABBREVIATION


def _is_punctuated(words: Sequence[Word]) -> bool:
    """Now and then a whole window comes out bare, and then says nothing about sentences."""
    return any(word.text[-1] in ".,?!" for word in words)
