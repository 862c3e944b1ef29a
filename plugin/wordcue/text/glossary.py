"""Reading the user's names and terms. A list of words to mask is read in the same way."""

import re
from collections.abc import Iterator
from pathlib import Path

from wordcue.core.errors import WordcueError
from wordcue.text.list_files import Line, find_table, is_label, read_lines

MAX_TERMS = 10_000
MAX_TERM_LENGTH = 100

# What people call the columns that hold terms, and those that don't.
_TERM_LABELS = frozenset(
    """term name word phrase spelling spelled spelt written display keyword entry glossary vocabulary text brand product
    company organisation organization guest speaker person people place acronym surname first last full
    correct preferred list of and key proper noun as begriff begriffe wort namen glossar terme mot nom glossaire
    término palabra nombre glosario termo palavra nome termine parola woord naam""".split()  # noqa: SIM905
)
_OTHER_LABELS = frozenset(
    """note comment remark definition description meaning pronunciation phonetic ipa sound like category type kind role
    title context example source language translation id no number date count weight boost status email notiz notizen
    kommentar aussprache bedeutung beschreibung kategorie définition prononciation remarque catégorie nota definición
    pronunciación categoría""".split()  # noqa: SIM905
)
_LABELS = _TERM_LABELS | _OTHER_LABELS
# A spreadsheet's last row. With a note beside it, Total is a company.
_TOTAL_ROW = re.compile(r"(?:(?:grand |sub)?totals?|totale|totaal|sum|summe|gesamt)[\W\d]*", re.IGNORECASE)
# The halves of "Washington, D.C." do their job as well apart as together.
_SEPARATOR = re.compile(r"[\t;、，]|,(?!\d{3})")


def read_glossary(path: Path, encoding: str | None = None) -> tuple[str, ...]:
    """One term a line, several with commas between, or a table's columns of terms."""
    terms: dict[str, None] = {}
    for number, text in _entries(read_lines(path, encoding), path):
        for part in _SEPARATOR.split(text):
            term = " ".join(part.split()).strip('"“” ')
            if len(term) > MAX_TERM_LENGTH:
                raise WordcueError(
                    f"{path}: line {number} is over {MAX_TERM_LENGTH} characters. "
                    "Put one term on each line, or use --script for running text."
                )
            if any(map(str.isalnum, term)):
                terms[term] = None
    if len(terms) > MAX_TERMS:
        raise WordcueError(f"{path}: has {len(terms):,} terms, and the limit is {MAX_TERMS:,}. Shorten it.")
    return tuple(terms)


def _entries(lines: list[Line], path: Path) -> Iterator[Line]:
    table = find_table(lines, _LABELS, path)
    if table is None:
        lines = [line for line in lines if not line.text.rstrip().endswith(":")]  # "Guests:"
        has_label = len(lines) > 1 and is_label(lines[0].text, _TERM_LABELS)
        yield from lines[has_label:]
        return
    columns = [index for index, cell in enumerate(table.header) if is_label(cell, _TERM_LABELS)]
    unlabelled = [index for index, cell in enumerate(table.header) if cell and not is_label(cell, _LABELS)]
    if not columns and not unlabelled:
        raise WordcueError(f"{path}: no column of its table is headed as terms. Head that one 'term'.")
    for number, row in table.rows:
        is_header = [cell.lower() for cell in row] == table.header  # two exports, joined
        if not is_header and not (number == table.rows[-1][0] and _TOTAL_ROW.fullmatch(" ".join(row).strip())):
            yield from (Line(number, row[index]) for index in columns or unlabelled[:1] if index < len(row))
