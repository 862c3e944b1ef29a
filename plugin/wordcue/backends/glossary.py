"""Reading the user's names and terms."""

import re
from pathlib import Path

from wordcue.core.errors import WordcueError
from wordcue.core.files import read_plain_text

LIMIT_MB = 1
MAX_TERMS = 10_000
MAX_TERM_LENGTH = 100

_HEADING = re.compile(r"#+(\s|$)|sep=.?$")  # Excel reads its separator from a first line like that
_BULLET = re.compile(r"^(?:[-*•–]|\d+[.)])\s+")
# The halves of "Washington, D.C." do their job as well apart as together.
_SEPARATOR = re.compile(r"[\t;、，]|,(?!\d{3})")


def read_glossary(path: Path) -> tuple[str, ...]:
    """One term a line, or several with commas between. Headings and list marks don't count."""
    terms: dict[str, None] = {}
    for number, line in enumerate(map(str.strip, read_plain_text(path, LIMIT_MB).splitlines()), 1):
        for part in [] if _HEADING.match(line) else _SEPARATOR.split(_BULLET.sub("", line)):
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
