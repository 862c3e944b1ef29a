"""Captions that need no clean-up: `wordcue.caption("talk.mp4").save("talk.srt")`."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wordcue.api import caption, render
    from wordcue.errors import UsageError, WordcueError
    from wordcue.media.source import Source
    from wordcue.model import Cue, Progress, Transcript, Word
    from wordcue.result import Captions
    from wordcue.transcriber import Transcriber

__all__ = [
    "Captions",
    "Cue",
    "Progress",
    "Source",
    "Transcriber",
    "Transcript",
    "UsageError",
    "Word",
    "WordcueError",
    "caption",
    "render",
]

# Imported on first use: yt-dlp loads every plugin on every run, and `--help` should be instant.
_HOMES = {
    "api": ("caption", "render"),
    "errors": ("UsageError", "WordcueError"),
    "media.source": ("Source",),
    "model": ("Cue", "Progress", "Transcript", "Word"),
    "result": ("Captions",),
    "transcriber": ("Transcriber",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(f"wordcue.{module}"), name)
        raise AttributeError(f"module 'wordcue' has no attribute '{name}'")
