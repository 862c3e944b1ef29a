"""Reading the text that the user wants timed."""

import re
from itertools import pairwise
from pathlib import Path

from wordcue.core.errors import WordcueError
from wordcue.core.files import MEGABYTE, read_bytes, without_debris
from wordcue.formats import FORMATS, lrc, reading
from wordcue.formats.caption_file import Input
from wordcue.text.list_files import rtf_text
from wordcue.text.scripts import runs_on
from wordcue.timing.script import Script
from wordcue.timing.script_speakers import find_labels

LIMIT_MB = 5  # about 90 hours of speech
DOCUMENT_SUFFIXES = (".doc", ".docx", ".odt", ".pages", ".pdf")
_EXACT_TIMES = re.compile(r"^[ \t]*[\d:]+[,.]\d+[ \t]*[-–—→]", re.MULTILINE)  # "9:30 -> 10:00" may be prose


def read_script(path: Path, encoding: str | None = None) -> Script:
    return Script(str(path), tuple(filter(None, read_lines(path, encoding, "--script"))))


def read_lines(path: Path, encoding: str | None, option: str) -> list[str]:
    """Plain text, RTF, or the text of a caption file without its times. Blank lines stay."""
    if path.suffix.lower() in DOCUMENT_SUFFIXES:
        raise WordcueError(f"{path}: must be plain text, RTF or subtitles. Save it as a .txt file.")
    source = Input(read_bytes(path, reading.LIMIT_MB), str(path), encoding)
    if source.data.lstrip().startswith(b"{\\rtf"):
        source = Input(rtf_text(source.text, path).encode(errors="replace"), source.name)
    format = reading.format_inside(source)
    is_named_so = any(path.suffix.lower() in each.suffixes for each in FORMATS.values() if each.read)
    file = (
        reading.read_input(source)
        if is_named_so or (format and (format != "srt" or _EXACT_TIMES.search(source.text)))
        else None
    )
    if file and not (file.format == "lrc" and file.flaws):
        lines = [line for cue in reading.whole(file).cues for line in _unwrap(cue.text)]
    elif len(source.data) > LIMIT_MB * MEGABYTE:
        raise WordcueError(f"{path}: over the limit of {LIMIT_MB} MB for a script. Is it the right file?")
    else:
        lines = without_debris(lrc.without_times(source.text) if file else source.text).splitlines()
    if not any(char.isalnum() for line in lines for char in line):
        raise WordcueError(f"{path}: has no words. Put the spoken text in it, or leave out {option}.")
    spaced = (" ".join(filter(None, line.replace("\t", " ").split(" "))) for line in lines)  # no-break spaces stay
    return [line.strip() for line in spaced]


def _unwrap(text: str) -> list[str]:
    """A cue as one line, but that a speaker's name starts another."""
    lines = [line for line in text.splitlines() if line]
    named = find_labels(lines)
    return "".join(
        ("\n" if index in named and named[index].name.isupper() else "" if runs_on(before, line) else " ") + line
        for index, (before, line) in enumerate(pairwise([" ", *lines]))
    ).split("\n")
