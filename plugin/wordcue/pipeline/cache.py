"""The user's cache of transcripts, and of work in progress, keyed by the media and the settings."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs

from wordcue.core.errors import WordcueError
from wordcue.core.files import MEGABYTE, write_text
from wordcue.core.model import Transcript
from wordcue.formats import transcript_json
from wordcue.media.source import Source

LIMIT_BYTES = 500 * MEGABYTE
SAMPLE_BYTES, SAMPLE_COUNT = 1 << 20, 16
KEY_CHARACTERS = 24
ENTRY_PATTERN = "[0-9a-f]" * KEY_CHARACTERS + "-*"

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
        self._key = _digest(_identity(source.path))

    def path(self, settings: object, suffix: str = ".json") -> Path:
        from importlib.metadata import version  # slow to import, and `render` needs no key

        with suppress(OSError):
            cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        return cache_folder() / f"{self._key}-{_digest([repr((version('wordcue'), settings)).encode()])}{suffix}"

    def latest(self) -> Transcript | None:
        """The transcript that was last made or used, whatever its settings."""
        entries = sorted(cache_folder().glob(f"{self._key}-*.json"), key=lambda path: path.stat().st_mtime_ns)
        return load(entries[-1]) if entries else None


def load(path: Path) -> Transcript | None:
    with suppress(OSError, WordcueError):
        transcript = transcript_json.read_transcript(path)
        path.touch()
        return transcript
    return None


def store(path: Path, transcript: Transcript, replacing: Path | None = None) -> None:
    with suppress(OSError, WordcueError):
        write_text(path, transcript_json.dumps(transcript), force=True, mode=0o600)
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


def _identity(path: Path) -> Iterator[bytes]:
    """All of a small file. Of a large one, samples and the time of its last change."""
    status = path.stat()
    stride = max(status.st_size // SAMPLE_COUNT, SAMPLE_BYTES)
    yield repr((status.st_size, status.st_mtime_ns if stride > SAMPLE_BYTES else None)).encode()
    with path.open("rb") as file:
        for offset in range(0, status.st_size, stride):
            file.seek(offset)
            yield file.read(SAMPLE_BYTES)


def _digest(parts: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:KEY_CHARACTERS]
