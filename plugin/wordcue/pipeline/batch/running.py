"""Running a batch in this process: one model, and a few files at once so that short ones keep every core busy."""

import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING

from wordcue.core.progress import TRANSCRIBING, OnProgress, Progress, ignore_progress
from wordcue.pipeline.batch.tasks import Outcome, Task

if TYPE_CHECKING:
    from concurrent.futures import Future

    from wordcue.pipeline.transcriber import Transcriber

STAGE = "Captioning"
STEPS_PER_FILE = 1000
MAX_FILES_AT_ONCE = 8


class _Stopped(BaseException):
    """Ends the files in hand without counting as their failure."""


def run_here(
    tasks: Sequence[Task], on_progress: OnProgress = ignore_progress, transcriber: "Transcriber | None" = None
) -> Generator[Outcome, None, None]:
    """Outcomes as they come. Closing the iterator stops the work."""
    if not tasks:
        return
    from wordcue.inference.runtime import usable_cores

    shared = transcriber or tasks[0].job.transcriber()
    meter = _Meter(len(tasks), on_progress)
    stopped = threading.Event()

    def attempt(task: Task) -> Outcome:
        def report(progress: Progress) -> None:
            if stopped.is_set():
                raise _Stopped
            meter.advance(task.media, progress)

        return task.attempt(shared, report)

    ended: SimpleQueue[Future[Outcome]] = SimpleQueue()
    pool = ThreadPoolExecutor(min(usable_cores() + 1, MAX_FILES_AT_ONCE), "wordcue-batch")
    try:
        for task in tasks:
            pool.submit(attempt, task).add_done_callback(ended.put)
        for _ in tasks:
            outcome = ended.get().result()
            meter.finish(outcome.media)
            yield outcome
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)


class _Meter:
    """The progress of the files in hand, as one figure for the batch."""

    def __init__(self, file_count: int, on_progress: OnProgress) -> None:
        self._total, self._on_progress = file_count * STEPS_PER_FILE, on_progress
        self._lock = threading.Lock()
        self._steps: dict[Path, int] = {}
        self._done = 0

    def advance(self, media: Path, progress: Progress) -> None:
        if progress.stage != TRANSCRIBING:
            self._on_progress(progress)
        elif progress.total:
            self._move(media, min(STEPS_PER_FILE * progress.done // progress.total, STEPS_PER_FILE - 1))

    def finish(self, media: Path) -> None:
        self._move(media, STEPS_PER_FILE)

    def _move(self, media: Path, steps: int) -> None:
        with self._lock:
            self._done += steps - self._steps.get(media, 0)
            self._steps[media] = steps
            self._on_progress(Progress(STAGE, self._done, self._total))
