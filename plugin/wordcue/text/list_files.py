"""The lists that users keep, as they save them: plain text, Markdown, CSV, RTF or HTML."""

import csv
import re
from collections.abc import Collection, Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

from wordcue.core.errors import WordcueError
from wordcue.core.files import read_plain_text

LIMIT_MB = 1
MAX_TITLE_ROWS = 5  # above a table's header
TABLE_SUFFIXES = (".csv", ".tsv")

_HEADING = re.compile(r"#+(\s|$)|sep=.?$")  # Excel reads its separator from a first line like that
_BULLET = re.compile(r"^(?:[-*•–·]|\d+[.)])\s+")
_EMPHASIS = re.compile(r"(\*\*|__|`)([^*`]{1,200}?)\1")
_HTML = re.compile(r"</[a-z][a-z0-9]*>|<(?:br|li|p)\s*/?>", re.IGNORECASE)


class Line(NamedTuple):
    number: int
    text: str


class Table(NamedTuple):
    header: list[str]  # in lower case
    rows: list[tuple[int, list[str]]]  # each with the number of its line


def read_lines(path: Path, encoding: str | None = None) -> list[Line]:
    """The lines that hold entries, without markup, headings or list marks."""
    text = read_plain_text(path, LIMIT_MB, encoding)
    if text.lstrip().startswith("{\\rtf"):
        text = rtf_text(text, path)
    elif _HTML.search(text):
        text = _HtmlText().of(text)
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        line = _EMPHASIS.sub(r"\2", _BULLET.sub("", line.strip(" ")))
        if line.endswith("|"):  # a row of a table, in Markdown or from RTF
            line = "\t".join(cell.strip() for cell in line.strip("|").split("|"))
        if any(map(str.isalnum, line)) and not _HEADING.match(line.lstrip()):
            lines.append(Line(number, line))
    return lines


def find_table(lines: list[Line], labels: Collection[str], path: Path) -> Table | None:
    """The rows under a header, which is known by its `labels`. A title may stand above it."""
    for index, line in enumerate(lines[: MAX_TITLE_ROWS + 1]):
        delimiter = max("\t;,", key=line.text.count)
        header = [cell.lower() for cell in cells(line.text, delimiter)]
        filled = [cell for cell in header if cell]
        known = sum(is_label(cell, labels) for cell in filled)
        is_table = path.suffix.lower() in TABLE_SUFFIXES or delimiter == "\t"
        if known and len(filled) > 1 and (known > 1 or (is_table and index + 1 < len(lines))):
            return Table(header, list(_rows(lines[index + 1 :], delimiter)))
        if len(filled) > 1 and index and not is_table:
            break
    return None


def is_label(cell: str, labels: Collection[str]) -> bool:
    words = re.findall(r"[^\W_]+", re.sub(r"\(.*", "", cell.lower()))
    return bool(words) and all(word in labels or word.removesuffix("s") in labels for word in words)


def cells(text: str, delimiter: str) -> list[str]:
    return next(_rows([Line(0, text)], delimiter))[1]


def _rows(lines: list[Line], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    texts = (f"{line.text[: csv.field_size_limit() // 2]}\n" for line in lines)
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            yield lines[reader.line_num - 1].number, [" ".join(cell.split()) for cell in row]
    except csv.Error:  # a quote that never closes: the length of the cell is what gets it refused
        yield lines[reader.line_num - 1].number, [" ".join(line.text for line in lines)]


def rtf_text(text: str, path: Path) -> str:
    from striprtf.striprtf import rtf_to_text

    try:
        return str(rtf_to_text(text))  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, TypeError) as error:
        raise WordcueError(f"{path}: its RTF can't be read. Save it as plain text.") from error


class _HtmlText(HTMLParser):
    _INLINE = frozenset(["a", "b", "i", "u", "em", "strong", "span", "font", "code", "sub", "sup", "mark", "small"])
    _NOT_ENTRIES = frozenset(["title", "style", "script", "caption", "dd", "h1", "h2", "h3", "h4", "h5", "h6"])

    def of(self, markup: str) -> str:
        self._parts: list[str] = []
        self._skips = False
        self._wraps = bool(
            re.search(r"<(?:br|li|p|tr|div|dt)\b", markup, re.IGNORECASE)
        )  # then its own line ends are spaces
        self.feed(markup)
        self.close()
        return "".join(self._parts)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag not in self._INLINE:
            self._skips = tag in self._NOT_ENTRIES
            self._parts.append("\t" if tag in ("td", "th") else "" if self._parts[-1:] == ["\t"] else "\n")

    def handle_endtag(self, tag: str) -> None:
        self._skips &= tag not in self._NOT_ENTRIES
        if tag in ("ul", "ol", "table"):
            self._parts.append("\n")

    def handle_data(self, data: str) -> None:
        if not self._skips and not (data.isspace() and self._parts[-1:] == ["\t"]):
            self._parts.append(data.replace("\n", " ") if self._wraps else data)
