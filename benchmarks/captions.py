"""How many cues are too fast on real talk, and how long rendering and fixing take.

    python -m benchmarks.captions speed TRANSCRIPTS_FOLDER
    python -m benchmarks.captions render TRANSCRIPT.json
    python -m benchmarks.captions fix SUBTITLES

Times are those of the whole command.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import click

import wordcue
from wordcue.core.track import Track
from wordcue.formats import FORMATS
from wordcue.formats.document import Document
from wordcue.formats.reading import read_track
from wordcue.formats.transcript_json import dumps, read_transcript

EXISTING = click.Path(exists=True, path_type=Path)
RENDER_WORDS = 30_000


def timed(*args: object, runs: int) -> str:
    """The least processor time and the least clock time."""
    spent = []
    for _ in range(runs):
        before, started_s = os.times(), time.perf_counter()
        subprocess.run([sys.executable, "-m", "wordcue_cli", *map(str, args)], capture_output=True, check=False)
        after = os.times()
        spent.append((sum(after[2:4]) - sum(before[2:4]), time.perf_counter() - started_s))
    return "{:.2f} s of processor, {:.2f} s by the clock".format(*map(min, zip(*spent, strict=True)))


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("folder", type=EXISTING)
def speed(folder: Path) -> None:
    for preset in ("default", "netflix", "bbc"):
        found: Counter[str] = Counter()
        for path in folder.glob("*.json"):
            track = wordcue.render(path, preset=preset).track
            found.update(breach.rule for breach in wordcue.check(track, preset=preset).breaches)
            found.update(cues=len(track.cues))
        print(preset, dict(found))


@main.command()
@click.argument("path", type=EXISTING)
def render(path: Path) -> None:
    transcript = read_transcript(path)
    length_ms = transcript.words[-1].end_ms + 1000
    repeated = (
        replace(word, start_ms=word.start_ms + shift_ms, end_ms=word.end_ms + shift_ms)
        for shift_ms in count(0, length_ms)
        for word in transcript.words
    )
    with tempfile.TemporaryDirectory() as folder:
        long = Path(folder, "long.json")
        long.write_text(dumps(replace(transcript, words=tuple(islice(repeated, RENDER_WORDS)), duration_ms=None)))
        print(timed("render", long, "-o", "-", runs=3))


@main.command()
@click.argument("path", type=EXISTING)
@click.option("--sizes", default="10000,100000")
def fix(path: Path, sizes: str) -> None:
    cues = read_track(path).cues
    repeated = (
        cue.moved(cue.start_ms + shift_ms, cue.end_ms + shift_ms)
        for shift_ms in count(0, cues[-1].end_ms + 1000)
        for cue in cues
    )
    with tempfile.TemporaryDirectory() as folder:
        for size in map(int, sizes.split(",")):
            long = Path(folder, "long.srt")
            long.write_bytes(FORMATS["srt"].write(Document.of_track(Track(tuple(islice(repeated, size))))))
            print(size, "cues:", timed("check", long, "--preset", "netflix", "--fix", "-o", "-", runs=1))


if __name__ == "__main__":
    main()
