"""The two calls that make captions: from media, and from a transcript."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from wordcue.captions.presets import load_preset
from wordcue.captions.segmenter import segment
from wordcue.core.errors import WordcueError
from wordcue.core.model import Transcript
from wordcue.core.notices import Notice
from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.formats.transcript_json import read_transcript
from wordcue.media.source import Source
from wordcue.pipeline import cache as transcripts
from wordcue.pipeline.result import Captions


def caption(
    media: str | Path | Source,
    *,
    preset: str | Path = "default",
    overrides: Mapping[str, object] = {},
    backend: str = "auto",
    model: str | Path | None = None,
    device: str = "auto",
    options: Mapping[str, str] = {},
    cache: bool = True,
    on_progress: OnProgress | None = None,
    **listening: Any,
) -> Captions:
    """Caption one file. `listening` is as for `Transcriber.transcribe`; keep a `Transcriber` to do several."""
    from wordcue.pipeline.transcriber import Transcriber

    load_preset(preset, overrides=overrides)  # a mistake in it should cost no time
    transcriber = Transcriber(backend, model, device, options)
    transcript = transcriber.transcribe(media, cache=cache, on_progress=on_progress, **listening)
    return render(transcript, preset=preset, overrides=overrides, media=media, cache=cache, on_progress=on_progress)


def render(
    words: Transcript | str | Path,
    *,
    preset: str | Path = "default",
    overrides: Mapping[str, object] = {},
    edits: str | Path | None = None,
    media: str | Path | Source | None = None,
    cache: bool = True,
    on_progress: OnProgress | None = None,
) -> Captions:
    """Captions from a transcript, its JSON file, or media that was captioned before. No model is loaded.

    `edits` is a caption file whose text, breaks and times are kept. `media` supplies the picture's size,
    frame rate and cuts where the transcript lacks them.
    """
    if isinstance(words, Transcript):
        transcript = words
    elif is_transcript_file(Path(words)):
        transcript = read_transcript(Path(words))
    else:
        transcript, media = _remembered(Path(words)), media or words
    chosen = load_preset(preset, language=transcript.language, overrides=overrides)
    if media is not None:
        wants_shots = chosen.rules.shot_changes and edits is None
        transcript = _with_picture(transcript, Source.of(media), wants_shots, cache, on_progress or ignore_progress)
    if edits is not None:
        from wordcue.formats.reading import read_cues
        from wordcue.timing.edits import apply_edits

        return Captions(*apply_edits(transcript, read_cues(Path(edits)), str(edits)), chosen)
    if chosen.rules.shot_changes and transcript.picture and transcript.shots_ms is None:
        notice = Notice(
            "The transcript has no shot changes, so cues aren't timed to them. Give the video with --media.", "shots"
        )
        return Captions(
            replace(transcript, notices=(*transcript.notices, notice)), segment(transcript, chosen.rules), chosen
        )
    return Captions(transcript, segment(transcript, chosen.rules), chosen)


def is_transcript_file(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def _remembered(media: Path) -> Transcript:
    if transcript := transcripts.MediaCache(Source(media)).latest():
        return transcript
    raise WordcueError(f"{media}: has no transcript in the cache. Caption it first, or give a transcript's .json file.")


def _with_picture(
    transcript: Transcript, source: Source, wants_shots: bool, cache: bool, on_progress: OnProgress
) -> Transcript:
    # Our own transcripts know their length, and whether there is a picture.
    if transcript.picture is None and not (transcript.backend and transcript.duration_ms and not wants_shots):
        from wordcue.media.probe import probe

        info = probe(source)
        transcript = replace(transcript, picture=info.picture, duration_ms=transcript.duration_ms or info.duration_ms)
    if not wants_shots or transcript.picture is None or transcript.shots_ms is not None:
        return transcript
    entry = transcripts.MediaCache(source).path("shots", ".shots") if cache else None
    seen = transcripts.load(entry) if entry else None
    if seen is None:
        from wordcue.media.shots import find_shots

        seen = Transcript((), shots_ms=find_shots(source, on_progress))
        if entry:
            transcripts.store(entry, seen)
    return replace(transcript, shots_ms=seen.shots_ms)
