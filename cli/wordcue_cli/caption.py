"""`wordcue caption`"""

import os
import sys
import time
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordcue_cli import display
from wordcue_cli.backend_options import backend_options
from wordcue_cli.delivery_options import FILE, delivery_options
from wordcue_cli.listening_options import listening_options
from wordcue_cli.preset_options import preset_options
from wordcue_cli.speaker_options import SpeakersCommand, speakers_option

if TYPE_CHECKING:
    from wordcue.pipeline.jobs import Job


@click.command("caption", cls=SpeakersCommand)
@click.argument("inputs", nargs=-1, required=True, type=FILE, metavar="FILE|FOLDER...")
@listening_options
@speakers_option
@delivery_options
@preset_options
@backend_options
@click.option("--ray", metavar="ADDRESS", help="Share the files out over a running Ray cluster: HOST:PORT or auto.")
@click.option("--ray-cpus", default=2, type=click.IntRange(1), metavar="N", help="Cores for each Ray worker; 2.")
def command(inputs: tuple[Path, ...], ray: str | None, ray_cpus: int, **settings: Any) -> None:
    """Caption audio and video files.

    Given a folder or several files, it skips those that are finished and goes on after one that fails.
    """
    from wordcue.pipeline.jobs import Job

    job = Job.among(settings)
    if len(inputs) == 1 and ray is None and not os.path.isdir(inputs[0]):  # noqa: PTH112 (Path.is_dir can raise)
        _caption_one(job, inputs[0])
    elif not _caption_many(job, inputs, ray, ray_cpus):
        sys.exit(1)


def _caption_one(job: "Job", media: Path) -> None:
    started_s = time.monotonic()
    with display.progress_bar() as on_progress:
        done = job.run(media, job.transcriber(), on_progress)
    display.report(done, time.monotonic() - started_s)


def _caption_many(job: "Job", inputs: tuple[Path, ...], ray: str | None, ray_cpus: int) -> bool:
    """Whether all went well."""
    from wordcue.pipeline.batch import plan, run_here

    started_s = time.monotonic()
    tasks, refused = plan(job, inputs)
    failed: list[Path] = []
    captioned = skipped = 0
    with display.progress_bar() as on_progress:
        if ray is None:
            outcomes = run_here(tasks, on_progress)
        else:
            from wordcue.pipeline.batch.cluster import run_on_ray

            outcomes = run_on_ray(tasks, ray, ray_cpus, on_progress)
        with closing(outcomes):
            for outcome in chain(refused, outcomes):
                if outcome.error:
                    display.say(f"wordcue: {outcome.error}")
                    failed.append(outcome.media)
                elif outcome.done:
                    display.report(outcome.done, outcome.elapsed_s)
                    captioned += 1
                else:
                    skipped += 1
    redo = " (--force does them again)" if skipped else ""
    counts = f"{captioned} captioned, {skipped} skipped as finished{redo}, {len(failed)} failed"
    display.say(f"In {time.monotonic() - started_s:.1f} s: {counts}{':' if failed else '.'}")
    for media in failed:
        display.say(f"  {media}")
    return not failed
