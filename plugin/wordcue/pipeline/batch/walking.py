"""Finding the audio and video files in a folder."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from wordcue.media.source import MEDIA_SUFFIXES

OWN_VIDEO_MARKS = (".captioned", ".subtitled")
# Thumbnails and deleted files, on Synology, QNAP and Windows drives.
SYSTEM_FOLDERS = ("@eaDir", "#recycle", "@Recycle", "$RECYCLE.BIN", "System Volume Information", "lost+found")


def find_media(root: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    return filter(_is_source_media, find_files(root, on_error))


def find_files(root: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """In name order. Links to folders are followed, but no folder is entered twice."""
    entered: set[Path] = set()
    for folder, subfolders, names in os.walk(root, onerror=on_error, followlinks=True):
        if (real := Path(folder).resolve()) in entered:
            subfolders.clear()
            continue
        entered.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(".") and name not in SYSTEM_FOLDERS)
        yield from (Path(folder, name) for name in sorted(names))


def _is_source_media(path: Path) -> bool:
    """Drafts are hidden files, as are the ._ companions that macOS leaves on shared drives."""
    is_ours_or_hidden = path.name.startswith(".") or path.stem.endswith(OWN_VIDEO_MARKS)
    return path.suffix.lower() in MEDIA_SUFFIXES and not is_ours_or_hidden
