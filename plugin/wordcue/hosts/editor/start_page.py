"""What the start page offers: folders to look through, languages, presets and recent work."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from wordcue.backends.whisper.tokens import LANGUAGES
from wordcue.captions.presets import load_preset, preset_names
from wordcue.core.errors import WordcueError
from wordcue.core.files import make_folder, write_text
from wordcue.formats import FORMATS
from wordcue.hosts.editor.opening import Request
from wordcue.hosts.editor.work_file import spare_folder
from wordcue.media.source import MEDIA_SUFFIXES
from wordcue.text.languages import language_name, parse_language

RECENT_KEPT = 12
MOST_ENTRIES = 5000
SUBTITLE_SUFFIXES = tuple(suffix for format in FORMATS.values() if format.read for suffix in format.suffixes)


def offers() -> dict[str, Any]:
    languages = {code: language_name(code) for code in map(parse_language, LANGUAGES)}
    folders = platformdirs.user_desktop_path(), platformdirs.user_downloads_path(), platformdirs.user_videos_path()
    drives = [Path(f"{letter}:/") for letter in "CDEFGHIJKLMNOPQRSTUVWXYZ"] if os.name == "nt" else []
    places = filter(os.path.isdir, dict.fromkeys([Path.cwd(), Path.home(), *folders, *drives]))
    return {
        "languages": sorted(languages.items(), key=lambda pair: pair[1]),
        "presets": [(name, load_preset(name).description) for name in preset_names()],
        "places": [(str(path), path.name or str(path)) for path in places],
        "recent": [entry | {"isThere": os.path.isfile(entry["path"])} for entry in recent()],  # noqa: PTH113
    }


def listing(folder: Path) -> dict[str, Any]:
    """Names alone, and only of folders and of files that can be opened."""
    found = []
    with os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                if not entry.name.startswith(".") and (kind := "folder" if entry.is_dir() else kind_of(entry.name)):
                    found.append({"name": entry.name, "path": entry.path, "kind": kind})
    found.sort(key=lambda entry: (entry["kind"] != "folder", entry["name"].casefold()))
    parent = None if folder.parent == folder else str(folder.parent)
    return {"path": str(folder), "parent": parent, "entries": found[:MOST_ENTRIES], "count": len(found)}


def kind_of(name: str) -> str | None:
    if Path(name).suffix.lower() in MEDIA_SUFFIXES:
        return "media"
    return "subtitles" if name.lower().endswith(SUBTITLE_SUFFIXES) else None


def recent() -> list[dict[str, Any]]:
    with suppress(OSError, ValueError, TypeError):
        return [entry for entry in json.loads(_recent_path().read_bytes()) if "path" in entry]
    return []


def remember(request: Request, audio_tracks: tuple[int, ...]) -> None:
    """Like the cache, this never fails a job."""
    speech = request.job.speech
    files = {"media": request.media, "subtitles": request.job.caption.edits, "transcript": request.transcript}
    entry: dict[str, Any] = {name: str(path) for name, path in files.items() if path}
    entry |= {"path": str(request.path), "name": request.path.name, "folder": str(request.path.parent)}
    entry |= {"tracks": ",".join(map(str, audio_tracks)), "translate": speech.translate}
    others = [each for each in recent() if {**each, "opened": None} != {**entry, "opened": None}]
    with suppress(WordcueError):
        make_folder(spare_folder(), "", 0o700)
        entries = [entry | {"opened": round(time.time())}, *others][:RECENT_KEPT]
        write_text(_recent_path(), json.dumps(entries), force=True, mode=0o600)


def _recent_path() -> Path:
    return spare_folder() / "recent.json"
