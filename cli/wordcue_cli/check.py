"""`wordcue check`"""

import json
import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordcue.core.errors import UsageError, WordcueError
from wordcue.formats.clock import timestamp
from wordcue_cli.display import progress_bar, say
from wordcue_cli.preset_options import preset_options

if TYPE_CHECKING:
    from wordcue.pipeline.checking import Report

JSON_VERSION = 1


@click.command("check")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@preset_options
@click.option("--language", metavar="CODE", help="For the preset's limits. Default: from a name like film.fr.srt.")
@click.option("--media", type=click.Path(path_type=Path), help="The video, for its frame rate and the shot rules.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a file, each on a line.")
def command(
    files: tuple[Path, ...],
    preset: str,
    overrides: Mapping[str, object],
    language: str | None,
    media: Path | None,
    as_json: bool,
) -> None:
    """List where SRT, WebVTT or ASS captions break a preset's rules.

    Exits with 1 if there is a breach, or a file can't be read.
    """
    from wordcue.pipeline.checking import FileChecker

    checker = FileChecker(preset, overrides=overrides, language=language, media=media)
    passed = True
    for file in files:
        try:
            with progress_bar() as on_progress:
                report = checker.check(file, on_progress)
        except WordcueError as error:
            if len(files) == 1 or isinstance(error, UsageError):
                raise
            say(f"wordcue: {error}")
            passed = False
            continue
        click.echo(json.dumps(_as_json(file, report)) if as_json else _as_text(file, report))
        passed = passed and not report.breaches
    sys.exit(0 if passed else 1)


def _as_json(file: Path, report: "Report") -> dict[str, Any]:
    return {
        "version": JSON_VERSION,
        "file": str(file),
        "preset": report.preset,
        "language": report.language,
        "cues": report.cues,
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
    found = ": " + ", ".join(f"{count} {rule}" for rule, count in counts) if counts else ""
    total = {0: "no breaches", 1: "1 breach"}.get(len(rows), f"{len(rows)} breaches")
    cues = f"{report.cues} cue{'s' * (report.cues != 1)}"
    return "\n".join([*rows, f"{click.format_filename(file)}: {total} in {cues} ({rules}){found}."])
