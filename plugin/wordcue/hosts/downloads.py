"""What the yt-dlp postprocessor does, from options that all arrive as text."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path

from wordcue.captions.presets import RULE_KEYS, STYLE_KEYS
from wordcue.core.errors import UsageError
from wordcue.core.progress import announcing_downloads
from wordcue.formats import split_formats
from wordcue.pipeline.delivery import Delivery, Done
from wordcue.pipeline.jobs import Job
from wordcue.pipeline.options import CaptionOptions, ModelOptions, SpeechOptions

# These name one recording's files, or can't be written as one text.
NOT_FOR_PLAYLISTS = (
    "output",
    "stem",
    "outdated",
    "keep_existing",
    "script",
    "keep_script_lines",
    "lyrics",
    "edits",
    "options",
)
FIELDS = {
    each.name: each
    for part in (Delivery, SpeechOptions, CaptionOptions, ModelOptions)
    for each in fields(part)
    if each.name not in (*NOT_FOR_PLAYLISTS, "formats", "overrides")
}
NAMES = ("format", *FIELDS, "cache")
TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


class DownloadCaptioner:
    """One model serves a whole playlist."""

    def __init__(self, options: Mapping[str, str]) -> None:
        self._job = _job_from({name.strip().lower().replace("-", "_"): str(text) for name, text in options.items()})
        self._transcriber = self._job.transcriber()

    def caption(self, media: Path, say: Callable[[str], object]) -> Done | None:
        """None if it was finished already."""
        if self._job.finished(media, self._transcriber):
            return None
        return self._job.run(media, self._transcriber, announcing_downloads(say))


def _job_from(options: Mapping[str, str]) -> Job:
    overrides = {name: _preset_value(text) for name, text in options.items() if name not in NAMES}
    if unknown := next((name for name in overrides if name not in (*RULE_KEYS, *STYLE_KEYS)), None):
        raise UsageError(f"Wordcue has no option '{unknown}'. Choose from: {', '.join(NAMES)}, or a preset's keys.")
    named = {name: _option_value(name, text.strip()) for name, text in options.items() if name in NAMES}
    formats = split_formats(options.get("format", ""))
    return Job.among(named | {"formats": formats, "overrides": overrides, "keep_existing": True})


def _option_value(name: str, text: str) -> object:
    kind = FIELDS[name].type if name in FIELDS else bool if name == "cache" else str
    if kind not in (bool, bool | None):
        return Path(text).expanduser() if kind == Path | None or text.startswith("~") else text
    if text.lower() not in TRUTHS:
        raise UsageError(f"Wordcue's option {name} can't be '{text}'. Use true or false.")
    return TRUTHS[text.lower()]


def _preset_value(text: str) -> object:
    """A number or a switch as a preset's file would have it, or else plain text."""
    try:
        return tomllib.loads(f"value = {text.lower()}")["value"]
    except tomllib.TOMLDecodeError:
        return text.strip()
