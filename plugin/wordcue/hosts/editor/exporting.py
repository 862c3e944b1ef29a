"""Finished files, made by the same delivery as the command's."""

import os
from dataclasses import replace
from typing import Any

from wordcue.core.errors import UsageError
from wordcue.formats import FORMATS
from wordcue.hosts.editor.commands import Fields
from wordcue.hosts.editor.edits.draft import Draft
from wordcue.hosts.editor.history import History
from wordcue.hosts.editor.opening import Request
from wordcue.hosts.editor.tasks import Task
from wordcue.hosts.editor.work_file import captions_of
from wordcue.media.identity import digest
from wordcue.pipeline.delivery import Delivery, is_same_file

VIDEOS = {
    "burn": "Video with the captions burned in",
    "overlay": "Transparent overlay (.mov or .webm)",
    "embed": "Copy of the video with a subtitle track",
}
TITLES = {
    "srt": "SubRip",
    "vtt": "WebVTT",
    "ass": "Advanced SubStation, with the look",
    "json": "wordcue transcript",
    "itt": "iTunes Timed Text",
    "scc": "Scenarist, CEA-608",
    "stl": "EBU STL",
    "lrc": "Lyrics",
    "sbv": "YouTube",
    "fcpxml": "Final Cut Pro",
    "premiere": "Premiere Pro transcript",
    "avid": "Avid SubCap",
    "txt": "Plain transcript",
    "md": "Markdown transcript",
    "docx": "Word transcript",
    "rttm": "Speaker turns",
    "csv": "Table of words",
    "tsv": "Table of words",
}


class ExistsError(UsageError):
    """The page asks whether to replace the file."""


def choices(request: Request, draft: Draft) -> list[dict[str, Any]]:
    """Each kind of export, with the name that it would get."""
    found = []
    for kind in (*FORMATS, *(VIDEOS if request.media else ())):
        named_after = request.given if request.job.caption.edits and request.given else request.path
        path = _delivery(kind).paths(named_after, request.media, None)[kind]
        title = VIDEOS.get(kind) or f"{TITLES.get(kind, kind.upper())} ({FORMATS[kind].suffix})"
        lights = FORMATS[kind].karaoke if kind in FORMATS else True
        karaoke = {"karaoke": lights, "lit": lights and kind != "srt" and draft.preset.karaoke}
        found.append({"kind": kind, "title": title, "name": path.name, "video": kind in VIDEOS} | karaoke)
    return found


def export(request: Request, history: History, given: Fields) -> Task:
    draft, file = history.draft, history.file
    kind, name = given.get("kind", str), given.get("name", str).strip()
    if not name or "\0" in name or (kind not in FORMATS and kind not in VIDEOS):
        raise UsageError("Give the file a name.")
    path = request.path.parent / os.path.expanduser(name)  # noqa: PTH111 (Path.expanduser can raise)
    if path == file.path or is_same_file(path, file.path):
        raise UsageError(f"{path.name} is where your edits are kept. Choose another name.")
    if kind in VIDEOS and path.suffix.lower() in {format.suffix for format in FORMATS.values()}:
        raise UsageError(f"{path.name} is not a name for a video. End it in .mp4, .mov, .mkv or .webm.")
    options = {"karaoke": given.maybe("karaoke", bool), "start_timecode": given.maybe("timecode", str) or None}
    delivery = Delivery.among({**_kind_options(kind), **options, "output": path, "fps": request.job.caption.fps})
    replace(delivery, force=True).check(request.path, request.media, draft.language, request.job.inputs)
    if os.path.lexists(path) and not given.maybe("replace", bool):
        raise ExistsError(f"{path.name} already exists.")
    delivery = replace(delivery, force=os.path.lexists(path))

    def deliver(task: Task) -> dict[str, Any]:
        captions = replace(captions_of(draft), frame_rate=request.job.caption.frame_rate)
        tracks = ",".join(map(str, file.subject.audio_tracks)) or None
        done = delivery.deliver(captions, request.path, request.media, task.report, tracks)
        if request.given and is_same_file(path, request.given):  # the same command must still find this work
            with history.lock:
                file.given_now = digest([path.read_bytes()])
                history.save()
        news = [notice for notice in done.notices if notice not in draft.about.notices]
        return {"path": str(path), "notices": news}

    return Task(f"Writing {path.name}", deliver)


def _kind_options(kind: str) -> dict[str, Any]:
    return {"formats": (kind,)} if kind in FORMATS else {kind: True}


def _delivery(kind: str) -> Delivery:
    return Delivery.among(_kind_options(kind))
