"""Putting a host's script where the host looks, with the way back to this installation written into it."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wordcue.core.files import make_folder, write_text

SCRIPTS = Path(__file__).parent / "scripts"


@dataclass(frozen=True, slots=True)
class Host:
    template: str
    file_name: str
    find_folder: Callable[[], Path]
    quote: Callable[[str], str]
    usage: str


def install(name: str, folder: Path | None = None, *, force: bool = False) -> Path:
    import platformdirs

    host = HOSTS[name]
    # Programs started from a desktop don't have the shell's PATH.
    values = {
        "PYTHON": sys.executable,
        "CACHE_FOLDER": platformdirs.user_cache_path("wordcue") / name,
        "CAPTIONS_FOLDER": platformdirs.user_videos_path() / "wordcue",
    }
    text = (SCRIPTS / host.template).read_text(encoding="utf-8")
    for key, value in values.items():
        text = text.replace(f'"@{key}@"', host.quote(str(value)))
    path = (folder or host.find_folder()) / host.file_name
    with suppress(OSError):
        if path.read_bytes() == text.encode():
            return path
    make_folder(path.parent, "Name another folder with -d.")
    write_text(path, text, force=force)
    return path


def _mpv_folder() -> Path:
    if home := os.environ.get("MPV_HOME"):
        return Path(home, "scripts")
    if sys.platform == "win32":
        return Path(os.environ["APPDATA"], "mpv", "scripts")
    current, older = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "mpv"), Path.home() / ".mpv"
    # Making the current folder would turn mpv away from the settings in the older one.
    return (older if older.is_dir() and not current.is_dir() else current) / "scripts"


def _resolve_folder() -> Path:
    if sys.platform == "win32":
        base = Path(os.environ["APPDATA"], "Blackmagic Design", "DaVinci Resolve", "Support")
    elif sys.platform == "darwin":
        base = Path.home() / "Library" / "Application Support" / "Blackmagic Design" / "DaVinci Resolve"
    else:
        base = Path.home() / ".local" / "share" / "DaVinciResolve"
    return base / "Fusion" / "Scripts" / "Utility"


def _lua_string(text: str) -> str:
    plain = set(range(32, 127)) - set(b'"\\')
    return '"' + "".join(chr(byte) if byte in plain else f"\\{byte:03}" for byte in os.fsencode(text)) + '"'


HOSTS = {
    "mpv": Host("mpv.lua", "wordcue.lua", _mpv_folder, _lua_string, "In mpv, press Alt+c to caption what is playing."),
    "resolve": Host(
        "resolve.py",
        "Caption with wordcue.py",
        _resolve_folder,
        ascii,
        "Restart Resolve, then choose Workspace > Scripts > Caption with wordcue. From 21.1, that needs Studio.",
    ),
}
