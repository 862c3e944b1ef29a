"""How a job tells its caller how far it has come."""

from collections.abc import Callable
from dataclasses import dataclass

from wordcue.core.model import Word

TRANSCRIBING = "Transcribing"  # the stage that a batch adds up over its files


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a stage has come. A callback that raises stops the job."""

    stage: str  # "Downloading", "Transcribing", "Burning"...
    done: int
    total: int | None
    words: tuple[Word, ...] = ()  # those found since the last report
    is_download: bool = False  # of a model, which the user must hear of even where no progress is shown


OnProgress = Callable[[Progress], None]


def announcing_downloads(say: Callable[[str], object]) -> OnProgress:
    """The callback for callers who show no progress, but have somewhere to put a line."""
    announced: set[str] = set()

    def announce(progress: Progress) -> None:
        if progress.is_download and progress.stage not in announced:
            announced.add(progress.stage)
            say(f"{progress.stage}. This is needed only once.")

    return announce


def ignore_progress(progress: Progress) -> None:
    """The callback for callers who give none."""
