"""How well and how fast `wordcue sync` mends subtitles for real dialogue, beside any peer.

    python -m benchmarks.sync make GAME_FOLDER CASES --minutes 90
    python -m benchmarks.sync run CASES --peer 'ffsubsync=ffsubsync {media} -i {subtitles} -o {out}'

GAME_FOLDER is /usr/share/games/fillets-ng, from Debian's fillets-ng-data and fillets-ng-data-cs. `run` also takes any
folder with programme.flac, and CASE.srt beside CASE.true.srt.
"""

import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
import pysubs2

from benchmarks.measure import run
from wordcue import Source
from wordcue.inference.audio import SAMPLE_RATE_HZ, SAMPLES_PER_MS
from wordcue.media.audio import read_audio

DIALOGUE = re.compile(r'dialogId\("([^"]+)", "font_(?:small|big)", "([^"]+)"\)\s*dialogStr\("([^"]+)"\)')
SPEECH_RMS, MUSIC_RMS = 0.05, 0.015
LINGER_MS = 400
SCENE_LINES = 9


@click.group(help=__doc__)
def main() -> None:
    pass


def decode(path: Path) -> np.ndarray:
    return np.concatenate([np.zeros(0, np.float32), *read_audio(Source(path))])


def spoken_lines(game: Path, voice: str) -> Iterator[tuple[np.ndarray, str, str]]:
    """Each recording without the silence around it (25 dB below its loudest), with its English and its own text."""
    for script in sorted(game.glob(f"script/*/dialogs_{voice}.lua")):
        for name, english, own in DIALOGUE.findall(script.read_text("utf-8")):
            path = game / "sound" / script.parent.name / voice / f"{name}.ogg"
            if path.exists() and len(audio := decode(path)) > SAMPLE_RATE_HZ // 4:
                frames = audio[: len(audio) // 160 * 160].reshape(-1, 160)
                loud = np.flatnonzero(frames.std(axis=1) > frames.std(axis=1).max() * 10 ** (-25 / 20))
                audio = frames[loud[0] : loud[-1] + 1].ravel()
                yield audio * (SPEECH_RMS / audio.std()), english, own


@main.command()
@click.argument("game", type=click.Path(exists=True, path_type=Path))
@click.argument("cases", type=click.Path(path_type=Path))
@click.option("--minutes", default=10)
@click.option("--voice", default="cs")
def make(game: Path, cases: Path, minutes: int, voice: str) -> None:
    """The game's dialogue in scenes, over its music, with subtitles in English and in the spoken language."""
    rng, length = random.Random(0), minutes * 60 * SAMPLE_RATE_HZ
    tunes = [decode(path) for path in sorted(game.glob("music/rybky*.ogg"))[:6]]
    audio = np.resize(np.concatenate([tune * (MUSIC_RMS / tune.std()) for tune in tunes]), length)
    cues, at = [], 0
    for speech, english, own in spoken_lines(game, voice):
        at += int(SAMPLE_RATE_HZ * (rng.uniform(5, 25) if rng.random() < 1 / SCENE_LINES else rng.uniform(0.45, 2)))
        if at + len(speech) > length:
            break
        audio[at : at + len(speech)] += speech
        cues.append((at // SAMPLES_PER_MS, (at + len(speech)) // SAMPLES_PER_MS + LINGER_MS, english, own))
        at += len(speech)
    cases.mkdir(parents=True, exist_ok=True)
    encode = f"ffmpeg -v error -y -f f32le -ar {SAMPLE_RATE_HZ} -i - -sample_fmt s16".split()
    subprocess.run([*encode, cases / "programme.flac"], input=audio.tobytes(), check=True)
    first_ms, second_ms = (cues[len(cues) * third // 3][0] for third in (1, 2))
    faults = {
        "late": lambda ms: ms + 7300,
        "rate-and-breaks": lambda ms: (ms + 31_500 * (ms >= first_ms) + 148_200 * (ms >= second_ms)) * 25 / 24 + 2000,
    }
    for column, language in enumerate(("en", voice), 2):
        for name, fault in faults.items():
            for suffix, move in {"srt": fault, "true.srt": float}.items():
                file = pysubs2.SSAFile()
                file.events = [pysubs2.SSAEvent(round(move(c[0])), round(move(c[1])), text=c[column]) for c in cues]
                file.save(str(cases / f"{language}-{name}.{suffix}"))


def children_cpu_s() -> float:
    return os.times().children_user + os.times().children_system


@main.command("run")
@click.argument("cases", type=click.Path(exists=True, path_type=Path))
@click.option("--peer", "peers", multiple=True, metavar="NAME=COMMAND")
@click.option("--only", default="*", help="A pattern for the names of cases.")
def run_cases(cases: Path, peers: list[str], only: str) -> None:
    """The share of cues that start within 100, 250 and 1000 ms of the truth, and the time of the whole process."""
    contenders = {"wordcue": f"{shlex.quote(sys.executable)} -m wordcue_cli sync {{media}} {{subtitles}} -o {{out}}"}
    contenders |= dict(peer.split("=", 1) for peer in peers)
    for truth in sorted(cases.glob(f"{only}.true.srt")):
        given = truth.with_name(truth.name.replace(".true", ""))
        for name, template in contenders.items():
            with tempfile.TemporaryDirectory() as scratch:
                places = {"media": cases / "programme.flac", "subtitles": given, "out": Path(scratch) / "out.srt"}
                before_s = children_cpu_s()
                elapsed_s, peak = run([word.format(**places) for word in shlex.split(template)], [], Path(scratch))
                true, found = (pysubs2.load(str(path)) for path in (truth, places["out"]))
            true, found = (
                sorted((cue.text, cue.start) for cue in file) for file in (true, found)
            )  # a peer may reorder
            errors_ms = np.abs([a[1] - b[1] for a, b in zip(true, found, strict=False)])
            shares = " / ".join(f"{(errors_ms <= limit_ms).sum() / len(true):.0%}" for limit_ms in (100, 250, 1000))
            changed = "" if [cue[0] for cue in true] == [cue[0] for cue in found] else ", text changed"
            cost = f"{elapsed_s:.1f} s, {children_cpu_s() - before_s:.1f} s of processor time, {peak / 1e9:.2f} GB"
            click.echo(f"{given.stem}, {name}: {shares}, {cost}{changed}")


if __name__ == "__main__":
    main()
