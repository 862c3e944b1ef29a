"""`wordcue caption`"""

import os
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordcue_cli import display
from wordcue_cli.backend_options import backend_options
from wordcue_cli.batch import batch_options, caption_many
from wordcue_cli.delivery_options import FILE, delivery_options
from wordcue_cli.listening_options import listening_options
from wordcue_cli.look_options import look_options
from wordcue_cli.preset_options import preset_options
from wordcue_cli.sound_options import sounds_option
from wordcue_cli.speaker_options import SpeakersCommand, speakers_option
from wordcue_cli.text_options import encoding_option, fps_option
from wordcue_cli.wording_options import wording_options

if TYPE_CHECKING:
    from wordcue.pipeline.jobs import Job


@click.command("caption", cls=SpeakersCommand)
@click.argument("inputs", nargs=-1, required=True, type=FILE, metavar="FILE|FOLDER...")
@listening_options
@speakers_option
@sounds_option
@delivery_options
@fps_option
@encoding_option
@wording_options
@preset_options
@look_options
@backend_options
@batch_options
def command(
    inputs: tuple[Path, ...], dry_run: bool, watch: bool, ray: str | None, ray_cpus: int, **settings: Any
) -> None:
    """Caption audio and video files.

    Given a folder or several files, it skips those that are finished or subtitled, and goes on after a failure.
    """
    from wordcue.pipeline.jobs import Job

    job = Job.among(settings)
    is_batch = len(inputs) > 1 or dry_run or watch or ray is not None
    if not is_batch and not os.path.isdir(inputs[0]):  # noqa: PTH112 (Path.is_dir can raise)
        _caption_one(job, inputs[0])
    elif not caption_many(job, inputs, dry_run=dry_run, watch=watch, ray=ray, ray_cpus=ray_cpus):
        sys.exit(1)


def _caption_one(job: "Job", media: Path) -> None:
    started_s = time.monotonic()
    with display.progress_bar() as on_progress:
        done = job.run(media, job.transcriber(), on_progress)
    display.report(done, time.monotonic() - started_s)
