"""Time, memory, word errors and boundary error of whole processes: wordcue's, beside any peer's.

    python -m benchmarks.measure CLIP_OR_FOLDER... --peer 'NAME=COMMAND {out} {files}'

A peer writes {out}/CLIP.json, with a top-level "words" list of text, start and end in seconds. Needs a Unix.
"""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

from benchmarks.scoring import NORMALISERS, score

NOT_MEDIA = {".txt", ".tsv", ".md", ".json", ".srt", ".vtt"}
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


def run(template: list[str], clips: list[Path], out: Path) -> tuple[float, int]:
    """Seconds and peak bytes."""
    out.mkdir(parents=True, exist_ok=True)
    filled = {"{files}": [str(clip.absolute()) for clip in clips], "{out}": [str(out)]}
    command = [part for word in template for part in filled.get(word, [word])]
    with tempfile.TemporaryFile() as log:
        started_s = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=log, stderr=log).pid, 0)
        elapsed_s = time.perf_counter() - started_s
        if status:
            log.seek(0)
            raise click.ClickException(f"{shlex.join(template)} failed:\n{log.read().decode(errors='replace')}")
    return elapsed_s, usage.ru_maxrss * MAXRSS_BYTES


@click.command(help=__doc__)
@click.argument("places", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--peer", "peers", multiple=True, metavar="NAME=COMMAND")
@click.option("--args", "variants", multiple=True, default=[""], help="Options for wordcue; repeat to compare several.")
@click.option("--repeat", default=1, help="Rounds, each running every contender in turn. Times are medians.")
@click.option("--unit", type=click.Choice(list(NORMALISERS)), default="english", help="What errors are counted in.")
@click.option("--keep", type=click.Path(path_type=Path), help="Leave the outputs in this folder.")
def main(places: list[Path], peers: list[str], variants: list[str], repeat: int, unit: str, keep: Path | None) -> None:
    found = [path for place in places for path in (sorted(place.iterdir()) if place.is_dir() else [place])]
    clips = [path for path in found if path.suffix not in NOT_MEDIA]
    ours = [sys.executable, "-m", "wordcue_cli", "--no-cache", "--force", "-f", "srt,json", "-d", "{out}", "{files}"]
    contenders = {f"wordcue {args}".strip(): ours + shlex.split(args) for args in variants}
    contenders |= {name: shlex.split(command) for name, _, command in (peer.partition("=") for peer in peers)}
    with tempfile.TemporaryDirectory() as scratch:
        outs = {name: (keep or Path(scratch)) / str(number) for number, name in enumerate(contenders)}
        rounds = [
            {name: run(command, clips, outs[name]) for name, command in contenders.items()} for _ in range(repeat)
        ]
        for name in contenders:
            times_s, peaks = zip(*(results[name] for results in rounds), strict=True)
            figures = {"time": f"{statistics.median(times_s):.2f} s", "peak memory": f"{max(peaks) / 1e9:.2f} GB"}
            figures |= score(clips, outs[name], unit).figures()
            click.echo(f"{name}: " + ", ".join(f"{label} {value}" for label, value in figures.items()))


if __name__ == "__main__":
    main()
