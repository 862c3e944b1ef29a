"""`wordcue caption` on a folder or several files: its options, a line for each file, and a summary."""

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordcue.core.errors import UsageError
from wordcue.core.progress import OnProgress
from wordcue_cli import display

if TYPE_CHECKING:
    from wordcue.pipeline.batch import Outcome
    from wordcue.pipeline.batch.forecast import Intent
    from wordcue.pipeline.jobs import Job

OPTIONS = (
    click.option("--dry-run", is_flag=True, help="List what would be captioned, and why the rest would not."),
    click.option("--watch", is_flag=True, help="Go on to caption the files that arrive, until Ctrl+C."),
    click.option("--ray", metavar="ADDRESS", help="Share the files out over a running Ray cluster: HOST:PORT or auto."),
    click.option("--ray-cpus", default=2, type=click.IntRange(1), metavar="N", help="Cores for each Ray worker; 2."),
)


def batch_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(OPTIONS):
        command = option(command)
    return command


def caption_many(
    job: "Job", inputs: tuple[Path, ...], *, dry_run: bool, watch: bool, ray: str | None, ray_cpus: int
) -> bool:
    """Whether all went well."""
    from wordcue.pipeline.batch import plan

    if watch and (dry_run or ray is not None):
        raise UsageError(f"--watch can't be used with {'--dry-run' if dry_run else '--ray'}. Leave one out.")
    if dry_run:
        from wordcue.pipeline.batch.forecast import forecast

        tasks, settled = plan(job, inputs)
        return _report(chain(settled, forecast(tasks)), "to caption")
    with display.progress_bar() as on_progress:
        outcomes = _watching(job, inputs, on_progress) if watch else _running(job, inputs, ray, ray_cpus, on_progress)
        with closing(outcomes):
            return _report(outcomes, "captioned")


def _running(
    job: "Job", inputs: tuple[Path, ...], ray: str | None, ray_cpus: int, on_progress: OnProgress
) -> Generator["Outcome", None, None]:
    from wordcue.pipeline.batch import plan, run_here

    tasks, settled = plan(job, inputs)
    yield from settled
    if ray is None:
        yield from run_here(tasks, on_progress)
    else:
        from wordcue.pipeline.batch.cluster import run_on_ray

        yield from run_on_ray(tasks, ray, ray_cpus, on_progress)


def _watching(job: "Job", inputs: tuple[Path, ...], on_progress: OnProgress) -> Generator["Outcome", None, None]:
    from wordcue.pipeline.batch.watching import watch

    if other := next((path for path in inputs if not path.is_dir()), None):
        raise UsageError(f"{other}: is not a folder, so it can't be watched. Check its name.")
    display.say(f"Watching {', '.join(map(str, inputs))}. Ctrl+C stops it.")
    return watch(job, inputs, on_progress)


def _report(outcomes: Iterable["Outcome | Intent"], verb: str) -> bool:
    from wordcue.pipeline.batch import Outcome

    started_s = time.monotonic()
    failed: list[Path] = []
    captioned = finished = left_out = 0
    for outcome in outcomes:
        if not isinstance(outcome, Outcome):
            doubt = "" if outcome.is_sure else " (unless its subtitles are in the spoken language)"
            click.echo(f"{outcome.media} -> {', '.join(map(str, outcome.outputs))}{doubt}")
            captioned += 1
        elif outcome.error:
            display.say(f"wordcue: {outcome.error}")
            failed.append(outcome.media)
        elif outcome.done:
            display.report(outcome.done, outcome.elapsed_s)
            captioned += 1
        elif outcome.left_out:
            display.say(f"Left out {outcome.media}, which {outcome.left_out}.")
            left_out += 1
        else:
            finished += 1
    counts = f"{captioned} {verb}, {finished} skipped as finished{' (--force does them again)' if finished else ''}"
    counts += f", {left_out} left out" if left_out else ""
    display.say(f"In {time.monotonic() - started_s:.1f} s: {counts}, {len(failed)} failed{':' if failed else '.'}")
    for media in failed:
        display.say(f"  {media}")
    return not failed
