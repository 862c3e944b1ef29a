"""Work that takes a while, run in a thread so that the page can show its progress and stop it."""

import threading
from collections.abc import Callable
from typing import Any

from wordcue.core.errors import WordcueError
from wordcue.core.model import join_words
from wordcue.core.progress import Progress

HEARD_CHARACTERS = 240


class StoppedError(WordcueError):
    """The user no longer wants it."""


def describe(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'}: {error.strerror or error}. Check the name, permissions and free space."
    return str(error) if isinstance(error, WordcueError) else f"A fault in wordcue: {error!r}. Please report it."


class Task:
    def __init__(self, stage: str, work: Callable[["Task"], object]) -> None:
        self.error: str | None = None
        self.result: object = None
        self._progress, self._heard = Progress(stage, 0, None), ""
        self._stopped, self._done = threading.Event(), threading.Event()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    @property
    def is_running(self) -> bool:
        return not self._done.is_set()

    def report(self, progress: Progress) -> None:
        self.check()
        self._progress = progress
        if progress.words:
            self._heard = f"{self._heard} {join_words(progress.words)}"[-HEARD_CHARACTERS:]

    def check(self) -> None:
        if self._stopped.is_set():
            raise StoppedError("Stopped.")

    def stop(self) -> None:
        self._stopped.set()

    def wait(self, timeout_s: float | None = None) -> None:
        self._done.wait(timeout_s)

    def state(self) -> dict[str, Any]:
        progress = self._progress
        return {
            "running": self.is_running,
            "stage": progress.stage,
            "share": min(progress.done / progress.total, 1) if progress.total else None,
            "heard": self._heard,
            "error": self.error,
            "result": self.result,
        }

    def _run(self, work: Callable[["Task"], object]) -> None:
        try:
            self.result = work(self)
        except Exception as error:  # the page is the only place where anyone would see it
            self.error = describe(error)
        finally:
            self._done.set()
