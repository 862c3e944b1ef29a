"""`wordcue check`"""

import gc
import json
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.files import make_folder
from wordcue.formats.clock import timestamp
from wordcue_cli.delivery_options import FILE
from wordcue_cli.display import progress_bar, say
from wordcue_cli.preset_options import preset_options
from wordcue_cli.text_options import encoding_option, fps_option

if TYPE_CHECKING:
    from wordcue.pipeline.checking import Report

JSON_VERSION = 1
RATE_SOURCES = {"given": "", "times": " assumed from the times", "assumed": " assumed"}


@click.command("check")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@preset_options
@click.option("--language", metavar="CODE", help="For the preset's limits. Default: from a name like film.fr.srt.")
@click.option("--media", type=click.Path(path_type=Path), help="The video, for its frame rate and the shot rules.")
@fps_option
@encoding_option
@click.option("-f", "--format", metavar="FORMAT", help="What is to be delivered, such as scc, for its character set.")
@click.option("--fix", is_flag=True, help="Mend times and breaks, never a word, and list what is left.")
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Where --fix writes; - is stdout.")
@click.option("-d", "--dir", "folder", type=FILE, metavar="DIR", help="Where --fix writes several files.")
@click.option("--force", is_flag=True, help="Replace outputs that exist.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a file, each on a line.")
def command(
    files: tuple[Path, ...], fix: bool, output: Path | None, folder: Path | None, force: bool, as_json: bool, **how: Any
) -> None:
    """List where subtitles break a preset's rules, or mend them with --fix.

    Exits with 1 if there is a breach left, or a file can't be read.
    """
    gc.disable()  # words and cues hold no cycles, and searching a long file's for some takes a third of the time
    click.get_current_context().call_on_close(gc.enable)
    from wordcue.pipeline.checking import Checker

    checker = Checker(**how)
    passed = True
    for file, fixed in zip(files, _outputs(files, fix, output, folder), strict=True):
        try:
            with progress_bar() as on_progress:
                report = checker.fix(file, fixed, force, on_progress) if fix else checker.check(file, on_progress)
        except WordcueError as error:
            if len(files) == 1 or isinstance(error, UsageError):
                raise
            say(f"wordcue: {error}")
            passed = False
            continue
        for notice in report.notices:
            say(notice)
        if report.stdout is not None:
            click.echo(report.stdout, nl=False)
        shown = file if fixed is None or report.stdout is not None else fixed
        text = json.dumps(_as_json(shown, report)) if as_json else _as_text(shown, report)
        click.echo(text, err=report.stdout is not None)
        passed = passed and not report.breaches
    sys.exit(0 if passed else 1)


def _outputs(files: tuple[Path, ...], fix: bool, output: Path | None, folder: Path | None) -> list[Path | None]:
    if not fix and (output or folder):
        raise UsageError("-o and -d say where --fix writes. Add --fix, or leave them out.")
    if fix and (bool(output) == bool(folder) or (output and len(files) > 1)):
        raise UsageError("--fix needs -o for one file, or -d for a folder.")
    if folder is None:
        return [output] * len(files)
    if len({file.name for file in files}) < len(files):
        raise UsageError("Two of the files have the same name, so they can't share a folder. Fix them one at a time.")
    if any(file.absolute().parent.resolve() == folder.resolve() for file in files):
        raise UsageError(
            f"{folder}: holds the files to be fixed. Choose another, or name a file with -o to replace it."
        )
    make_folder(folder, "Choose another folder.")
    return [folder / file.name for file in files]


def _as_json(file: Path, report: "Report") -> dict[str, Any]:
    return {
        "version": JSON_VERSION,
        "file": str(file),
        "preset": report.preset,
        "language": report.language,
        "cues": report.cues,
        "frame_rate": round(float(report.frame_rate), 3),
        "frame_rate_from": report.frame_rate_from,
        **({} if report.breaches_before is None else {"breaches_before": report.breaches_before}),
        "breaches": [
            {"cue": breach.cue, "time": breach.time_ms / 1000, "rule": breach.rule, "message": breach.message}
            for breach in report.breaches
        ],
        "summary": dict(Counter(breach.rule for breach in report.breaches).most_common()),
    }


def _as_text(file: Path, report: "Report") -> str:
    rows = [
        f"cue {breach.cue:<4} {timestamp(breach.time_ms)}  {breach.rule:<13}  {breach.message}"
        for breach in report.breaches
    ]
    counts = Counter(breach.rule for breach in report.breaches).most_common()
    rules = f"preset {report.preset}" + (f", language {report.language}" if report.language else "")
    rules += f", {round(float(report.frame_rate), 3):g} fps{RATE_SOURCES[report.frame_rate_from]}"
    found = ": " + ", ".join(f"{count} {rule}" for rule, count in counts) if counts else ""
    total = {0: "no breaches", 1: "1 breach"}.get(len(rows), f"{len(rows)} breaches")
    total += "" if report.breaches_before is None else f" left of {report.breaches_before},"
    cues = f"{report.cues} cue{'s' * (report.cues != 1)}"
    return "\n".join([*rows, f"{click.format_filename(file)}: {total} in {cues} ({rules}){found}."])
