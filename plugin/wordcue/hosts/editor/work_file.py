"""The file that holds a recording's edits: a transcript's JSON with its track, so that `render` takes it.

It lies beside the media and is known by what it was made from, not by its name, so both can be moved or renamed.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from wordcue.captions.dialogue import undashed
from wordcue.captions.presets import Preset, load_preset
from wordcue.core.errors import WordcueError
from wordcue.core.files import make_folder, read_bytes, write_text
from wordcue.core.model import Word
from wordcue.core.notices import Notice
from wordcue.core.track import Cue, Track
from wordcue.formats import transcript_json
from wordcue.hosts.editor.edits.breaking import without_colours
from wordcue.hosts.editor.edits.draft import Draft
from wordcue.media.identity import digest
from wordcue.pipeline.ledger import state_folder
from wordcue.pipeline.result import Captions

PATTERN = "*.edits*.json"


@dataclass(frozen=True, slots=True)
class Subject:
    """What a piece of work began from."""

    media_key: str
    audio_tracks: tuple[int, ...] = ()
    task: str = "transcribe"
    language: str | None = None
    given: str | None = None  # the digest of a subtitle file or transcript that the user named

    @property
    def key(self) -> str:
        return digest([repr(self).encode()])


@dataclass(frozen=True, slots=True)
class Found:
    path: Path
    subject: Subject
    fields: dict[str, Any]
    data: bytes

    @property
    def is_edited(self) -> bool:
        return self.fields.get("edited") is not False

    def draft(self) -> Draft:
        transcript, track = transcript_json.load_saved(self.data, str(self.path))
        source, overrides = str(self.fields.get("preset", "default")), dict(self.fields.get("overrides", {}))
        try:
            preset = load_preset(source, language=transcript.language, overrides=overrides)
        except WordcueError as error:
            notice = Notice(f"The cues are as you left them, but are checked by the default preset. {error}")
            transcript = replace(transcript, notices=(*transcript.notices, notice))
            preset, source, overrides = load_preset(language=transcript.language), "default", {}
        pinned_ms = frozenset(self.fields.get("pinned_ms", ()))
        return Draft(replace(transcript, words=()), track or Track(()), preset, source, overrides, pinned_ms)


def spare_folder() -> Path:
    """For work that can't be saved beside its media."""
    return state_folder() / "editor"


def find_work(folder: Path, media_key: str) -> Iterator[Found]:
    """The latest first. A file that is damaged is named, and never passed over or replaced."""
    paths = [path for place in (folder, spare_folder()) for path in place.glob(PATTERN) if os.access(path, os.R_OK)]
    for path in sorted(filter(Path.is_file, paths), key=lambda path: -path.stat().st_mtime_ns):
        if media_key.encode() in (data := read_bytes(path, transcript_json.LIMIT_MB)):
            found = _parsed(path, data)
            if found and media_key in (found.subject.media_key, found.fields.get("given_now")):
                yield found


def _parsed(path: Path, data: bytes) -> Found | None:
    try:
        fields = json.loads(data)["editor"]
        subject = fields["subject"]
        return Found(path, Subject(**subject | {"audio_tracks": tuple(subject["audio_tracks"])}), fields, data)
    except (ValueError, RecursionError) as error:
        raise WordcueError(f"{path}: holds earlier edits, but is not valid JSON. Mend it, or move it away.") from error
    except (KeyError, TypeError):
        return None


def captions_of(draft: Draft) -> Captions:
    cues = tuple(cue for cue in draft.cues if cue.lines)
    transcript = replace(draft.about, words=tuple(word for cue in cues for word in _said(cue, draft.preset)))
    return Captions.of(transcript, replace(draft.track, cues=cues), draft.preset, edited=True)


def _said(cue: Cue, preset: Preset) -> list[Word]:
    """What another preset would make new cues from. The user has seen these words, so nothing may reword them."""
    words = () if cue.kind == "sound" else undashed(cue).words
    return [replace(without_colours(word, preset.style.speaker_colours), supplied=True) for word in words]


class WorkFile:
    def __init__(self, subject: Subject, folder: Path, stem: str, path: Path | None = None) -> None:
        """`path` is that of earlier work, if it lies in `folder`."""
        self.subject, self._folder, self._stem = subject, folder, stem
        self.path = path or self._free_path()
        self.spare_path = spare_folder() / f"{subject.key}.edits.json"
        self.given_now: str | None = None  # the digest of the named file, once an export has replaced it
        self._stamp = self._stamp_now()
        self._rows: dict[int, tuple[Cue, list[str], str]] = {}  # by id, which holding the cue keeps unique

    def text(self, draft: Draft, *, is_edited: bool = True) -> str:
        """Only the cues that changed are encoded again, which is what lets a film be saved at every keystroke."""
        rows = {id(cue): self._rows.get(id(cue)) or self._encoded(cue, draft) for cue in draft.cues if cue.lines}
        self._rows = rows
        editor = {
            "subject": asdict(self.subject),
            "edited": is_edited,
            "preset": draft.preset_source,
            "overrides": dict(draft.overrides),
            "pinned_ms": sorted(draft.pinned_ms),
        } | ({"given_now": self.given_now} if self.given_now else {})
        words = [row for _, own, _ in rows.values() for row in own]
        cues = [row for _, _, row in rows.values()]
        return transcript_json.assembled(draft.about, words, draft.track, cues, {"editor": editor})

    def save(self, draft: Draft, *, is_edited: bool = True) -> tuple[str | None, bool]:
        """What went wrong, if anything, and whether the work is on some disk even so."""
        text = self.text(draft, is_edited=is_edited)
        try:
            if self._stamp_now() not in (None, self._stamp):  # someone else's, or damaged, and never to be replaced
                self.path = self._free_path()
            write_text(self.path, text, force=True)
        except WordcueError as error:
            cause = str(error).removesuffix(" Choose another place.")
            try:
                make_folder(self.spare_path.parent, "", 0o700)
                write_text(self.spare_path, text, force=True, mode=0o600)
            except WordcueError:
                return cause, False
            return f"{cause} Your edits are kept in {self.spare_path} instead, and reopen with this media.", True
        self._stamp = self._stamp_now()
        with suppress(OSError):
            self.spare_path.unlink(missing_ok=True)
        return None, True

    def changed_outside(self) -> Draft | None:
        """The work as another wordcue, or a text editor, has left it since it was last read or saved."""
        if (stamp := self._stamp_now()) in (None, self._stamp):
            return None
        with suppress(WordcueError):
            found = _parsed(self.path, read_bytes(self.path, transcript_json.LIMIT_MB))
            if found and found.subject == self.subject:
                draft, self._stamp = found.draft(), stamp
                return draft
        return None

    @staticmethod
    def _encoded(cue: Cue, draft: Draft) -> tuple[Cue, list[str], str]:
        return cue, list(map(transcript_json.word_row, _said(cue, draft.preset))), transcript_json.cue_row(cue)

    def _stamp_now(self) -> tuple[int, int, int] | None:
        with suppress(OSError):
            status = self.path.stat()
            return status.st_ino, status.st_size, status.st_mtime_ns
        return None

    def _free_path(self) -> Path:
        paths = (self._folder / f"{self._stem}.edits{f'-{n}' if n > 1 else ''}.json" for n in count(1))
        return next(path for path in paths if not os.path.lexists(path))
