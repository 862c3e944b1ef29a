"""Recordings with known speakers, spliced from Debian's fillets-ng-data (with -cs and -nl) and from single clips."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import soundfile

from training.speakers.voices import STEP_SAMPLES, levels_db, read
from wordcue.inference.audio import SAMPLE_RATE_HZ, Audio

Line = tuple[str, Audio]  # who, and what they say
AUDIO = (".flac", ".mp3")
LINE_ID = re.compile(r'dialogId\("([^"]*-([mv])-[^"]*)"')  # the small fish and the big one


def czech(folder: Path, speech: Path, game: Path) -> None:
    """Six scenes between the game's two actors."""
    for level in levels(game)[4:52:8]:
        splice(folder / f"{level}.flac", dialogue(game, "cs", [level]))


def mandarin(folder: Path, speech: Path, game: Path) -> None:
    """Five pairs of readers, each of whose clips is cut in two, so that they take two turns each."""
    clips = sorted((speech / "mandarin").glob("aishell3*.flac"))
    for number, pair in enumerate(zip(clips[::2], clips[1::2], strict=False)):
        halves = [(path.stem, np.split(audio := read(path), [_pause_near(audio, len(audio) // 2)])) for path in pair]
        splice(folder / f"{number}.flac", [(who, parts[turn]) for turn in (0, 1) for who, parts in halves])


def hour(folder: Path, speech: Path, game: Path) -> None:
    """Ten voices in turns of 2 to 20 s. One speaks only in the first and last minutes. Short recordings repeat."""
    folders = (speech / name for name in ("librispeech", "ljspeech", "talks"))
    voices = {path.stem: read(path) for each in folders for path in sorted(each.glob("*.*")) if path.suffix in AUDIO}
    lines = dialogue(game, "cs", levels(game)[:20])
    voices |= {who: np.concatenate([audio for name, audio in lines if name == who]) for who in ("cs-m", "cs-v")}
    random, reached, turns, length = np.random.default_rng(0), dict.fromkeys(voices, 0), [], 0
    while length < 3600 * SAMPLE_RATE_HZ:
        is_away = 120 < length / SAMPLE_RATE_HZ < 3480
        who = random.choice(list(voices)[is_away:], p=None if is_away else [0.28] + [0.08] * 9)
        ahead = np.roll(voices[who], -reached[who])
        end = _pause_near(ahead, int(np.exp(random.uniform(np.log(2), np.log(20))) * SAMPLE_RATE_HZ))
        turns.append((who, ahead[:end].copy()))
        reached[who], length = reached[who] + end, length + end
    splice(folder / "hour.flac", turns)


def splice(path: Path, lines: Iterable[Line], gap_s: float = 0.15) -> None:
    """Writes the audio, and beside it a table of start, end and speaker."""
    parts, rows, now_s = [], [], 0.0
    for who, audio in lines:
        rows.append(f"{now_s:.3f}\t{now_s + len(audio) / SAMPLE_RATE_HZ:.3f}\t{who}\n")
        parts.append(np.pad(audio * (0.05 / max(audio.std(), 1e-3)), (0, int(gap_s * SAMPLE_RATE_HZ))))
        now_s += len(parts[-1]) / SAMPLE_RATE_HZ
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.concatenate(parts).clip(-1, 1), SAMPLE_RATE_HZ)
    path.with_suffix(".speakers.tsv").write_text("".join(rows))


def levels(game: Path) -> list[str]:
    return sorted(path.parent.name for path in game.glob("script/*/dialogs_en.lua") if len(_ids(path)) >= 12)


def dialogue(game: Path, language: str, names: Sequence[str], most: int = 16) -> list[Line]:
    """The first lines of each of these levels, in the order of their scripts."""
    return [
        (f"{language}-{who}", read(path))
        for level in names
        for name, who in _ids(game / "script" / level / "dialogs_en.lua")[:most]
        if (path := game / "sound" / level / language / f"{name}.ogg").exists() and soundfile.info(path).frames
    ]


def _pause_near(audio: Audio, sample: int) -> int:
    first = max(sample - SAMPLE_RATE_HZ // 2, sample // 2)
    return first + int(levels_db(audio[first : sample + SAMPLE_RATE_HZ // 2])[5:-5].argmin() + 5) * STEP_SAMPLES


def _ids(script: Path) -> list[tuple[str, str]]:
    return LINE_ID.findall(script.read_text("utf-8"))
