"""Turning files and folders into tasks, no two of which write to the same output."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from wordcue.core.errors import UsageError
from wordcue.pipeline.batch.library import kind_of_extra
from wordcue.pipeline.batch.tasks import Outcome, Task
from wordcue.pipeline.batch.walking import find_media
from wordcue.pipeline.jobs import Job

LANGUAGE_TAG = re.compile(r"\.[a-z]{2,3}$")


def plan(job: Job, inputs: Sequence[Path], *, may_be_empty: bool = False) -> tuple[list[Task], list[Outcome]]:
    """The tasks, and the inputs that fail or are left out before any work is done."""
    for option, given in (
        ("-o names one output", job.delivery.output),
        ("--script is for one recording", job.speech.script),
    ):
        if given:
            raise UsageError(f"{option}, so it can't be used with a folder or several files. Caption them one by one.")
    job.check()
    job = replace(job, delivery=replace(job.delivery, keep_existing=True))
    settled: list[Outcome] = []
    by_place: dict[Path, Task] = {}
    for task in _expand(job, inputs, settled.append, may_be_empty):
        by_place.setdefault(_real_place(task.media), task)
    # A second `wordcue *.mp4 --burn` also names the videos that the first one made.
    for task in list(by_place.values()) if job.delivery.videos else ():
        for output in task.job.outputs(task.media):
            by_place.pop(_real_place(output), None)
    tasks = list(by_place.values())
    if job.delivery.folder:
        tasks = _rename_rivals(tasks, _with_source_folders)
    tasks = _rename_rivals(tasks, _with_extensions)
    return _without_clashes(tasks, settled.append), settled


def _expand(
    job: Job, inputs: Sequence[Path], on_settled: Callable[[Outcome], None], may_be_empty: bool
) -> Iterator[Task]:
    def on_error(error: OSError) -> None:
        cause = f"can't be read ({error.strerror}). Check its permissions."
        on_settled(Outcome(Path(error.filename), error=f"{error.filename}: {cause}"))

    roots = {path for path in inputs if os.path.isdir(path)}  # noqa: PTH112 (Path.is_dir raises for a name too long)
    for path in inputs:
        if path not in roots:
            yield Task(job, path)
            continue
        found = list(find_media(path, on_error))
        if not found and not may_be_empty:
            on_settled(Outcome(path, error=f"{path}: holds no audio or video files. Check the folder's name."))
        for media in found:
            if kind := kind_of_extra(media, path):
                on_settled(Outcome(media, left_out=f"is {kind}"))
                continue
            task = Task(job, media)
            if folder := job.delivery.folder:
                top = path.resolve().name if len(roots) > 1 else ""
                task = _delivering(task, folder=folder / top / media.parent.relative_to(path))
            yield task


def _rename_rivals(tasks: list[Task], rename: Callable[[list[Task]], list[Task]]) -> list[Task]:
    groups: defaultdict[str, list[Task]] = defaultdict(list)
    for task in tasks:
        delivery = task.job.delivery
        stem = LANGUAGE_TAG.sub("", task.media.stem) if delivery.language_suffix else task.media.stem
        groups[_folded(_real_place((delivery.folder or task.media.parent) / stem))].append(task)
    renamed = {task.media: task for group in groups.values() if len(group) > 1 for task in rename(group)}
    return [renamed.get(task.media, task) for task in tasks]


def _with_source_folders(rivals: list[Task]) -> list[Task]:
    """one/a.mp4 and two/a.mp4 get DIR/one/a.srt and DIR/two/a.srt."""
    sources = [_real_place(task.media).parent.parts for task in rivals]
    shared = len(os.path.commonprefix(sources))  # noqa: RUF071 (of parts, not characters)
    return [
        _delivering(task, folder=Path(task.job.delivery.folder or "", *parts[max(shared, 1) :]))
        for task, parts in zip(rivals, sources, strict=True)
    ]


def _with_extensions(rivals: list[Task]) -> list[Task]:
    """a.mp4 and a.mkv get a.mp4.srt and a.mkv.srt."""
    return [_delivering(task, stem=task.media.name) for task in rivals]


def _without_clashes(tasks: list[Task], on_settled: Callable[[Outcome], None]) -> list[Task]:
    owners: dict[str, Path] = {}
    kept = []
    for task in tasks:
        # Names that differ only in case can stand beside their media, but another drive may not tell them apart.
        spell = _folded if task.job.delivery.folder else str
        outputs = {spell(_real_place(output)): output for output in task.job.outputs(task.media)}
        if taken := next((key for key in outputs if key in owners), None):
            cause = f"its output {outputs[taken]} is also that of {owners[taken]}. Rename one of the two."
            on_settled(Outcome(task.media, error=f"{task.media}: {cause}"))
        else:
            owners |= dict.fromkeys(outputs, task.media)
            kept.append(task)
    return kept


def _delivering(task: Task, **changes: Any) -> Task:
    return Task(replace(task.job, delivery=replace(task.job.delivery, **changes)), task.media)


def _real_place(path: Path) -> Path:
    """A link to a file keeps its own name, since its captions go beside the link."""
    return Path(os.path.realpath(path.parent), path.name)


def _folded(path: Path) -> str:
    return unicodedata.normalize("NFC", str(path)).casefold()
