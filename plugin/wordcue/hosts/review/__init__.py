"""Reviewing captions in a browser, with no server."""

from collections.abc import Mapping
from pathlib import Path

from wordcue.captions.presets import load_preset
from wordcue.core.errors import UsageError
from wordcue.core.files import check_writable, write_text
from wordcue.core.model import Transcript
from wordcue.core.progress import OnProgress
from wordcue.formats.transcript_json import read_transcript
from wordcue.hosts.review.page import review_page
from wordcue.media.source import Source
from wordcue.pipeline.api import render
from wordcue.pipeline.cache import MediaCache
from wordcue.pipeline.jobs import Done


def review(
    media: Path,
    page: Path | None = None,
    *,
    transcript: Path | None = None,
    edits: Path | None = None,
    language: str | None = None,
    preset: str | Path = "default",
    overrides: Mapping[str, object] = {},
    force: bool = False,
    on_progress: OnProgress | None = None,
) -> Done:
    """Write the review page of `media`: from `transcript`, or else its latest one, or else a new one."""
    Source(media).check_exists()
    page = page or media.with_name(f"{media.stem}.review.html")
    if page.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"{page}: end the page's name in .html, so that a browser opens it.")
    if transcript and language:
        raise UsageError("--language is for transcribing, so it can't go with --transcript.")
    load_preset(preset, overrides=overrides)
    check_writable(page, force=force)
    words = read_transcript(transcript) if transcript else _transcript_of(media, language, on_progress)
    captions = render(words, preset=preset, overrides=overrides, edits=edits, media=media, on_progress=on_progress)
    arguments = [str(transcript), "--media", str(media)] if transcript else [str(media)]
    arguments += [] if preset == "default" else ["--preset", str(preset)]
    write_text(page, review_page(captions, media, page, arguments), force=force)
    return Done(media, (page,), captions, captions.transcript.notices)


def _transcript_of(media: Path, language: str | None, on_progress: OnProgress | None) -> Transcript:
    if language is None and (latest := MediaCache(Source(media)).latest()):
        return latest
    from wordcue.pipeline.transcriber import Transcriber

    return Transcriber().transcribe(media, language=language, on_progress=on_progress)
