"""Captions that need no clean-up: `wordcue.caption("talk.mp4").save("talk.srt")`."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wordcue.captions.check import Breach
    from wordcue.captions.presets import Preset, load_preset, preset_names
    from wordcue.core.errors import UsageError, WordcueError
    from wordcue.core.model import Origin, Sound, Speaker, Transcript, Word
    from wordcue.core.notices import Notice
    from wordcue.core.progress import Progress
    from wordcue.core.track import Cue, Placement, Track
    from wordcue.formats.reading import read_track
    from wordcue.media.source import Source
    from wordcue.pipeline.api import caption, listen, render
    from wordcue.pipeline.checking import Report, check, fix
    from wordcue.pipeline.converting import convert
    from wordcue.pipeline.options import SpeechOptions
    from wordcue.pipeline.result import Captions
    from wordcue.pipeline.syncing.api import sync
    from wordcue.pipeline.syncing.synchroniser import Synced
    from wordcue.pipeline.transcriber import Transcriber

__all__ = [
    "Breach",
    "Captions",
    "Cue",
    "Listener",
    "Notice",
    "Origin",
    "Placement",
    "Preset",
    "Progress",
    "Report",
    "Sound",
    "Source",
    "Speaker",
    "SpeechOptions",
    "Synced",
    "Track",
    "Transcriber",
    "Transcript",
    "Update",
    "UsageError",
    "Word",
    "WordcueError",
    "caption",
    "check",
    "convert",
    "fix",
    "listen",
    "load_preset",
    "preset_names",
    "read_track",
    "render",
    "sync",
]

# Imported on first use: yt-dlp loads every plugin on every run, and `--help` should be instant.
_HOMES = {
    "captions.check": ("Breach",),
    "captions.presets": ("Preset", "load_preset", "preset_names"),
    "core.errors": ("UsageError", "WordcueError"),
    "core.model": ("Origin", "Sound", "Speaker", "Transcript", "Word"),
    "core.notices": ("Notice",),
    "core.progress": ("Progress",),
    "core.track": ("Cue", "Placement", "Track"),
    "formats.reading": ("read_track",),
    "media.source": ("Source",),
    "pipeline.api": ("caption", "listen", "render"),
    "pipeline.checking": ("Report", "check", "fix"),
    "pipeline.converting": ("convert",),
    "pipeline.listening": ("Listener", "Update"),
    "pipeline.options": ("SpeechOptions",),
    "pipeline.result": ("Captions",),
    "pipeline.syncing.api": ("sync",),
    "pipeline.syncing.synchroniser": ("Synced",),
    "pipeline.transcriber": ("Transcriber",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(importlib.import_module(f"wordcue.{module}"), name)
        raise AttributeError(f"module 'wordcue' has no attribute '{name}'")
