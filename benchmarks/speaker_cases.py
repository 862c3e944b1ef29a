"""Recordings with known speakers, spliced from Debian's fillets-ng-data (with -cs and -nl) and from single clips."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import soundfile

from training.speakers.voices import read
from wordcue.inference.audio import SAMPLE_RATE_HZ, Audio

Line = tuple[str, Audio]  # who, and what they say
LINE_ID = re.compile(r'dialogId\("([^"]*-([mv])-[^"]*)"')  # the small fish and the big one


def splice(path: Path, lines: Iterable[Line], gap_s: float = 0.15) -> None:
    """Writes the audio, and beside it a table of start, end and speaker."""
    parts, rows, now_s = [], [], 0.0
    for who, audio in lines:
        rows.append(f"{now_s:.3f}\t{now_s + len(audio) / SAMPLE_RATE_HZ:.3f}\t{who}\n")
        parts.append(np.pad(audio * (0.05 / audio.std()), (0, int(gap_s * SAMPLE_RATE_HZ))))
        now_s += len(parts[-1]) / SAMPLE_RATE_HZ
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.concatenate(parts).clip(-1, 1), SAMPLE_RATE_HZ)
    path.with_suffix(".speakers.tsv").write_text("".join(rows))


def levels(game: Path) -> list[str]:
    return sorted(path.parent.name for path in game.glob("script/*/dialogs_en.lua") if len(_ids(path)) >= 12)


def dialogue(game: Path, language: str, names: Sequence[str], most: int = 16) -> list[Line]:
    """The first lines of each of these levels, in the order of their scripts."""
    return [
        (f"{language}-{who}", audio)
        for level in names
        for name, who in _ids(game / "script" / level / "dialogs_en.lua")[:most]
        if (path := game / "sound" / level / language / f"{name}.ogg").exists() and (audio := read(path)).any()
    ]


def _ids(script: Path) -> list[tuple[str, str]]:
    return LINE_ID.findall(script.read_text("utf-8"))
