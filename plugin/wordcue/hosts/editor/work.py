"""One open recording: its captions, its sound and picture, and whatever is being made from them."""

import threading
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from wordcue.captions.presets import load_preset, preset_names
from wordcue.captions.speakers import speaker_names
from wordcue.core.errors import UsageError
from wordcue.formats.document import STAND_IN_PICTURE
from wordcue.hosts.editor import commands, exporting
from wordcue.hosts.editor.commands import Fields
from wordcue.hosts.editor.edits.breaking import rebroken
from wordcue.hosts.editor.edits.draft import Draft
from wordcue.hosts.editor.edits.text import matches
from wordcue.hosts.editor.history import History
from wordcue.hosts.editor.look import REEL_MS
from wordcue.hosts.editor.opening import Opened, Request, with_cast
from wordcue.hosts.editor.sound import PEAK_MS, Sound, browser_type
from wordcue.hosts.editor.stills import Stills
from wordcue.hosts.editor.tasks import Task
from wordcue.inference.audio import Audio
from wordcue.media.audio import read_audio
from wordcue.media.source import Source
from wordcue.pipeline.rendering import shots_of

MOST_MATCHES = 10_000
STOPPING_S = 5  # for an export to remove its draft
RESUMED = "Your earlier edits were opened from {name}, so {options} did not apply. Move that file away to start afresh."


