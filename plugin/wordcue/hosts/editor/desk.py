"""All that one running editor has open."""

import os
import threading
from dataclasses import replace
from pathlib import Path

from wordcue.core.errors import UsageError
from wordcue.hosts.editor.commands import Fields
from wordcue.hosts.editor.opening import Request, open_work
from wordcue.hosts.editor.start_page import remember
from wordcue.hosts.editor.tasks import Task
from wordcue.hosts.editor.work import Work
from wordcue.media.identity import digest
from wordcue.pipeline.jobs import Job


class Desk:
    """`job` holds the command's options, which also apply to files that are chosen on the start page."""

    def __init__(self, job: Job) -> None:
        self.first: str | None = None  # the name of what the command was given
        self.works: dict[str, Work] = {}
        self.openings: dict[str, tuple[Request, Task]] = {}
        self._job, self._lock = job, threading.Lock()

    def open(self, request: Request) -> str:
        """Starts to open it, and returns its name in addresses."""
        request.check()
        request = _absolute(request)
        files = [path for path in (request.media, request.given) if path]
        stamps = [(os.fsencode(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        name = digest([repr((stamps, request)).encode()])
        with self._lock:
            if name not in self.openings or self.openings[name][1].error:
                self.openings[name] = request, Task("Opening", lambda task: self._open(name, request, task))
        return name

    def open_chosen(self, given: Fields) -> str:
        def path(name: str) -> Path | None:
            typed = (given.maybe(name, str) or "").strip().strip('"')  # Windows copies a path with quotes
            if "\0" in typed:
                raise UsageError("That is not a file's name.")
            return Path(os.path.expanduser(typed)) if typed else None  # noqa: PTH111 (Path.expanduser can raise)

        job, preset = self._job, given.maybe("preset", str)
        speech = replace(
            job.speech,
            language=given.maybe("language", str) or None,
            audio_track=given.maybe("tracks", str) or None,
            translate=bool(given.maybe("translate", bool)),
            script=None,
            lyrics=None,
            keep_script_lines=False,
        )
        caption = replace(job.caption, edits=path("subtitles"), preset=preset or job.caption.preset)
        job = replace(job, speech=speech, caption=caption)
        return self.open(Request(job, path("media"), path("transcript"), names_preset=bool(preset)))

    def close(self) -> None:
        for _, task in self.openings.values():
            task.stop()
        for work in list(self.works.values()):
            work.close()

    def _open(self, name: str, request: Request, task: Task) -> None:
        work = Work(request, open_work(request, task.report))
        remember(request, work.history.file.subject.audio_tracks)
        self.works[name] = work


def _absolute(request: Request) -> Request:
    job = replace(request.job, caption=request.job.caption.with_absolute_paths())
    media, transcript = (path and path.absolute() for path in (request.media, request.transcript))
    return replace(request, job=job, media=media, transcript=transcript)
