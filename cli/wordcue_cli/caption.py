"""`wordcue caption`"""

import time
from pathlib import Path
from typing import Any

import click

from wordcue_cli import display
from wordcue_cli.backend_options import backend_options
from wordcue_cli.delivery_options import FILE, delivery_options
from wordcue_cli.preset_options import preset_options


@click.command("caption")
@click.argument("files", nargs=-1, required=True, type=FILE, metavar="FILE...")
@click.option("--language", metavar="CODE", help="The spoken language, as a code or a name; by default, detected.")
@click.option("--audio-track", metavar="N|LANGUAGE", help="Counted from 1; by default, the file's main track.")
@click.option("--script", type=FILE, metavar="FILE", help="Time this text, SRT or VTT instead of transcribing.")
@click.option("--keep-script-lines", is_flag=True, help="Make each line of the script one cue.")
@click.option("--glossary", type=FILE, metavar="FILE", help="Names and terms to spell this way, one a line.")
@click.option("--translate", is_flag=True, help="English captions for speech in another language.")
@click.option("--cache/--no-cache", default=True, help="Keep the transcript, and resume interrupted work.")
@delivery_options
@preset_options
@backend_options
def command(files: tuple[Path, ...], **settings: Any) -> None:
    """Caption audio and video files."""
    from wordcue.jobs import Job

    job = Job(**settings)
    transcriber = job.transcriber()
    for media in files:
        started_s = time.monotonic()
        with display.progress_bar() as on_progress:
            done = job.run(media, transcriber, on_progress)
        display.report(done, time.monotonic() - started_s)
