"""`wordcue sync`"""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordcue_cli.backend_options import backend_options
from wordcue_cli.delivery_options import FILE
from wordcue_cli.display import progress_bar, say
from wordcue_cli.text_options import encoding_option, fps_option

if TYPE_CHECKING:
    from wordcue.pipeline.syncing.files import Outcome

BASES = {"words": "by its words", "pattern": "by the pattern of speech"}


@click.command("sync")
@click.argument("media", type=FILE)
@click.argument("subtitles", nargs=-1, type=FILE)
@click.option("-o", "--output", type=FILE, help="A file, or - for stdout; for many, a folder. Default: X.synced.srt.")
@click.option("--force", is_flag=True, help="Replace files that exist.")
@click.option("--track", metavar="N|LANGUAGE", help="Mend this text track of the video.")
@click.option("--reference-track", metavar="N|LANGUAGE", help="Go by this text track of MEDIA, and not by its sound.")
@click.option("--language", metavar="CODE", help="The spoken language, as a code or a name; by default, detected.")
@click.option("--audio-track", metavar="N[,N]|LANGUAGE", help="From 1; by default, those that belong together.")
@click.option("--words/--no-words", default=True, help="Without words, the pattern of speech decides: no model.")
@encoding_option
@fps_option
@backend_options
def command(media: Path, subtitles: tuple[Path, ...], output: Path | None, force: bool, **settings: Any) -> None:
    """Put subtitles on time, and change nothing else.

    MEDIA is audio, video, or a subtitle file that is on time. Without SUBTITLES, its own text track is mended.
    If it is a folder, each subtitle file there, or in SUBTITLES, goes with the media of its name.
    """
    from dataclasses import asdict

    from wordcue.pipeline.options import ModelOptions
    from wordcue.pipeline.syncing.files import SyncJob
    from wordcue.pipeline.syncing.synchroniser import SyncOptions
    from wordcue.pipeline.transcriber import Transcriber

    with progress_bar() as on_progress:
        transcriber = Transcriber(**asdict(ModelOptions.among(settings)))
        job = SyncJob(SyncOptions.among(settings), transcriber, output, force, on_progress)
        if len(subtitles) <= 1 and not any(path.is_dir() for path in (media, *subtitles)):
            _report(job.run_one(media, next(iter(subtitles), None)))
            return
        counts = Counter(map(_report, job.run_many(media, subtitles)))
    say(", ".join(f"{count} {result}" for result, count in counts.items()) + ".")
    sys.exit(1 if counts["failed"] else 0)


def _report(outcome: "Outcome") -> str:
    """Says what became of one file, and gives the words that it is counted under."""
    path, output, synced, error = outcome
    if error:
        say(f"wordcue: {error}")
        return "failed"
    if synced is None:
        return "skipped as finished (--force does them again)"
    is_stdout = str(output) == "-"
    if is_stdout:
        click.echo(synced.data, nl=False)
    for notice in synced.notices:
        say(f"{path}: {notice}")
    found, unchanged = synced.findings, " unchanged" * synced.findings.in_sync
    say(f"{path}: {found}, {BASES[found.basis]}. Wrote {'standard output' if is_stdout else output}{unchanged}.")
    return "in sync already" if found.in_sync else "mended"
