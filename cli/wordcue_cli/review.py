"""`wordcue review`"""

import time
from pathlib import Path
from typing import Any

import click

from wordcue_cli import display
from wordcue_cli.delivery_options import FILE
from wordcue_cli.preset_options import preset_options


@click.command("review")
@click.argument("media", type=FILE)
@click.option("--transcript", type=FILE, metavar="FILE", help="A transcript's JSON; by default, the cached one.")
@click.option("--edits", type=FILE, metavar="FILE", help="Go on from captions that were corrected before.")
@click.option("--language", metavar="CODE", help="Transcribe in this language; by default, detected.")
@click.option("-o", "--output", type=FILE, metavar="FILE", help="The page; by default, NAME.review.html.")
@click.option("--force", is_flag=True, help="Replace the page if it exists.")
@preset_options
def command(
    media: Path, transcript: Path | None, language: str | None, output: Path | None, force: bool, **settings: Any
) -> None:
    """Write a page for checking and correcting captions.

    It uses the media's latest transcript, and makes one if there is none.
    """
    from wordcue.hosts.review import review

    started_s = time.monotonic()
    with display.progress_bar() as on_progress:
        done = review(
            media, output, transcript=transcript, language=language, force=force, on_progress=on_progress, **settings
        )
    display.report(done, time.monotonic() - started_s)
