"""Reviewing captions in a browser, with no server."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from wordcue.captions.presets import load_preset
from wordcue.core.errors import UsageError
from wordcue.core.files import check_writable, write_text
from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.hosts.review.page import review_page
from wordcue.media.source import Source
from wordcue.pipeline.delivery import Done
from wordcue.pipeline.jobs import Job
from wordcue.pipeline.options import CaptionOptions, SpeechOptions
from wordcue.pipeline.stored import cached_transcripts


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
    job = Job(speech=SpeechOptions(language), caption=CaptionOptions(preset, overrides, edits))
    source, report = Source(media), on_progress or ignore_progress
    if transcript or cached_transcripts(source, job.speech):
        captions = job.render(transcript or media, source, report)
    else:  # it may have been captioned with --no-cache, so nothing is kept
        captions = replace(job, cache=False).captions(source, job.transcriber(), report)
    arguments = [str(transcript), "--media", str(media)] if transcript else [str(media)]
    arguments += [] if preset == "default" else ["--preset", str(preset)]
    write_text(page, review_page(captions, media, page, arguments), force=force)
    return Done(media, (page,), captions, captions.transcript.notices)
