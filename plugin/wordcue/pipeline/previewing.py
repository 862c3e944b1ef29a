"""Previews: which moment to show, and the words around it in each of the looks."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from wordcue.captions.presets import LOOKS, load_preset
from wordcue.captions.track import make_track
from wordcue.core.errors import MediaError, UsageError
from wordcue.formats.clock import LOOSE_TIME, parse_clock, timestamp
from wordcue.formats.document import Document

if TYPE_CHECKING:
    from wordcue.pipeline.result import Captions

NEAR_MS = 15_000


def check_can_preview(at: str | float | None) -> None:
    """Fail now, before transcribing, if the preview could not follow."""
    from wordcue.video.system_ffmpeg import find_ffmpeg

    find_ffmpeg("--preview")
    parse_moment(0 if at is None else at)


def parse_moment(text: str | float) -> int:
    """Milliseconds, from seconds or a clock time."""
    if re.fullmatch(r"\d{1,9}(\.\d*)?|\.\d+", text := str(text).strip()):
        return round(1000 * float(text))
    if re.fullmatch(LOOSE_TIME, text):
        return parse_clock(text)
    raise UsageError(f"'{text}' is not a time to preview. Write seconds or a clock time, such as 12.5 or 1:02:03.")


def preview_png(
    captions: "Captions",
    media: Path,
    at: str | float | None,
    looks: bool,
    karaoke: bool | None,
    background: Path | None,
) -> tuple[bytes, tuple[str, ...]]:
    from wordcue.video.preview import preview, telling_moment_ms

    if not captions.cues:
        raise MediaError(media, "no speech was found, so there are no captions to preview.")
    time_ms = telling_moment_ms(captions.cues) if at is None else parse_moment(at)
    last_ms = max(captions.transcript.duration_ms or 0, *(cue.end_ms for cue in captions.cues))
    if time_ms > last_ms:
        raise UsageError(f"{media}: ends at {timestamp(last_ms)}, before {at}. Preview an earlier time.")
    own = captions.drawn(karaoke)
    png, notices = preview(_in_every_look(own, time_ms) if looks else {"": own}, media, time_ms, background)
    if not any(cue.start_ms <= time_ms < cue.end_ms for cue in captions.cues):
        nearest_ms = min((cue.start_ms for cue in captions.cues), key=lambda start_ms: abs(start_ms - time_ms))
        notices += (f"Nothing is said at {timestamp(time_ms)}. The nearest cue starts at {timestamp(nearest_ms)}.",)
    return png, notices


def _in_every_look(document: Document, time_ms: int) -> dict[str, Document]:
    """Each look breaks the words into cues of its own."""
    near = [cue for cue in document.cues if abs(cue.start_ms - time_ms) < NEAR_MS and cue.kind != "sound"]
    words = tuple(word for cue in near for word in cue.words)
    transcript, sheet = replace(document.transcript, words=words, sounds=(), shots_ms=None), {}
    for name in LOOKS:
        preset = load_preset(name, language=transcript.language, overrides={"emphasise": document.style.emphasise})
        sheet[name] = Document(transcript, make_track(transcript, preset), preset.style, preset.karaoke)
    return sheet
