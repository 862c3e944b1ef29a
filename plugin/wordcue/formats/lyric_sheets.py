"""Lyrics as people write them down, into the lines that are sung: no headings, and every repeat written out."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from wordcue.core.errors import WordcueError
from wordcue.formats.script_text import read_lines
from wordcue.timing.script import Script
from wordcue.timing.units import fold

MOST_WORDS = 100_000  # ten times a long concert's
_SECTIONS = (
    "verse|chorus|refrain|bridge|hook|intro|outro|interlude|instrumental|solo|guitar solo|break|breakdown|coda|tag|"
    "ending|verso|estrofa|estribillo|coro|puente|couplet|pont|strophe|zwischenspiel|strofa|ritornello|refrão|ponte|"
    "refrein|zwrotka|refren|куплет|припев|サビ|[abc]メロ|間奏|主歌|副歌|후렴"
)
_WHICH = r"(?:pre|post|final|last|first|second|third|\d(?:st|nd|rd|th|\.))[- ]?"
_NAME = rf"(?:{_WHICH})?(?:{_SECTIONS})(?: ?(?:\d\d?|[ivx]{{1,3}}))?"
_TIMES = r"[x×] ?([1-9]\d?)|([1-9]\d?) ?(?:[x×]|times)|repeat(?: [x×]? ?([1-9]\d?) ?(?:[x×]|times)?)?|bis|twice"
# Bare, only a mark with a figure counts: "repeat" and "bis" are also sung.
_REPEAT = re.compile(rf"(?:[(\[{{] ?(?:{_TIMES}) ?[)\]}}]|(?<!\S)(?:[x×] ?([2-9])|([2-9])[x×]))$", re.IGNORECASE)
_AGAIN = re.compile(r"^(?:repeat|to) (?:the )?", re.IGNORECASE)
_HEADING = re.compile(rf"[#*_=( -]*((?:repeat (?:the )?)?{_NAME})[*_]*( ?\([^()]*\))?([*_=) -]*[:：.]?[*_=) -]*)", re.I)
_LEADING = re.compile(rf"(?:\[({_NAME})(?:[: -][^\[\]]*)?\]|({_NAME}) ?[:：]) ?(?=\S)", re.IGNORECASE)
_BRACKETED = re.compile(r"[\[{【]([^\[\]{}【】]*)[\]}】]:?")
_CHORD = re.compile(r"\[[A-G][#b]?(?:m|maj|min|dim|aug|sus|add|\d)*(?:/[A-G][#b]?)?\]")


@dataclass(slots=True)
class _Section:
    name: str = ""
    times: int = 1
    lines: list[str] = field(default_factory=list)
    is_call: bool = False  # "Repeat chorus": what follows is something else


def read_lyrics(path: Path, encoding: str | None = None) -> Script:
    """From any file that a script can be."""
    lines = sung_lines(read_lines(path, encoding, "--lyrics"), str(path))
    if not lines:
        raise WordcueError(f"{path}: has only headings. Put the sung words in it, or leave out --lyrics.")
    return Script(str(path), tuple(lines), is_sung=True)


def sung_lines(written: list[str], name: str = "lyrics") -> list[str]:
    """A heading with nothing under it stands for the last section of that name."""
    lines: list[str] = []
    known: dict[str, list[str]] = {}
    word_count = 0
    for section in _sections(written):
        body = section.lines or known.get(section.name, [])
        if section.name and section.lines:
            known[section.name] = known[section.name.rstrip("0123456789")] = body
        word_count += section.times * sum(line.count(" ") + 1 for line in body)
        if word_count > MOST_WORDS:
            raise WordcueError(f"{name}: over the limit of {MOST_WORDS:,} words for lyrics. Is it the right file?")
        lines += body * section.times
    return lines


def _sections(written: list[str]) -> list[_Section]:
    sections = [_Section()]
    blanks = 0  # before this line
    is_tight = _headings_touch_their_lines(written)
    for raw in written:
        line, times = _without_repeat(" ".join(filter(None, _CHORD.sub("", raw).split(" "))))
        section = sections[-1]
        if heading := _heading(line):
            heading.times = max(heading.times, times)
            sections.append(heading)
        elif any(map(str.isalnum, line)):
            if leading := _LEADING.match(line):
                sections.append(_Section(fold(leading[1] or leading[2])))
                line = line[leading.end() :]
            elif section.is_call or (blanks and (section.lines or is_tight)):
                sections.append(_Section())
            sections[-1].lines += [line] * times
        elif times > 1:  # alone on its line, it repeats the stanza above
            section.times *= times
        blanks = 0 if raw else blanks + 1
    return sections


def _headings_touch_their_lines(written: list[str]) -> bool:
    """If so, a blank line after a heading shows that nothing is under it."""
    followed = pairwise(written)
    return any(after and _heading(_without_repeat(line)[0]) and not _heading(after) for line, after in followed)


def _heading(line: str) -> _Section | None:
    line = " ".join(line.split())  # French has a no-break space before its colon
    if found := _BRACKETED.fullmatch(line):
        text, times = _without_repeat(found[1])
    else:
        text, times = _without_repeat(line.removesuffix(":"))
        if line.startswith("(") and times == 1:
            text, times = _without_repeat(line.removesuffix(")"))
        found = _HEADING.fullmatch(text) or _HEADING.fullmatch(line) if len(line) < 80 else None
        # A lone "solo" or "break" may be sung.
        if not found or (line == found[1] and fold(line) in ("solo", "break", "breakdown", "tag", "ending", "hook")):
            return None
        text = found[1]
    return _Section(fold(_AGAIN.sub("", text).partition(":")[0]), times, is_call=bool(_AGAIN.match(text)))


def _without_repeat(line: str) -> tuple[str, int]:
    found = _REPEAT.search(line, max(len(line) - 30, 0))
    if not found:
        return line, 1
    return line[: found.start()].rstrip(), int(next(filter(None, found.groups()), 2))
