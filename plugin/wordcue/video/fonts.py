"""Asking libass itself, before a long burn, whether this machine's fonts can draw the captions."""

import re
from dataclasses import replace
from pathlib import Path

import ffmpeg

from wordcue.captions.style import Style
from wordcue.core.errors import MediaError
from wordcue.core.model import Transcript, Word
from wordcue.core.track import Cue, Track
from wordcue.formats import ass
from wordcue.formats.document import Document
from wordcue.video.system_ffmpeg import run

MAX_LISTED = 8
_HINT = "Install a font that has them, such as one of Google's Noto family (apt install fonts-noto)."
_NO_GLYPH = re.compile(r"failed to find any fallback with glyph 0x([0-9A-Fa-f]+)")
_FIRST_CHOICE = re.compile(r"fontselect: \(.*?\) -> (.+)")


def check_fonts(program: str, document: Document, media: Path, folder: Path) -> list[str]:
    """Notices of what will look wrong. Captions that would be mostly empty boxes are refused."""
    text = "".join(word.text for cue in document.cues for word in cue.words)
    words = tuple(Word(character, 0, 1000) for character in sorted(set(text)))
    specimen = Document(Transcript(words), Track((Cue(0, 1000, (words,)),)), replace(document.style, size_percent=1))
    (folder / "specimen.ass").write_bytes(ass.write(specimen).encode())
    frame = ffmpeg.input("color=size=64x36:duration=0.04", f="lavfi").filter("ass", "specimen.ass")
    log = run(program, frame.output("-", f="null").get_args(), folder, f"{media}: the captions can't be drawn")
    notices = []
    if missing := {chr(int(code, 16)) for code in _NO_GLYPH.findall(log)} & set(text):
        listed = " ".join(sorted(missing)[:MAX_LISTED]) + (" …" if len(missing) > MAX_LISTED else "")
        if 2 * sum(character in missing for character in text) > len(text):
            raise MediaError(media, f"no font on this machine has the captions' letters ({listed}). {_HINT}")
        notices.append(f"No font on this machine has {listed}, so boxes are drawn in their place. {_HINT}")
    font, chosen = document.style.font, _FIRST_CHOICE.search(log)
    # The default has a stand-in everywhere. The log gives only a font's file and PostScript name.
    if font != Style().font and chosen and font.split()[0].lower() not in chosen[1].lower():
        notices.append(f"The font '{font}' was drawn as {chosen[1].rpartition(',')[2].strip()}. Is it installed?")
    return notices
