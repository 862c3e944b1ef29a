"""A live job's updates as pieces of a file. Each is whole cues or lines, so the file is valid after any of them."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from wordcue.core.errors import UsageError
from wordcue.core.files import check_writable, write_bytes
from wordcue.core.track import Cue
from wordcue.formats.json_fields import word_fields
from wordcue.pipeline.delivery import is_same_file
from wordcue.pipeline.listening import Update
from wordcue.pipeline.result import Captions, check_not_media

LIVE_FORMATS = ("srt", "vtt", "jsonl")
_TIMES = re.compile(r"^\d+:\d\d:\d\d[,.]\d+ --> ", re.MULTILINE)


class LiveWriter:
    def __init__(self, format: str) -> None:
        if format not in LIVE_FORMATS:
            raise UsageError(f"Live captions can't be written as '{format}'. Choose from: {', '.join(LIVE_FORMATS)}.")
        self._format = format
        self._count = 0
        self._last: tuple[Cue, ...] = ()

    @property
    def head(self) -> bytes:
        return b"WEBVTT\n\n" if self._format == "vtt" else b""

    def piece(self, update: Update) -> bytes:
        if self._format == "jsonl":
            return "".join(json.dumps(word_fields(word), ensure_ascii=False) + "\n" for word in update.final).encode()
        if not update.settled.cues:
            return b""
        # With the cue before them, so that a speaker who goes on is not named again.
        blocks = self._blocks(replace(update.settled, cues=(*self._last, *update.settled.cues)))[len(self._last) :]
        if self._format == "srt":
            blocks = [f"{number}\n{block}" for number, block in enumerate(blocks, self._count + 1)]
        self._count, self._last = self._count + len(blocks), update.settled.cues[-1:]
        return "".join(f"{block}\n\n" for block in blocks).encode()

    def _blocks(self, captions: Captions) -> list[str]:
        blocks = captions.text(self._format, karaoke=False).strip().split("\n\n")
        return [block[times.start() :] for block in blocks if (times := _TIMES.search(block))]


class LiveFile:
    """Made with the first sound, so that a source which fails replaces nothing. Each piece is added in one write."""

    def __init__(self, path: Path, format: str | None, *, force: bool, inputs: Iterable[Path] = ()) -> None:
        check_not_media(path)
        named = path.suffix.lower().removeprefix(".")
        if format and named in LIVE_FORMATS and named != format.lower():
            raise UsageError(f"{path}: is not a name for -f {format}. End it in .{format}, or leave out -f.")
        self._writer = LiveWriter((format or named).lower())
        if any(is_same_file(path, given) for given in inputs):
            raise UsageError(f"{path}: is one of this job's inputs. Choose another name.")
        check_writable(path, force=force)
        self._path, self._force, self._is_made = path, force, False

    def add(self, update: Update) -> None:
        if update.heard_ms and not self._is_made:
            write_bytes(self._path, self._writer.head, force=self._force)
            self._is_made = True
        if piece := self._writer.piece(update):
            with self._path.open("ab") as file:
                file.write(piece)
