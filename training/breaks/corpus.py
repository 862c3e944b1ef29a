"""Published captions as words and breaks, split by file into a part to fit and a part to measure."""

import re
from dataclasses import dataclass
from pathlib import Path

from wordcue.formats.reading import read_track

HOLD_OUT_EVERY = 4
NOT_SPEECH = re.compile(r"(?m)^\([^)]*\)$|^- ?(\[[^]]*\])?")


@dataclass(frozen=True)
class Published:
    texts: list[str]
    cues: list[tuple[int, int]]  # where each starts and ends in `texts`


def topic(path: Path) -> str:
    """A lecture recorded once for each framework has much the same text, so both go to the same side."""
    return re.sub(r"^\d+_|-(pytorch|tensorflow)$", "", path.stem)


def split(folder: Path, fold: int = 0) -> tuple[list[Path], list[Path]]:
    """The files to fit and the files to measure. The shipped weights use fold 0."""
    paths = sorted(folder.glob("*.srt"))
    held_out = list(dict.fromkeys(map(topic, paths)))[fold::HOLD_OUT_EVERY]
    return [path for path in paths if topic(path) not in held_out], [path for path in paths if topic(path) in held_out]


def read(path: Path) -> Published:
    published = Published([], [])
    for cue in read_track(path).cues:
        if texts := NOT_SPEECH.sub("", cue.text).split():
            published.cues.append((len(published.texts), len(published.texts) + len(texts)))
            published.texts.extend(texts)
    return published