class Work:
    def __init__(self, request: Request, opened: Opened) -> None:
        self.request, self._opened = request, opened
        self.history = History(opened.draft, opened.file)
        self.source = Source(request.media) if request.media else None
        self.media_type = browser_type(self.source) if self.source else None
        self.export: Task | None = None
        last_ms = max((cue.end_ms for cue in opened.draft.cues), default=0)
        self._duration_ms = max((opened.info and opened.info.duration_ms) or 0, opened.draft.about.duration_ms or 0)
        self._duration_ms = self._duration_ms or last_ms + 10_000
        self._own_presets = {opened.draft.preset_source}
        self._lock = threading.Lock()
        self._stills: Stills | None = None
        self._sound: tuple[Sound, Task] | None = None
        self._shots: Task | None = None
        self._warming: Task | None = None
        if opened.is_new or (opened.is_resumed and opened.file.spare_path.exists()):
            self.history.save(is_edited=not opened.is_new)
        if opened.is_resumed:
            self._take_options()

    def changes(self, revision: int) -> dict[str, Any]:
        """All that a tab at `revision` needs to be up to date."""
        history = self.history
        with history.lock:
            history.catch_up()
            if not history.is_safe:
                history.save()
            changes = history.since(revision)
            if revision != history.revision:
                changes["about"] = self._about(history.draft)
        if revision:  # not before the page has its cues, which this would slow
            self._start_looking()
        sound, decoding = self._sound or (None, None)
        return changes | {
            "peaks": len(sound.peaks) if sound else 0,
            "soundError": decoding and decoding.error,
            "findingShots": bool(self._shots and self._shots.is_running),
            "export": self.export and self.export.state(),
        }

    def edit(self, given: Fields) -> dict[str, Any]:
        name = given.get("do", str)
        if name == "preset":
            source = given.get("preset", str)
            if source not in (*preset_names(), *self._own_presets):
                raise UsageError(f"There is no preset '{source:.60}'.")
            changed = self._use_preset(source, dict(self.history.draft.overrides))
        with self.history.lock:
            self.history.catch_up()
            if name == "save":
                changed = None
                self.history.save()
            elif name != "preset":
                changed = commands.run(self.history, given)
            return self.changes(given.get("since", int)) | {"changed": changed}

    def find(self, given: Fields) -> dict[str, Any]:
        with self.history.lock:
            rows = self.history.rows.rows
            found = [(rows[index]["key"], *rest) for index, *rest in matches(self.history.draft, given.pattern)]
        return {"count": len(found), "matches": found[:MOST_MATCHES]}

    def start_export(self, given: Fields) -> dict[str, Any]:
        with self.history.lock:
            if self.export and self.export.is_running:
                raise UsageError("An export is still running. Wait for it, or stop it.")
            self.export = exporting.export(self.request, self.history, given)
        self.export.wait(0.5)
        return self.export.state()

    def sound(self, *, with_samples: bool = False) -> Sound:
        with self._lock:
            if self._sound and (self._sound[0].keeps_samples or not with_samples):
                return self._sound[0]
            if self._sound:  # the browser couldn't play the file after all
                self._sound[1].stop()
            cache, tracks = self._opened.cache, self.history.file.subject.audio_tracks
            sound = Sound(self._read_sound, self._duration_ms, keeps_samples=with_samples or not self.media_type)
            cached = cache.path(("peaks", PEAK_MS, tracks), ".peaks") if cache else None
            self._sound = sound, Task("Reading the sound", lambda task: sound.decode(cached, task.check))
            return sound

    def still(self, time_ms: int) -> bytes:
        picture = self._opened.info and self._opened.info.picture
        if not (self.source and picture):
            raise UsageError("There is no picture.")
        with self._lock:
            self._stills = self._stills or Stills(self.source, picture)
        return self._stills.at(time_ms)

    def close(self) -> None:
        for task in (self.export, self._shots, self._sound and self._sound[1]):
            if task:
                task.stop()
        if self.export:
            self.export.wait(STOPPING_S)
        if self._stills:
            self._stills.close()

    def _read_sound(self) -> Iterator[Audio]:
        tracks = self.history.file.subject.audio_tracks
        return read_audio(self.source, list(tracks)) if self.source and tracks else iter(())

    def _start_looking(self) -> None:
        self.sound()
        with self._lock:
            # The first save would otherwise have every cue to encode.
            self._warming = self._warming or Task("", lambda _: len(self.history.file.text(self.history.draft)))
            info = self._opened.info
            if info and info.picture and self.history.draft.about.shots_ms is None and self._shots is None:
                self._shots = Task("Finding shots", self._find_shots)

    def _find_shots(self, task: Task) -> None:
        assert self.source
        shots_ms = shots_of(self.source, self._opened.cache is not None, task.report)
        with self.history.lock:
            self.history.set_shots(shots_ms)

    def _use_preset(self, source: str, overrides: dict[str, object]) -> int | None:
        preset = load_preset(source, language=self.history.draft.language, overrides=overrides)
        self._own_presets.add(source)
        if preset.rules.shot_changes:
            self._start_looking()
            if self._shots:
                self._shots.wait()
        with self.history.lock:
            draft = self.history.draft
            is_same = (source, preset.rules) == (draft.preset_source, draft.preset.rules)  # at most another look
            draft = replace(draft, preset=preset) if is_same else rebroken(draft, preset)
            return self.history.commit(replace(draft, preset_source=source, overrides=overrides))

    def _take_options(self) -> None:
        """Those that the user named for earlier work. Each is an edit, and can be undone."""
        options, history = self.request.job.caption.with_absolute_paths(), self.history
        history.commit(with_cast(history.draft, self.request.job))
        if self.request.names_preset or options.overrides:
            source = str(options.preset) if self.request.names_preset else history.draft.preset_source
            self._use_preset(source, {**history.draft.overrides, **options.overrides})

    def _notices(self, draft: Draft) -> list[dict[str, Any]]:
        job = self.request.job
        wording = {name: getattr(job.caption, name) for name in ("verbatim", "replacements", "mask", "sounds")}
        wording |= {"glossary": job.speech.glossary, "script": job.speech.script, "lyrics": job.speech.lyrics}
        notices = [{"text": str(each), "spans": getattr(each, "spans_ms", ())} for each in draft.about.notices]
        if self._opened.is_resumed and (named := [f"--{name}" for name, value in wording.items() if value]):
            text = RESUMED.format(name=self.history.file.path.name, options=", ".join(named))
            notices.insert(0, {"text": text, "spans": ()})
        return notices

    def _about(self, draft: Draft) -> dict[str, Any]:
        picture = self._opened.info and self._opened.info.picture
        canvas, frames = draft.about.picture or STAND_IN_PICTURE, draft.frames
        names = speaker_names(draft.about.speakers)
        own = sorted(self._own_presets - set(preset_names()))
        return {
            "name": self.request.path.name,
            "folder": str(self.request.path.parent),
            "subject": self.history.file.subject.key,
            "language": draft.language,
            "duration": self._duration_ms,
            "picture": {"width": canvas.width_px, "height": canvas.height_px, "isReal": bool(picture)},
            "isPlayable": self.media_type is not None,
            "frameMs": 1 / frames.per_ms if frames.per_ms < 1 else 40,
            "gapMs": draft.gap_ms,
            "peakMs": PEAK_MS,
            "reelMs": REEL_MS,
            "shots": draft.about.shots_ms or (),
            "speakers": [{"id": voice, "name": name} for voice, name in names.items()],
            "showsNames": bool(draft.track.speakers),
            "preset": draft.preset_source,
            "presets": [*([name, name] for name in preset_names()), *([path, Path(path).name] for path in own)],
            "karaoke": draft.preset.karaoke,
            "style": {name: value for name, value in asdict(draft.preset.style).items() if type(value) in _PLAIN},
            "notices": self._notices(draft),
        }


_PLAIN = (str, int, float, bool)
