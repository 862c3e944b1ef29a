"""New text for a cue. Words that stay keep all they had, and typed ones take the times of those they replace."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import islice

import regex

from wordcue.core.files import without_debris
from wordcue.core.model import Word
from wordcue.core.styling import PLAIN, TextStyle, runs_of, styled_parts
from wordcue.core.track import Cue
from wordcue.hosts.editor.edits.draft import ink
from wordcue.text.scripts import UNSPACED, runs_on
from wordcue.text.words import split_words
from wordcue.timing.spreading import spread, timed

MIN_WORD_MS = 60
_SPOKEN = r"\p{L}\p{N}"
_OPENING = r"\p{Ps}\p{Pi}¿¡"
# The least that can be kept or changed: a word, or a character of unspaced writing, with its punctuation.
_TOKEN = regex.compile(
    rf"(?:^[^{_SPOKEN}\n]*|[{_OPENING}][^{_SPOKEN}\n]*|[^{_SPOKEN} \n]*)(?:[{UNSPACED}]|[^ \n{UNSPACED}]+)"
    rf"(?:[^{_SPOKEN}{_OPENING} \n]| [^{_SPOKEN}{_OPENING} \n]+(?= |$))*",
    regex.MULTILINE,
)
# Spaces that the user chose, such as a no-break one, pass through `split_words` as noncharacters.
_OWN_SPACES = "\u00a0\u202f\u2009\u2007\u3000"
_STAND_INS = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4"
_HIDE, _SHOW = str.maketrans(_OWN_SPACES, _STAND_INS), str.maketrans(_STAND_INS, _OWN_SPACES)

Span = tuple[int, int]


def tidied(text: str) -> str:
    """As a cue holds it: no empty line, and single spaces."""
    lines = (re.sub(rf"\s*[^\S{_OWN_SPACES}]\s*", " ", line).strip() for line in without_debris(text).splitlines())
    return "\n".join(filter(None, lines)).encode(errors="replace").decode()


def retyped(cue: Cue, text: str, language: str | None) -> Cue:
    text = tidied(text)
    if text == cue.text:
        return cue
    old, styles = cue.words, _carried_styles(cue, text)
    words: list[Word] = []
    taken = reached = 0
    for number, (start, end) in [*_kept(cue, text), (len(old), (len(text), len(text)))]:
        following = old[number] if number < len(old) else None
        typed = _typed(text[reached:start], styles[ink(text[:reached]) :], language)
        before = words.pop() if words else None
        words += _placed(typed, old[taken:number], before, following, cue)
        if following and not (typed and taken == number and before is None):
            words.append(following)
        elif following:  # it may have lent its time
            words.append(timed(following, max(following.start_ms, words[-1].end_ms), following.end_ms))
        taken, reached = number + 1, end
    return replace(cue, lines=_in_lines(words, text, old))


def _spans(cue: Cue) -> Iterator[Span]:
    text, reached = cue.text, 0
    for word in cue.words:
        start = text.index(word.text, reached)
        reached = start + len(word.text)
        yield start, reached


def _kept(cue: Cue, text: str) -> Iterator[tuple[int, Span]]:
    """Each word that is still there, and where it now stands."""
    old, new = list(_TOKEN.finditer(cue.text)), list(_TOKEN.finditer(text))
    starts, ends = {}, {}
    matcher = SequenceMatcher(None, [token[0] for token in old], [token[0] for token in new], autojunk=False)
    for first_old, first_new, count in matcher.get_matching_blocks():
        for was, now in zip(old[first_old : first_old + count], new[first_new:], strict=False):
            starts[was.start()], ends[was.end()] = now.start(), now.end()
    for number, (word, (start, end)) in enumerate(zip(cue.words, _spans(cue), strict=True)):
        if start in starts and end in ends and text[starts[start] : ends[end]] == word.text:
            yield number, (starts[start], ends[end])


def ink_styles(words: Sequence[Word]) -> list[TextStyle]:
    parts = (part for word in words for part in styled_parts(word.text, word.runs))
    return [style for text, style in parts for _ in range(ink(text))]


def with_styles(word: Word, styles: Iterator[TextStyle]) -> Word:
    """Takes one of `styles` for each character of ink. A space has the style of what it follows."""
    found: list[TextStyle] = []
    for character in word.text:
        found.append(found[-1] if character.isspace() and found else PLAIN if character.isspace() else next(styles))
    return replace(word, runs=runs_of(found))


def _carried_styles(cue: Cue, text: str) -> list[TextStyle]:
    """For each character of ink: its old style, or else that of what it replaces or follows."""
    old, new = ink_styles(cue.words), "".join(text.split())
    if len(set(old)) < 2:
        return (old[:1] or [PLAIN]) * len(new)
    styles: list[TextStyle] = []
    for tag, first, last, start, end in SequenceMatcher(None, "".join(cue.text.split()), new, False).get_opcodes():
        typed = old[max(first - 1, 0) if tag == "insert" else first]
        styles += old[first:last] if tag == "equal" else [typed] * (end - start)
    return styles


def _typed(text: str, styles: Sequence[TextStyle], language: str | None) -> list[Word]:
    remaining, words = iter(styles), []
    for line in filter(None, map(str.strip, text.split("\n"))):
        for word in split_words(line.translate(_HIDE), language) or [Word(line, 0, 0)]:
            words.append(with_styles(Word(word.text.translate(_SHOW).strip(), 0, 0, supplied=True), remaining))
    return words


def _placed(typed: list[Word], gone: Sequence[Word], before: Word | None, after: Word | None, cue: Cue) -> list[Word]:
    """`before`, which may have to give up time, and the typed words."""
    kept = [before] if before else []
    if not typed:
        return kept
    if gone:
        return kept + _in_place_of(typed, gone)
    start_ms = before.end_ms if before else min(cue.start_ms, after.start_ms if after else cue.start_ms)
    end_ms = max(after.start_ms if after else cue.end_ms, start_ms)
    if end_ms - start_ms < MIN_WORD_MS * len(typed):
        if before:
            start_ms = before.start_ms + (before.end_ms - before.start_ms) // (len(typed) + 1)
            kept = [timed(before, before.start_ms, start_ms)]
        elif after:
            end_ms = after.end_ms - (after.end_ms - after.start_ms) // (len(typed) + 1)
    # A word that opens a sentence or a turn belongs with what follows.
    near = after if after and not (before and before.text[-1:].isalnum()) else before
    return kept + spread([replace(word, speaker=near.speaker if near else None) for word in typed], start_ms, end_ms)


def _in_place_of(typed: list[Word], gone: Sequence[Word]) -> list[Word]:
    """Words that differ only in case or punctuation anchor the rest."""

    def keys(words: Sequence[Word]) -> list[str]:
        return ["".join(filter(str.isalnum, word.text)).casefold() for word in words]

    groups: list[tuple[list[Word], list[Word]]] = []
    for _, first, last, start, end in SequenceMatcher(None, keys(gone), keys(typed), False).get_opcodes():
        was, now = list(gone[first:last]), typed[start:end]
        pairs = [([a], [b]) for a, b in zip(was, now, strict=True)] if len(was) == len(now) else [(was, now)]
        for old, new in pairs:
            if groups and not (old and groups[-1][0]):  # an added word shares its neighbour's time
                groups[-1] = groups[-1][0] + old, groups[-1][1] + new
            else:
                groups.append((old, new))
    placed = []
    for old, new in groups:
        voiced = [replace(word, speaker=old[0].speaker, language=old[0].language) for word in new]
        placed += spread(voiced, old[0].start_ms, old[-1].end_ms)
    return placed


def _in_lines(words: Sequence[Word], text: str, old: Sequence[Word]) -> tuple[tuple[Word, ...], ...]:
    """`text` says where the spaces and line breaks go."""
    spaced: list[Word] = []
    counts, reached = [0], 0
    for word in words:
        start = text.index(word.text, reached)
        between, reached = text[reached:start], start + len(word.text)
        if not spaced:
            joined = old[0].joined if old else False
        elif "\n" in between:
            joined = runs_on(text[start - len(between) - 1], word.text)
            counts.append(0)
        else:
            joined = " " not in between
            word = replace(word, text=between + word.text) if between and joined else word
        spaced.append(replace(word, joined=joined))
        counts[-1] += 1
    remaining = iter(spaced)
    return tuple(tuple(islice(remaining, count)) for count in counts if count)
