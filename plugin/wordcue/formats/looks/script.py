"""The parts of an ASS script that hold a look: its events, and the letters of its fonts."""

import base64
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # it loads the font libraries, which a plain render doesn't need
    from wordcue.formats.looks.typesetting import Typesetter

_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_TO_ASS = bytes.maketrans(_BASE64, bytes(range(33, 97)))
_LINE_LENGTH = 80


@dataclass(frozen=True, slots=True)
class Drawing:
    """A script for libass, and what this machine's fonts can't give it."""

    script: str
    font: str = ""  # the family that most of the text is in
    missing: frozenset[str] = frozenset()
    left_out: frozenset[str] = frozenset()  # emoji
    is_foreign: bool = False  # it is the user's own ASS file, which says itself how its colours are meant


def fonts_section(setter: "Typesetter", *, is_handed_on: bool) -> str:
    """Words stand where they were measured to, so the renderer must have these very fonts."""
    lines = ["[Fonts]"]
    for number, (font, characters) in enumerate(setter.used.items()):
        if font.may_be_embedded or not is_handed_on:
            text = base64.b64encode(font.subset("".join(characters))).rstrip(b"=").translate(_TO_ASS).decode()
            lines.append(f"fontname: font{number}_0.ttf")
            lines += [text[at : at + _LINE_LENGTH] for at in range(0, len(text), _LINE_LENGTH)]
    return "\n".join(lines) + "\n\n"
