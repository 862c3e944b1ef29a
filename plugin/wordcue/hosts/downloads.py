"""What the yt-dlp postprocessor does, from options that all arrive as text."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wordcue.core.errors import UsageError
from wordcue.formats import split_formats
from wordcue.pipeline.jobs import Delivery, Done, Job

JOB_TEXTS = ("preset", "language", "audio_track", "backend", "model", "device")
JOB_SWITCHES = ("translate", "cache")
DELIVERY_SWITCHES = ("language_suffix", "karaoke", "burn", "embed", "force")
NAMES = ("format", "glossary", *JOB_TEXTS, *JOB_SWITCHES, *DELIVERY_SWITCHES)
TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


class DownloadCaptioner:
    """One model serves a whole playlist."""

    def __init__(self, options: Mapping[str, str]) -> None:
        self._job = _job_from({name.strip().lower().replace("-", "_"): str(text) for name, text in options.items()})
        self._transcriber = self._job.transcriber()

    def caption(self, media: Path) -> Done | None:
        """None if it was finished already."""
        return None if self._job.finished(media, self._transcriber) else self._job.run(media, self._transcriber)


def _job_from(options: Mapping[str, str]) -> Job:
    if unknown := next((name for name in options if name not in NAMES), None):
        raise UsageError(f"Wordcue has no option '{unknown}'. Choose from: {', '.join(NAMES)}.")
    formats = split_formats(options.get("format", ""))
    delivery = Delivery(formats, keep_existing=True, **_switches(options, DELIVERY_SWITCHES))
    texts: dict[str, Any] = {name: options[name].strip() for name in JOB_TEXTS if name in options}
    glossary = Path(options["glossary"]).expanduser() if "glossary" in options else None
    return Job(delivery, glossary=glossary, **texts, **_switches(options, JOB_SWITCHES))


def _switches(options: Mapping[str, str], names: tuple[str, ...]) -> dict[str, Any]:
    given = {name: options[name].strip().lower() for name in names if name in options}
    for name, text in given.items():
        if text not in TRUTHS:
            raise UsageError(f"Wordcue's option {name} can't be '{text}'. Use true or false.")
    return {name: TRUTHS[text] for name, text in given.items()}
