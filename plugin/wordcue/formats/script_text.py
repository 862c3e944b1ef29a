"""Reading the text that the user wants timed."""

import re
from itertools import pairwise
from pathlib import Path

from wordcue.core.errors import WordcueError
from wordcue.core.files import read_plain_text
from wordcue.formats.reading import read_cues
from wordcue.text.scripts import runs_on
from wordcue.timing.script import Script

LIMIT_MB = 5  # about 90 hours of speech
CAPTION_SUFFIXES = (".srt", ".vtt", ".ass", ".ssa")
DOCUMENT_SUFFIXES = (".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf")
_CUE_TIMES = re.compile(r"^[ \t]*[\d:]+[,.]\d+[ \t]*-->", re.MULTILINE)


def read_script(path: Path) -> Script:
    """Plain text, or the text of a caption file without its times."""
    if path.suffix.lower() in DOCUMENT_SUFFIXES:
        raise WordcueError(f"{path}: a script must be plain text, SRT or VTT. Save it as a .txt file.")
    text = "" if path.suffix.lower() in CAPTION_SUFFIXES else read_plain_text(path, LIMIT_MB)
    if path.suffix.lower() in CAPTION_SUFFIXES or _CUE_TIMES.search(text):
        lines = [_unwrap(cue.text) for cue in read_cues(path)]
    else:
        lines = text.splitlines()
    if not any(char.isalnum() for line in lines for char in line):
        raise WordcueError(f"{path}: has no words. Put the spoken text in it, or leave out --script.")
    return Script(str(path), tuple(" ".join(line.split()) for line in lines if line.strip()))


def _unwrap(text: str) -> str:
    lines = [line for line in text.splitlines() if line]
    return "".join(line if runs_on(before, line) else f" {line}" for before, line in pairwise([" ", *lines]))
