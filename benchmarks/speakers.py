"""Wrong speakers, turn F1, right counts and false dashes, through the command.

    python -m benchmarks.speakers SHARED_FOLDER [SET]...

czech and hour need Debian's fillets-ng-data and fillets-ng-data-cs.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import click

from benchmarks import speaker_cases
from benchmarks.measure import NOT_MEDIA

SETS = ("conversations", "meetings", "alone", "czech", "mandarin", "hour")
ALONE = ("talks", "librispeech", "ljspeech", "timit")
MEETINGS = ("trn05", "trn06", "trn07", "trn08", "trn09", "tst00", "tst01")  # the thresholds were chosen on the others


def fill(folder: Path, name: str, speech: Path, game: Path) -> None:
    """With a set's recordings, and a table of turns for each."""
    if name == "conversations":
        linked = list((speech / name).iterdir())
    elif name == "meetings":
        linked = [path for clip in MEETINGS for path in (speech / name).glob(f"{clip}.*")]
    elif name == "alone":
        linked = [path for each in ALONE for path in (speech / each).iterdir() if path.suffix not in NOT_MEDIA]
        for path in linked:
            (folder / f"{path.stem}.speakers.tsv").write_text("0\tinf\tone\n")
    else:
        linked = []
        getattr(speaker_cases, name)(folder, speech, game)
    for path in linked:
        (folder / path.name).symlink_to(path.absolute())


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("sets", nargs=-1, type=click.Choice(SETS))
@click.option("--game", type=click.Path(path_type=Path), default="/usr/share/games/fillets-ng")
@click.option("--args", "arguments", default="", help="Options for wordcue, such as '--backend whisper'.")
@click.option("--keep", type=click.Path(path_type=Path), help="Leave the recordings and outputs in this folder.")
def main(shared: Path, sets: tuple[str, ...], game: Path, arguments: str, keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name in sets or SETS:
            (out := (folder := (keep or Path(scratch)) / name) / "out").mkdir(parents=True)
            fill(folder, name, shared / "speech", game)
            clips = sorted(path for path in folder.glob("*.*") if path.suffix not in NOT_MEDIA)
            command = [sys.executable, "-m", "wordcue_cli", "--no-cache", "-f", "srt,json", "-d", out]
            subprocess.run([*command, *arguments.split(), *clips], check=True)
            figures = subprocess.check_output([sys.executable, shared / "score-speakers", folder, out], text=True)
            dashes = sum(path.read_text("utf-8").count("\n-") for path in out.glob("*.srt"))
            click.echo(f"{name}: {figures.strip()}, {dashes} lines with a dash")


if __name__ == "__main__":
    main()
