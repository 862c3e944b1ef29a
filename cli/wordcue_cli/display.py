"""What the user sees on stderr: a progress bar on a terminal, notices, and a summary."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import click

from wordcue.core.notices import clock
from wordcue.core.progress import OnProgress, Progress, announcing_downloads

if TYPE_CHECKING:
    import rich.progress

    from wordcue.pipeline.delivery import Done


def say(line: str) -> None:
    """One line, whatever a file's name or text holds."""
    print("".join(char if char.isprintable() else " " for char in line), file=sys.stderr, flush=True)


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    if not sys.stderr.isatty():
        yield announcing_downloads(say)
        return
    lock = threading.Lock()
    tasks: dict[str, rich.progress.TaskID] = {}
    bar: rich.progress.Progress | None = None

    def show(progress: Progress) -> None:
        nonlocal bar
        is_over = progress.total is not None and progress.done >= progress.total
        with lock:
            if bar is None and is_over:
                return
            bar = bar or stack.enter_context(_new_bar())
            if progress.stage not in tasks:
                tasks[progress.stage] = bar.add_task(progress.stage, total=progress.total)
            bar.update(tasks[progress.stage], completed=progress.done, total=progress.total, visible=not is_over)

    with ExitStack() as stack:
        yield show


def _new_bar() -> "rich.progress.Progress":
    from rich import console, progress

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(compact=True),
        "left",
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
        speed_estimate_period=120,
    )


def report(done: "Done", elapsed_s: float) -> None:
    if done.stdout is not None:
        click.echo(done.stdout, nl=False)
    for notice in done.notices:
        say(f"{done.media}: {notice}")
    transcript = done.captions.transcript
    counts = {"cue": len(done.captions.cues), "word": len(transcript.words)}
    facts = [f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items() if count] or ["no words found"]
    if transcript.duration_ms:
        facts.append(f"{clock(transcript.duration_ms)} long")
    if transcript.language:
        facts.append(f"language {transcript.language}")
    if transcript.backend:
        facts.append(f"by {transcript.backend}")
    outputs = ", ".join("standard output" if str(path) == "-" else str(path) for path in done.outputs)
    say(f"Wrote {outputs or 'nothing'} in {elapsed_s:.1f} s: {', '.join(facts)}.")
