"""Following folders that grow. They are polled, since network drives tell of no changes."""

import time
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path

from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.pipeline.batch.planning import plan
from wordcue.pipeline.batch.running import run_here
from wordcue.pipeline.batch.tasks import Outcome
from wordcue.pipeline.jobs import Job

POLL_S = 3.0
PAUSE_PER_SCAN = 10  # so that a large library isn't walked all day

State = tuple[int, int] | None


def watch(
    job: Job, inputs: Sequence[Path], on_progress: OnProgress = ignore_progress
) -> Generator[Outcome, None, None]:
    """Without end. A file is taken once it has stopped changing, and again only if it changes. One model serves all."""
    transcriber = job.transcriber()
    before: dict[Path, State] = {}
    handled: dict[Path, State] = {}
    while True:
        started_s = time.monotonic()
        tasks, settled = plan(job, inputs, may_be_empty=True)
        now = {each: _state(each) for each in (*(task.media for task in tasks), *(each.media for each in settled))}
        pause_s = max(POLL_S, PAUSE_PER_SCAN * (time.monotonic() - started_s))
        due = {path for path, state in now.items() if before.get(path, ()) == state != handled.get(path, ())}
        handled = {path: state for path, state in now.items() if path in due or handled.get(path, ()) == state}
        before = now
        yield from (outcome for outcome in settled if outcome.media in due)
        with closing(run_here([task for task in tasks if task.media in due], on_progress, transcriber)) as outcomes:
            yield from outcomes
        time.sleep(pause_s)


def _state(path: Path) -> State:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
