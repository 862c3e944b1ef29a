"""What a batch would do, with no model loaded and no output written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from wordcue.core.errors import WordcueError
from wordcue.pipeline.batch.tasks import Outcome, Task
from wordcue.pipeline.transcriber import Transcriber

ANY_LANGUAGE = "LANGUAGE"


@dataclass(frozen=True, slots=True)
class Intent:
    media: Path
    outputs: tuple[Path, ...]
    is_sure: bool  # False where it has subtitles, and only listening would tell whether they are in its language


class _MustListen(Exception):
    """Only the model could answer."""


class _NoModel(Transcriber):
    def detect_language(self, *_: object, **__: object) -> NoReturn:
        raise _MustListen


def forecast(tasks: Sequence[Task]) -> Iterator[Outcome | Intent]:
    no_model = _NoModel()
    for task in tasks:
        job, media = task.job, task.media
        try:
            yield task.skipped(no_model) or Intent(media, tuple(job.planned(media, no_model, ANY_LANGUAGE)), True)
        except _MustListen:
            yield Intent(media, tuple(job.outputs(media, ANY_LANGUAGE)), False)
        except WordcueError as error:
            yield Outcome(media, error=str(error))
