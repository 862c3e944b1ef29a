"""One file of a batch, and how it ended."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wordcue.core.errors import WordcueError
from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.pipeline.delivery import Done
from wordcue.pipeline.jobs import Job

if TYPE_CHECKING:
    from wordcue.pipeline.transcriber import Transcriber


@dataclass(frozen=True, slots=True)
class Outcome:
    """With neither `done` nor `error`, the file was finished already."""

    media: Path
    done: Done | None = None
    error: str | None = None
    elapsed_s: float = 0.0


@dataclass(frozen=True, slots=True)
class Task:
    job: Job
    media: Path

    def attempt(self, transcriber: "Transcriber", on_progress: OnProgress = ignore_progress) -> Outcome:
        """Raises only if the model can't be loaded, which would stop every other file too."""
        started_s = time.monotonic()
        try:
            if self.job.finished(self.media, transcriber):
                return Outcome(self.media)
            done = self.job.run(self.media, transcriber, on_progress)
        except WordcueError as error:
            message = str(error)
        except Exception as error:  # a night's work goes on, whatever one file sets off
            message = f"{type(error).__name__}: {error}"
        else:
            return Outcome(self.media, done if done.outputs else None, elapsed_s=time.monotonic() - started_s)
        if not message.startswith(f"{self.media}:"):
            transcriber.load(on_progress, language=self.job.speech.language, translate=self.job.speech.translate)
            message = f"{self.media}: {message}"
        return Outcome(self.media, error=message)
