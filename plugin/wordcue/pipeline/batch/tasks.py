"""One file of a batch, and how it ended."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wordcue.core.errors import MediaError, WordcueError
from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.pipeline.batch.library import Subtitles, subtitles_beside, subtitles_inside
from wordcue.pipeline.delivery import Done
from wordcue.pipeline.jobs import Job
from wordcue.pipeline.ledger import record_of

if TYPE_CHECKING:
    from wordcue.pipeline.transcriber import Transcriber

PLAYERS_FORMATS = {"srt", "vtt", "ass"}


@dataclass(frozen=True, slots=True)
class Outcome:
    """With none of `done`, `error` and `left_out`, the file was finished already."""

    media: Path
    done: Done | None = None
    error: str | None = None
    elapsed_s: float = 0.0
    left_out: str | None = None  # why it needs no captions, such as "is a trailer"


@dataclass(frozen=True, slots=True)
class Task:
    job: Job
    media: Path

    def attempt(self, transcriber: "Transcriber", on_progress: OnProgress = ignore_progress) -> Outcome:
        """Raises only if the model can't be loaded, which would stop every other file too."""
        started_s = time.monotonic()
        try:
            if skipped := self.skipped(transcriber):
                return skipped
            done = self.job.run(self.media, transcriber, on_progress)
        except MediaError as error:
            return Outcome(self.media, error=str(error))
        except Exception as error:  # a night's work goes on, whatever one file sets off
            transcriber.load(on_progress, language=self.job.speech.language, translate=self.job.speech.translate)
            kind = "" if isinstance(error, WordcueError) else f"{type(error).__name__}: "
            return Outcome(self.media, error=f"{self.media}: {kind}{error}")
        if done.outputs:
            return Outcome(self.media, done, elapsed_s=time.monotonic() - started_s)
        no_words = " ".join(["has no words to caption.", *done.captions.transcript.notices]).removesuffix(".")
        return Outcome(self.media, left_out=None if done.captions.cues else no_words)

    def skipped(self, transcriber: "Transcriber") -> Outcome | None:
        """The outcome, if there is nothing to do. At most, this listens for the language."""
        if self.job.finished(self.media, transcriber):
            return Outcome(self.media)
        by_language = {each.language: each for each in reversed(self._others_subtitles(transcriber))}
        # The name of a plain film.srt says nothing, so it is taken for the spoken language.
        found = None if self.job.speech.translate else by_language.get(None)
        if not found and any(by_language):
            language = self.job.speech.written_language or self.job.spoken_language(self.media, transcriber)
            found = by_language.get(language)
        return Outcome(self.media, left_out=f"has subtitles already: {found.where}") if found else None

    def _others_subtitles(self, transcriber: "Transcriber") -> list[Subtitles]:
        """Those that would serve a player as well as what the job makes."""
        delivery = self.job.delivery
        formats = {name.lower() for name in delivery.formats}
        if delivery.force or delivery.folder or delivery.videos or delivery.previews or delivery.karaoke:
            return []
        # Outside a library, whoever names a format wants files in it.
        if not formats <= (PLAYERS_FORMATS if delivery.language_suffix else {"srt"}):
            return []
        beside = list(subtitles_beside(self.media, delivery.stem or self.media.stem))
        own = self.job.planned(self.media, transcriber)
        if any(path.exists() for path in own) or (formats and any(record_of(path) for path, _ in beside)):
            return []  # wordcue began this one, and has more to do
        return [each for _, each in beside] + subtitles_inside(self.media)
