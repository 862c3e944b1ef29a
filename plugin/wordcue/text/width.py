"""How much room text takes on a line."""

import functools
import unicodedata


def width(text: str) -> int:
    """The columns that text takes: two for a wide character, none for a combining mark or an invisible one."""
    if text.isascii():
        return len(text)
    return sum(map(_columns, unicodedata.normalize("NFC", text)))


@functools.cache
def _columns(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
