"""The user's own replacements, and the words that they want masked."""

import fnmatch
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from wordcue.text.scripts import is_unspaced, runs_on
from wordcue.text.sentences import peel
from wordcue.text.style.written import Written, merged, opens_sentence, take_apart
from wordcue.text.word_classes import lookup_form

_LETTERS = re.compile(r"[^\s\-/'’.,!?;:\"“”()]+")


@lru_cache(maxsize=1 << 15)
def _form(text: str) -> str:
    """Text as it is matched: in any case, with a hyphen the same as a space, and no punctuation round its words."""
    return " ".join(lookup_form(_core(word)) for word in text.replace("-", " ").split())


def _core(word: str) -> str:
    lead, core, trail = peel(word)
    return lead.strip("\"'“‘«([¿¡") + core + trail.strip("\"'”’»)].,!?;:…") if core else word


class _Phrases:
    """Finds the longest listed phrase that starts at each word."""

    def __init__(self, values: Mapping[str, str]) -> None:
        self.values = {form: value for text, value in values.items() if (form := _form(text))}
        self._prefixes = {form[:length] for form in self.values for length in range(1, len(form) + 1)}
        unspaced = sorted((form for form in self.values if is_unspaced(form[0])), key=len, reverse=True)
        self.inside = re.compile("|".join(map(re.escape, unspaced))) if unspaced else None

    def find(self, turn: Sequence[Written]) -> Iterator[tuple[slice, str, str]]:
        """Where each is, its value, and any "'s" after it."""
        start = 0
        while start < len(turn):
            found, form = None, ""
            for place in range(start, len(turn)):
                word = turn[place]
                form += ("" if not form or runs_on(form, word.core) else " ") + _form(word.text)
                if form in self.values:
                    found = slice(start, place + 1), self.values[form], ""
                elif form.endswith("'s") and form[:-2] in self.values:
                    found = slice(start, place + 1), self.values[form[:-2]], word.core[-2:]
                if form not in self._prefixes or not form:
                    break
            if found and not any(each.stops and len(each.core) > 3 for each in turn[found[0]][:-1]):
                yield found
                start = found[0].stop
            else:
                start += 1


@lru_cache(maxsize=2)
def _replacing(replacements: tuple[tuple[str, str], ...]) -> _Phrases:
    return _Phrases(dict(replacements))


def with_replacements(turn: list[Written], replacements: tuple[tuple[str, str], ...]) -> list[Written]:
    phrases = _replacing(replacements)
    result: list[Written] = []
    done = 0
    for span, text, owner in list(phrases.find(turn)):
        result += _replaced_inside(turn[done : span.start], phrases)
        done = span.stop
        word = merged(turn[span], text + owner)
        word.lead, word.trail = word.lead.rstrip("#@"), word.trail.lstrip("#+")  # those were matched
        if text.endswith(".") and word.trail.startswith("."):
            word.core = word.core[:-1]
        has_capital = turn[span.start].core[:1].isupper() and opens_sentence(turn, span.start)
        if text:
            result += _one_for_each(word, turn[span], capital=has_capital)
        else:
            _close_gap(result[-1] if result else None, word, turn[done] if done < len(turn) else None, has_capital)
    return result + _replaced_inside(turn[done:], phrases)


def _one_for_each(word: Written, old: Sequence[Written], *, capital: bool) -> list[Written]:
    """As many new words as old ones keep the old times. Otherwise the segmenter shares the time out."""
    texts = word.text.split(" ")
    new = [word]
    if len(texts) == len(old):
        new = take_apart(replace(each.word, text=text, runs=()) for each, text in zip(old, texts, strict=True))
    if capital and new[0].core.split(" ")[0].islower():
        new[0].core = new[0].core[0].upper() + new[0].core[1:]
    return new


def _close_gap(before: Written | None, deleted: Written, after: Written | None, had_capital: bool) -> None:
    if after:
        after.lead = after.lead or deleted.lead
        if had_capital:
            after.capitalise()
    if before and not before.stops and deleted.trail:
        before.trail = before.trail.rstrip(",") + ("" if before.trail == deleted.trail == "," else deleted.trail)


def _replaced_inside(words: list[Written], phrases: _Phrases) -> list[Written]:
    """In writing without spaces, a word may be only a part of what the model gives as one."""
    if phrases.inside is None:
        return words
    for word in words:
        word.core = phrases.inside.sub(lambda match: phrases.values[match[0]], word.core)
    return [word for word in words if word.text]


@lru_cache(maxsize=2)
def _masking(masked: tuple[str, ...]) -> tuple[_Phrases, Callable[[str], bool]]:
    phrases = _Phrases(dict.fromkeys((entry for entry in masked if "*" not in entry), ""))
    wildcards = [lookup_form(entry) for entry in masked if "*" in entry and entry.strip("*")]
    pattern = re.compile("|".join(map(fnmatch.translate, wildcards)) or "(?!)")

    @lru_cache(maxsize=1 << 15)
    def is_listed(word: str) -> bool:
        form = lookup_form(word)
        return form in phrases.values or bool(pattern.match(form))

    return phrases, is_listed


def with_masks(turn: list[Written], masked: tuple[str, ...]) -> list[Written]:
    """A listed word keeps its first letter, as in "d***", also where it is part of a hyphenated one."""
    phrases, is_listed = _masking(masked)
    for span, _, owner in list(phrases.find(turn)):
        for word in turn[span]:
            kept = owner if word is turn[span.stop - 1] else ""
            word.core = _LETTERS.sub(_hidden, word.core.removesuffix(kept)) + kept
    for word in turn:
        if not word.core.isalpha() or is_listed(word.core):
            word.core = _LETTERS.sub(lambda match: _hidden(match) if is_listed(match[0]) else match[0], word.core)
        if phrases.inside:
            word.core = phrases.inside.sub(_hidden, word.core)
    return turn


def _hidden(match: re.Match[str]) -> str:
    return match[0][0] + "*" * (len(match[0]) - 1) if len(match[0]) > 1 or not is_unspaced(match[0]) else "*"
