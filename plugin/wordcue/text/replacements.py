"""Reading a file of replacements."""

import re
from pathlib import Path

from wordcue.core.errors import WordcueError
from wordcue.text.glossary import MAX_TERM_LENGTH, MAX_TERMS
from wordcue.text.list_files import Line, cells, find_table, is_label, read_lines

_ARROW = re.compile(r"=>|-+>|→|⇒|=")
_OLD_LABELS = frozenset(["from", "find", "search", "old", "wrong", "heard", "original", "before", "incorrect"])
_NEW_LABELS = frozenset(["to", "replace", "replacement", "with", "new", "right", "correct", "correction", "after"])


def read_replacements(path: Path, encoding: str | None = None) -> tuple[tuple[str, str], ...]:
    """Lines such as "gonna => going to", or a table of two columns."""
    pairs: dict[str, tuple[str, str]] = {}
    for number, row in _rows(read_lines(path, encoding), path):
        if len(row) != 2 or not any(map(str.isalnum, row[0])):
            raise WordcueError(f"{path}: line {number} is not a replacement. Write it as: old words => new words")
        if max(map(len, row)) > MAX_TERM_LENGTH:
            raise WordcueError(f"{path}: line {number} has a side of over {MAX_TERM_LENGTH} characters. Shorten it.")
        old, new = row
        if pairs.setdefault(old.lower(), (old, new))[1].lower() != new.lower():
            raise WordcueError(f"{path}: line {number} replaces '{old}' a second time, in another way. Keep one.")
    if len(pairs) > MAX_TERMS:
        raise WordcueError(f"{path}: has {len(pairs):,} replacements, and the limit is {MAX_TERMS:,}. Shorten it.")
    return tuple(pairs.values())


def _rows(lines: list[Line], path: Path) -> list[tuple[int, list[str]]]:
    if table := find_table(lines, _OLD_LABELS | _NEW_LABELS, path):
        old = [index for index, cell in enumerate(table.header) if is_label(cell, _OLD_LABELS)]
        new = [index for index, cell in enumerate(table.header) if is_label(cell, _NEW_LABELS)]
        if old and new:
            return [(number, [row[at] for at in (old[0], new[0]) if at < len(row)]) for number, row in table.rows]
    return [(number, _sides(text)) for number, text in lines]


def _sides(text: str) -> list[str]:
    if len(sides := _ARROW.split(text, 1)) == 2:
        return [" ".join(side.split()).strip('"“”') for side in sides]
    row = cells(text.lstrip("\t"), max("\t;,", key=text.count))
    while len(row) > 2 and not row[-1]:  # a spreadsheet's empty columns
        row.pop()
    return row[-2:] if not any(row[:-2]) else row
