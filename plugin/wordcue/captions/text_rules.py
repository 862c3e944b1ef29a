"""The rules on a finished cue's text: its size, its dialogue and its paired marks."""

import re
from collections.abc import Callable, Iterator, Sequence

from wordcue.captions.dialogue import line_dashes, opening_label, turn_starts
from wordcue.captions.rules import Rules, count_words
from wordcue.captions.speech_times import is_figure
from wordcue.core.model import join_words
from wordcue.core.track import Cue
from wordcue.text.width import width

Found = Iterator[tuple[str, str]]  # the rule and the message

BRACKETS = dict(zip("([{「『【", ")]}」』】", strict=True))
_ALIKE = str.maketrans("（）［］", "()[]")
# Not the bracket of a smiley, or of a list's "a)".
_BRACKET = re.compile(r"[\[\]{}「」『』【】]|(?<![:;])[()]")
_LIST_MARK = re.compile(r"(?<!\S)\w\)")
_NOTES = re.compile("[♪♫]+")
_NOT_SHOWN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffd]")  # control characters, and what a bad decoding leaves
MOST_LISTED = 8


def size_breaches(cue: Cue, rules: Rules) -> Found:
    if not cue.lines:
        yield "empty", "has no text"
    if len(cue.lines) > rules.max_lines:
        yield "lines", f"{len(cue.lines)} lines; the limit is {rules.max_lines}"
    lines = list(map(join_words, cue.lines))
    for number, line in enumerate(lines, 1):
        if (length := width(line)) > rules.max_line_length:
            unit = "characters long" if length <= len(line) else "columns wide"
            yield "line-length", f"line {number} is {length} {unit}; the limit is {rules.max_line_length}"
    if rules.max_words:
        spoken = " ".join(line.replace(opening_label(line), "", 1) for line in lines)
        if (words := count_words(spoken)) > rules.max_words and not is_figure(spoken):
            yield "words", f"{words} words; the limit is {rules.max_words}"


def turn_breaches(cue: Cue, rules: Rules) -> Found:
    """Those that other breaks can mend."""
    turns = turn_starts(cue)
    if len(turns) > 1:
        yield "speakers", f"{len(turns) + 1} speakers' turns; the limit is 2"
    elif turns and not rules.dialogue_dash:
        yield "speakers", "2 speakers; this preset gives each a cue of their own"
    for number in dict.fromkeys(number for number, place in turns if place):
        yield "dialogue", f"two speakers share line {number + 1}"


def dash_breaches(cue: Cue, neighbours: Sequence[Cue], rules: Rules) -> Found:
    if not (cue.lines and rules.dialogue_dash):
        return
    dashes = line_dashes([join_words(line[:2]) for line in cue.lines])
    turns = turn_starts(cue)
    if not turns:
        # Some subtitlers put a dash before every turn, or before the rest of a sentence.
        every_turn = any(line_dashes([each.text])[0] for each in neighbours) and not rules.report_dash_style
        if dashes[0] and not every_turn and not cue.text.replace(dashes[0], "", 1)[:1].islower():
            yield "dialogue", "has a dialogue dash, but only one speaker"
        return
    marked = [0, *(number for number, place in turns if not place)]
    if len(marked) == 1 or (not any(dashes) and _told_apart(cue, marked[1])):
        return
    wanted = [rules.dialogue_dash if number or rules.dash_first_line else "" for number in marked]
    for number, dash in zip(marked, wanted, strict=True):
        if dash and not dashes[number]:
            yield "dialogue", f"line {number + 1} needs a dash, as two speakers share the cue"
            return
        if rules.report_dash_style and dashes[number].replace("\u00a0", " ").replace("\u202f", " ") != dash:
            style = f'"{dash}"' if dash else "no dash"
            yield "dialogue", f'line {number + 1} starts with "{dashes[number]}"; this preset and language have {style}'
            return


def _told_apart(cue: Cue, number: int) -> bool:
    """Whether a label or a colour shows who says this line."""
    upper, lower = ({run.style.colour for run in cue.lines[each][0].runs} - {None} for each in (0, number))
    return upper != lower or bool(opening_label(join_words(cue.lines[number])))


def pair_breaches(before: str, text: str, after: str) -> Found:
    """A pair of marks may open in one cue's text and close in the next."""
    closers, openers = _unpaired(text)
    if closers and not _unpaired(before)[1]:
        yield "brackets", f'"{closers[0]}" closes nothing'
    if openers and not _unpaired(after)[0]:
        yield "brackets", f'"{openers[-1]}" is never closed'
    if side := _lone_note(text):
        paired = _lone_note(after) == "end" if side == "start" else _lone_note(before) == "start"
        if not paired:
            yield "music-note", "has a ♪ without its pair"


def _unpaired(text: str) -> tuple[list[str], list[str]]:
    """The closing brackets that nothing opened, and the opening ones that nothing closed."""
    closers: list[str] = []
    openers: list[str] = []
    text = text.translate(_ALIKE)
    listed = {mark.end() for mark in _LIST_MARK.finditer(text)} if ")" in text else set()
    for mark in _BRACKET.finditer(text):
        if mark[0] in BRACKETS:
            openers.append(mark[0])
        elif openers and BRACKETS[openers[-1]] == mark[0]:
            openers.pop()
        elif mark.end() not in listed:
            closers.append(mark[0])
    return closers, openers


def _lone_note(text: str) -> str:
    """The side of the words on which an unpaired note stands. With no words, a note means that music plays."""
    parts = _NOTES.split(text)
    if len(parts) % 2 or not count_words(re.sub(r"\[[^][]*\]|\([^()]*\)", "", text)):
        return ""
    return "start" if count_words(parts[-1]) else "end"


def character_breaches(text: str, lacks: Callable[[str], str] | None) -> Found:
    found = list(dict.fromkeys("".join(_NOT_SHOWN.findall(text)) + (lacks(text.replace("\n", " ")) if lacks else "")))
    if found:
        shown = " ".join(mark if mark.isprintable() else f"U+{ord(mark):04X}" for mark in found[:MOST_LISTED])
        yield "characters", f"the format can't carry {shown}{' and more' * (len(found) > MOST_LISTED)}"
