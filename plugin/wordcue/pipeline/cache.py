"""The user's cache of transcripts and of work in progress, keyed by the media, the settings and the code."""

import functools
import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, cast

import platformdirs

from wordcue.core.errors import WordcueError
from wordcue.core.files import MEGABYTE, write_text
from wordcue.core.model import Transcript
from wordcue.formats import transcript_json
from wordcue.media.identity import KEY_CHARACTERS, SMALL_BYTES, digest, is_playlist, media_key, sampled
from wordcue.media.source import Source

LIMIT_BYTES = 500 * MEGABYTE
ENTRY_PATTERN = "[0-9a-f]" * KEY_CHARACTERS + "-*"
# All that runs before an entry is stored. A change to any file in these makes new entries.
HEARING_PARTS = ("core", "text", "inference", "media", "timing", "backends", "speech", "pipeline")

Fact = TypeVar("Fact")

# What may be written before the next trim. Looking over a full cache after every file would make a batch quadratic.
_room_bytes: dict[Path, int] = {}


def cache_folder() -> Path:
    return Path(os.environ.get("WORDCUE_TRANSCRIPTS") or platformdirs.user_cache_path("wordcue") / "transcripts")


def clear_cache() -> int:
    """Returns the number of files removed."""
    entries = list(cache_folder().glob(ENTRY_PATTERN))
    for path in entries:
        path.unlink(missing_ok=True)
    return len(entries)


class MediaCache:
    """The entries of one media file. They follow it when it is moved. A cache that fails never fails a job."""

    def __init__(self, source: Source) -> None:
        source.check_exists()
        status = source.path.stat()
        if status.st_size <= SMALL_BYTES or is_playlist(source.path):
            self.key = media_key(source)
        else:
            # No program can set ctime back. Windows has none, so the samples stand in.
            stamp = (status.st_ino, status.st_mtime_ns, status.st_ctime_ns, sampled(source.path, status.st_size))
            self.key = _remembered(cache_folder() / f"{_key(stamp)}-.key", lambda: media_key(source))

    def path(self, settings: object, suffix: str = ".json") -> Path:
        _make_folder()
        return cache_folder() / f"{self.key}-{_key((code_key(), settings))}{suffix}"

    def fact(self, name: object, find: Callable[[], Fact]) -> Fact:
        """Something small that JSON can hold, found only once."""
        return _remembered(self.path(name, ".fact"), find)

    def has_transcripts(self) -> bool:
        return any(cache_folder().glob(f"{self.key}-*.json"))

    def transcripts(self) -> Iterator[Transcript]:
        """All of them, whatever their settings, starting with the one last made or used."""
        entries = sorted(cache_folder().glob(f"{self.key}-*.json"), key=lambda path: -path.stat().st_mtime_ns)
        return filter(None, map(_read, entries))


@functools.cache
def code_key() -> str:
    """The package's version would serve old words after every mend between two releases."""
    package = Path(__file__).parent.parent
    files = sorted(
        path for part in HEARING_PARTS for path in (package / part).rglob("*.*") if path.parent.name != "__pycache__"
    )
    return digest(path.read_bytes() for path in files)


def load(path: Path) -> Transcript | None:
    with suppress(OSError):
        os.utime(path)
    return _read(path)


def store(path: Path, transcript: Transcript, replacing: Path | None = None) -> None:
    _write(path, transcript_json.dumps(transcript), replacing)


def _read(path: Path) -> Transcript | None:
    with suppress(OSError, WordcueError):
        return transcript_json.read_transcript(path)
    return None


def _remembered(path: Path, find: Callable[[], Fact]) -> Fact:
    with suppress(OSError, ValueError):
        os.utime(path)
        return cast(Fact, json.loads(path.read_bytes()))
    found = find()
    _make_folder()
    _write(path, json.dumps(found))
    return found


def _write(path: Path, text: str, replacing: Path | None = None) -> None:
    with suppress(OSError, WordcueError):
        write_text(path, text, force=True, mode=0o600)
        if replacing:
            replacing.unlink(missing_ok=True)
        _room_bytes[path.parent] = _room_bytes.get(path.parent, 0) - path.stat().st_size
        if _room_bytes[path.parent] < 0:
            _trim()
            _room_bytes[path.parent] = LIMIT_BYTES // 100


def _trim() -> None:
    entries = [(path.stat(), path) for path in cache_folder().glob(ENTRY_PATTERN)]
    kept_bytes = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
        kept_bytes += status.st_size
        if kept_bytes > LIMIT_BYTES:
            path.unlink(missing_ok=True)


def _make_folder() -> None:
    with suppress(OSError):
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)


def _key(value: object) -> str:
    return digest([repr(value).encode(errors="backslashreplace")])
