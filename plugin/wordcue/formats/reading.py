"""Anyone's SRT, WebVTT or ASS as cues of plain text."""

from pathlib import Path

import pysubs2

from wordcue.files import read_text
from wordcue.model import Cue, Word

LIMIT_MB = 100


def read_cues(path: Path) -> tuple[Cue, ...]:
    cues = []
    for event in pysubs2.SSAFile.from_string(read_text(path, LIMIT_MB)):
        rows = [row.split() for row in event.plaintext.splitlines() if row.split()]
        step = event.duration / max(sum(map(len, rows)), 1)
        times = (event.start + round(step * (n // 2 + n % 2)) for n in range(2 * sum(map(len, rows))))
        lines = tuple(tuple(Word(text, next(times), next(times)) for text in row) for row in rows)
        cues.append(Cue(event.start, event.end, lines))
    return tuple(cues)
