"""Which recording each set of outputs was made from, so that another's captions never count as a file's own.

The records hold only digests, sizes and times. They lie in the user's state folder, to keep output folders clean.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import platformdirs

from wordcue.core.errors import WordcueError
from wordcue.core.files import write_text
from wordcue.media.identity import digest, is_playlist, media_key, sampled
from wordcue.media.source import Source


@dataclass(frozen=True, slots=True)
class Mark:
    """Enough to know a recording again without reading it all."""

    place: str
    size_bytes: int
    samples: str
    segments: str | None  # of a playlist

    @staticmethod
    def of(media: Path) -> "Mark":
        size_bytes = media.stat().st_size
        segments = media_key(Source(media)) if is_playlist(media) else None
        return Mark(_place(media), size_bytes, sampled(media, size_bytes), segments)

    def is_same_content(self, other: "Mark") -> bool:
        return (self.samples, self.segments) == (other.samples, other.segments)

    def has_grown_into(self, media: Path) -> bool:
        is_longer = self.place == _place(media) and media.stat().st_size > self.size_bytes
        return is_longer and sampled(media, self.size_bytes) == self.samples


@dataclass(frozen=True, slots=True)
class Record:
    mark: Mark
    size_bytes: int
    changed_ns: int

    def is_untouched(self, output: Path) -> bool:
        status = output.stat()
        return (status.st_size, status.st_mtime_ns) == (self.size_bytes, self.changed_ns)


def state_folder() -> Path:
    """Unlike the cache, what is kept here can't be made again."""
    return Path(os.environ.get("WORDCUE_STATE") or platformdirs.user_state_path("wordcue"))


def record_of(output: Path) -> Record | None:
    """None for a file that isn't there, or that this user's wordcue didn't write."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        fields = json.loads(_record_path(output).read_bytes())
        return Record(**fields | {"mark": Mark(**fields["mark"])}) if output.is_file() else None
    return None


def keep_records(outputs: Iterable[Path], mark: Mark) -> None:
    """Like the cache, this never fails a job."""
    for output in outputs:
        with suppress(OSError, WordcueError):
            status, path = output.stat(), _record_path(output)
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_text(path, json.dumps(asdict(Record(mark, status.st_size, status.st_mtime_ns))), force=True)


def _record_path(output: Path) -> Path:
    return state_folder() / "outputs" / _place(output)


def _place(path: Path) -> str:
    return digest([os.fsencode(os.path.realpath(path))])
