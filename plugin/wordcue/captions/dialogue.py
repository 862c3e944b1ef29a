"""Turns of speech, and the dashes that mark them where two people share a cue."""

import re
from collections.abc import Sequence
from dataclasses import replace

from wordcue.captions.rules import DASHES, Rules
from wordcue.core.model import Word, join_words
from wordcue.core.track import Cue
from wordcue.text.sentences import closer, peel

Line = tuple[Word, ...]

_DASH = re.compile(rf"[\u200e\u200f\u202a-\u202e]*([{DASHES}](?![{DASHES}])[ \u00a0\u202f]?)")
_LABEL = re.compile(rf"[{DASHES}]? ?(\w[\w .'’#-]{{0,59}}:)(?:\s|$)")
_TURN_MARKS = frozenset(f"{DASHES}\u200e\u200f\u202a\u202b")


def voices(words: Sequence[Word]) -> list[str | None]:
    """Who says each word. A word with no speaker, and a lone closing mark, go with the speaker before."""
    voice = next((word.speaker for word in words if word.speaker is not None), None)
    found = []
    for word in words:
        if word.speaker != voice and word.speaker is not None and not _is_closing_mark(word.text):
            voice = word.speaker
        found.append(voice)
    return found


def _is_closing_mark(text: str) -> bool:
    _, core, trail = peel(text)
    return not core and bool(closer(trail)) and not opening_dash(text)


def opening_dash(text: str, *, before_digit: bool = False) -> str:
    """The dash that opens `text`, with its space. Straight before a digit it is a minus sign, unless told otherwise."""
    found = _DASH.match(text)
    if not found or (len(found[1]) == 1 and text[found.end() :][:1].isdigit() and not before_digit):
        return ""
    return found[1]


def line_dashes(texts: Sequence[str]) -> list[str]:
    """The dash that opens each of a cue's lines, or ""."""
    dashes = [opening_dash(text, before_digit=True) for text in texts]
    return dashes if sum(map(bool, dashes)) != 1 else [opening_dash(text) for text in texts]


def opening_label(text: str) -> str:
    """The speaker's name in capitals that opens `text`, such as "ANNA:"."""
    found = _LABEL.match(text)
    return found[1] if found and found[1].isupper() else ""


def turn_starts(cue: Cue) -> list[tuple[int, int]]:
    """The line and word, from 0, where each turn after the cue's first starts: by voice, dash or label."""
    words = cue.words
    if len(words) < 2:
        return []
    said = voices(words)
    if len(set(said)) == 1 and not any(word.text[:1] in _TURN_MARKS or word.text[-1:] == ":" for word in words):
        return []
    texts = list(map(join_words, cue.lines))
    dashes = line_dashes(texts)
    found = []
    places = ((number, place) for number, line in enumerate(cue.lines) for place in range(len(line)))
    for index, (number, place) in enumerate(places):
        if not index:
            continue
        after_stop = closer(peel(words[index - 1].text)[2]) == "."
        if place:
            text = join_words(words[index : index + 2])
            marked = after_stop and bool(opening_dash(text)) and not peel(text)[1][:1].islower()
        else:  # a dash inside a sentence may also come to start a line
            is_new = dashes[0] or after_stop or not peel(texts[number])[1][:1].islower()
            marked = bool((dashes[number] and is_new) or opening_label(texts[number]))
        if marked or said[index] != said[index - 1]:
            found.append((number, place))
    return found


def dash_for(word: Word, rules: Rules, *, first_line: bool) -> str:
    """What goes before a turn's first word in a shared cue. Nothing, if the writer typed a dash there."""
    if opening_dash(word.text) or (first_line and not rules.dash_first_line):
        return ""
    return f"{rules.dialogue_dash.strip()} " if word.text[0] in DASHES else rules.dialogue_dash


def with_dashes(lines: Sequence[Line], rules: Rules) -> tuple[Line, ...]:
    return tuple(
        (inserted(first, dash_for(first, rules, first_line=not number)), *rest)
        for number, (first, *rest) in enumerate(lines)
    )


def undashed(cue: Cue) -> Cue:
    """The cue without its dialogue dashes, for a format that lists words."""
    dashes = line_dashes([line[0].text for line in cue.lines])
    if not any(dashes[1:]):
        return cue
    lines = ((_without(first, dash), *rest) for dash, (first, *rest) in zip(dashes, cue.lines, strict=True))
    return replace(cue, lines=tuple(lines))


def redashed(piece: Cue, whole: Cue, *, opens_turn: bool) -> Cue:
    """A piece of an exchange that was split. One voice needs no dash, and two need what the whole cue had."""
    (first, *rest), *lower = piece.lines
    dashes = line_dashes([line[0].text for line in whole.lines])
    typed = (dash for dash, line in zip(dashes, whole.lines, strict=True) if line[0].text == first.text)
    dash = next(typed, opening_dash(first.text))  # only the whole cue tells "-20 of them" from a minus sign
    if not turn_starts(piece):
        first = _without(first, dash) if opens_turn else first
    elif not dash:
        first = inserted(first, dashes[0])
    return replace(piece, lines=((first, *rest), *lower))


def inserted(word: Word, text: str, at: int = 0) -> Word:
    """The word with `text` put in near its start, where it takes the style of what follows."""
    return _respelt(word, word.text[:at] + text + word.text[at:], at) if text else word


def _without(word: Word, dash: str) -> Word:
    return _respelt(word, word.text.replace(dash, "", 1) or word.text, 0)


def _respelt(word: Word, text: str, at: int) -> Word:
    def moved(place: int) -> int:
        return place if place <= at else max(place + len(text) - len(word.text), at)

    runs = (replace(run, start=moved(run.start), end=moved(run.end)) for run in word.runs)
    return replace(word, text=text, runs=tuple(run for run in runs if run.start < run.end))
