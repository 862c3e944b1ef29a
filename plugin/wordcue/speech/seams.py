"""Text that reads on across a seam. A backend takes each window for a whole utterance, even one cut from a sentence."""

from collections.abc import Sequence
from dataclasses import replace

from wordcue.core.model import Word

LONGEST_PAUSE_MS = 1500  # inside a sentence
LONGEST_ABBREVIATION = 3
WINDOW_WORDS = 40


def mend_seam(before: Sequence[Word], after: Sequence[Word]) -> tuple[list[Word], list[Word]]:
    """The words on either side. A full stop or a capital may be owed to the cut, but the lack of one is not."""
    before, after = list(before), list(after)
    if not before or not after or after[0].start_ms - before[-1].end_ms > LONGEST_PAUSE_MS:
        return before, after
    if _is_foretold(before[-1], after[0]) and len(before) > 1:
        before.pop()
    last, first = before[-1].text, after[0].text
    if _is_full_stop(last) and first.islower() and _is_punctuated(after):
        before[-1] = replace(before[-1], text=f"{last[:-1]},")
    elif (last[-1].isalnum() or last[-1] == ",") and first.istitle() and _is_punctuated(before[-WINDOW_WORDS:]):
        known = {word.text.rstrip(".,") for word in (*before, *after)}
        if first.lower().rstrip(",") in known:  # a name is never seen in lower case
            after[0] = replace(after[0], text=first.lower())
    return before, after


def _is_foretold(last: Word, first: Word) -> bool:
    """At the end of its audio a backend may write the word that it expects next, squeezed into no time."""
    return last.text == first.text.lower() and 2 * (last.end_ms - last.start_ms) < first.end_ms - first.start_ms


def _is_full_stop(text: str) -> bool:
    return text.endswith(".") and text.count(".") == 1 and len(text) - 1 > LONGEST_ABBREVIATION


def _is_punctuated(words: Sequence[Word]) -> bool:
    """Now and then a whole window comes out bare, and then says nothing about sentences."""
    return any(word.text[-1] in ".,?!" for word in words)
