"""What the mpv script runs, as `python -m wordcue_cli.live`. Its last line of output is for the viewer."""

import sys
from pathlib import Path
from typing import Any

import click

from wordcue.core.errors import WordcueError
from wordcue.hosts.live import caption_live
from wordcue.pipeline.jobs import Job
from wordcue_cli import display
from wordcue_cli.backend_options import backend_options
from wordcue_cli.delivery_options import FILE
from wordcue_cli.listening_options import listening_options
from wordcue_cli.preset_options import preset_options
from wordcue_cli.wording_options import wording_options


@click.command()
@click.argument("media", type=FILE)
@click.argument("live", type=FILE)
@click.option("--save", is_flag=True)
@listening_options
@wording_options
@preset_options
@backend_options
def command(media: Path, live: Path, save: bool, **settings: Any) -> None:
    try:
        display.say(caption_live(Job.among(settings), media, live, save=save))
    except WordcueError as error:
        display.say(str(error))
        sys.exit(1)


if __name__ == "__main__":
    command()
