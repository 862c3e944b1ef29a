"""Captions for a player that is already playing: an SRT file that grows, and a status file to watch."""

import json
import threading
import time
from contextlib import suppress
from pathlib import Path

from wordcue import Captions, Progress, Source, Transcript, Word, WordcueError
from wordcue.core.files import make_folder, write_text
from wordcue.pipeline.jobs import Job

RETRIES, RETRY_S = 40, 0.05
MIN_PAUSE_S = 0.5
PAUSE_PER_WORK = 20  # all the words so far are laid out again each time, so updates thin out as they grow


def caption_live(job: Job, media: Path, live: Path, *, save: bool) -> str:
    """Keeps `live` and its .json up to date. Returns what to tell the viewer at the end."""
    feed = _Feed(job, live)
    captions = job.captions(Source(media), job.transcriber(), feed.on_progress)
    if not captions.cues:
        return "No speech found."
    feed.show(captions)
    outcome = "Captions are complete."
    if save:
        try:
            done = job.delivery.deliver(captions, media, media, None)
            outcome += f" Saved as {done.outputs[0].name}."
        except WordcueError as error:
            outcome += f" Not saved: {str(error).partition(' Use --force')[0]}"
    return " ".join([outcome, *captions.transcript.notices])


def _replace(path: Path, text: str) -> None:
    """Windows replaces no file that is open, and mpv reads these several times a second."""
    for _ in range(RETRIES):
        with suppress(WordcueError):
            return write_text(path, text, force=True)
        time.sleep(RETRY_S)
    write_text(path, text, force=True)


class _Feed:
    def __init__(self, job: Job, live: Path) -> None:
        make_folder(live.parent, "Check its permissions.", mode=0o700)
        self._job, self._live = job, live
        self._lock = threading.Lock()
        self._words: list[Word] = []
        self._shown_count = self._shown_until_ms = 0
        self._due_s = 0.0

    def on_progress(self, progress: Progress) -> None:
        with self._lock:
            is_first = bool(progress.words) and not self._words
            self._words += progress.words
            started_s = time.monotonic()
            if started_s < self._due_s and not is_first:
                return
            if len(self._words) > self._shown_count:
                self.show(self._job.render(Transcript(tuple(self._words), self._job.speech.written_language)))
            share = f" {100 * progress.done // progress.total}%" if progress.total else ""
            status = {"text": progress.stage + share, "until_s": self._shown_until_ms / 1000}
            _replace(self._live.with_suffix(".json"), json.dumps(status))
            ended_s = time.monotonic()
            self._due_s = ended_s + max(MIN_PAUSE_S, PAUSE_PER_WORK * (ended_s - started_s))

    def show(self, captions: Captions) -> None:
        _replace(self._live, captions.text("srt"))
        self._shown_count = len(captions.transcript.words)
        self._shown_until_ms = captions.transcript.words[-1].end_ms
