"""One recording's captions through time: each change is saved, can be undone, and reaches every open tab."""

import threading
from collections import deque
from dataclasses import replace
from typing import Any

from wordcue.core.errors import UsageError
from wordcue.hosts.editor.edits.draft import Draft
from wordcue.hosts.editor.rows import Rows, Splice
from wordcue.hosts.editor.work_file import WorkFile

MOST_UNDOS = 1000
SPLICES_KEPT = 50  # a tab that is further behind gets all the rows


class History:
    """Hold `lock` around every call."""

    def __init__(self, draft: Draft, file: WorkFile) -> None:
        self.draft, self.file, self.lock = draft, file, threading.RLock()
        self.rows, self.revision = Rows(draft), 1
        self.trouble: str | None = None
        self.is_safe = True
        self._undos: deque[Draft] = deque(maxlen=MOST_UNDOS)
        self._redos: list[Draft] = []
        self._splices: deque[Splice] = deque(maxlen=SPLICES_KEPT)
        self._burst: object = None

    def before(self, burst: object) -> Draft:
        """The draft that a run of keystrokes began from. Times follow from there, however the text was arrived at."""
        return self._undos[-1] if burst is not None and burst == self._burst else self.draft

    def commit(self, draft: Draft, burst: object = None) -> int | None:
        """Returns the index of the first cue that changed. The changes of one `burst` are undone together."""
        if draft == self.draft:
            return None
        if burst is None or burst != self._burst:
            self._undos.append(self.draft)
        self._redos.clear()
        return self._go_to(draft, burst)

    def undo(self) -> int | None:
        if not self._undos:
            raise UsageError("There is nothing to undo.")
        self._redos.append(self.draft)
        return self._go_to(self._undos.pop())

    def redo(self) -> int | None:
        if not self._redos:
            raise UsageError("There is nothing to redo.")
        self._undos.append(self.draft)
        return self._go_to(self._redos.pop())

    def save(self, *, is_edited: bool = True) -> None:
        self.trouble, self.is_safe = self.file.save(self.draft, is_edited=is_edited)

    def catch_up(self) -> None:
        """With another process that has the same file open."""
        if draft := self.file.changed_outside():
            self._undos.append(self.draft)
            self._redos.clear()
            self._burst = None
            self._show(draft)

    def set_shots(self, shots_ms: tuple[int, ...]) -> None:
        """They are a fact of the media, so no undo takes them away."""

        def with_shots(draft: Draft) -> Draft:
            return replace(draft, about=replace(draft.about, shots_ms=shots_ms))

        self._undos = deque(map(with_shots, self._undos), MOST_UNDOS)
        self._redos = list(map(with_shots, self._redos))
        self._show(with_shots(self.draft))

    def since(self, revision: int) -> dict[str, Any]:
        behind = self.revision - revision
        if revision and 0 <= behind <= len(self._splices):
            changes: dict[str, Any] = {"splices": list(self._splices)[len(self._splices) - behind :]}
        else:
            changes = {"rows": list(self.rows.rows)}
        return changes | {
            "since": revision,
            "revision": self.revision,
            "canUndo": bool(self._undos),
            "canRedo": bool(self._redos),
            "file": str(self.file.path),
            "trouble": self.trouble,
            "isSafe": self.is_safe,
        }

    def _go_to(self, draft: Draft, burst: object = None) -> int | None:
        self._burst = burst
        changed = self._show(draft)
        self.save()
        return changed

    def _show(self, draft: Draft) -> int | None:
        splice, changed = self.rows.follow(draft)
        self.draft, self.revision = draft, self.revision + 1
        self._splices.append(splice)
        return changed
