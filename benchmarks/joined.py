"""One recording of a given length from a folder's clips, with its text, for `benchmarks.measure`.

    python -m benchmarks.joined FOLDER SECONDS OUT.wav

The clips are taken in turn, and again if need be, with a short pause after each.
"""

from itertools import cycle
from pathlib import Path

import click

from benchmarks.languages import PAUSE, audio_of, clips, said_in, write_wav
from wordcue.backends import SAMPLE_RATE_HZ, Audio


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("seconds", type=float)
@click.argument("out", type=click.Path(path_type=Path))
def main(folder: Path, seconds: float, out: Path) -> None:
    parts, texts = list[Audio](), list[str]()
    for clip in cycle(clips(folder)):
        parts += [audio_of(clip), PAUSE]
        texts.append(said_in(clip).strip())
        if (length_s := sum(map(len, parts)) / SAMPLE_RATE_HZ) >= seconds:
            break
    write_wav(out, *parts)
    out.with_suffix(".txt").write_text("\n".join(texts), "utf-8")
    click.echo(f"{out}: {length_s:.1f} s")


if __name__ == "__main__":
    main()
