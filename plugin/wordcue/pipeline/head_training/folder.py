"""A folder of recordings as clips to learn from. Beside talk.wav may lie talk.txt, or talk.json with word times."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from wordcue.backends.whisper.config import WINDOW_MS
from wordcue.core.errors import WordcueError
from wordcue.core.model import Word
from wordcue.core.progress import OnProgress, Progress
from wordcue.formats.script_text import read_script
from wordcue.formats.transcript_json import read_transcript
from wordcue.inference.audio import SAMPLES_PER_MS, Audio
from wordcue.media.audio import read_audio
from wordcue.media.level import even_out
from wordcue.media.source import Source
from wordcue.pipeline.head_training.examples import Clip
from wordcue.pipeline.transcriber import Transcriber

MEDIA_SUFFIXES = ".aac .aif .aiff .flac .m4a .mka .mkv .mov .mp3 .mp4 .oga .ogg .opus .wav .webm .wma".split()  # noqa: SIM905
MARGIN_MS = 500  # of audio kept around a clip's words
LONGEST_PAUSE_MS = 2000  # a longer one may hold speech that the transcript lacks


def find_recordings(folder: Path) -> list[Path]:
    found = sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in MEDIA_SUFFIXES and not path.name.startswith(".") and path.is_file()
    )
    if not found:
        raise WordcueError(
            f"{folder}: not a folder with recordings. Give one that holds {', '.join(MEDIA_SUFFIXES)} files."
        )
    return found


def read_clips(
    recordings: Sequence[Path],
    transcriber: Transcriber,
    language: str | None,
    on_progress: OnProgress,
    encoding: str | None = None,
) -> Iterator[Clip]:
    for done, path in enumerate(recordings):
        on_progress(Progress("Listening", done, len(recordings)))
        audio = np.concatenate([np.zeros(0, np.float32), *even_out(read_audio(Source(path)))])
        times, text = _beside(path, ".json"), _beside(path, ".txt")
        if times:
            yield from cut_clips(audio, read_transcript(times, encoding=encoding).words, timed=True)
        elif text and 0 < len(audio) <= WINDOW_MS * SAMPLES_PER_MS:
            yield Clip(audio, tuple(read_script(text, encoding).words(language)))
        else:
            heard = transcriber.transcribe(path, language=language, script=text, encoding=encoding)
            yield from cut_clips(audio, heard.words, timed=False)
    on_progress(Progress("Listening", len(recordings), len(recordings)))


def _beside(path: Path, suffix: str) -> Path | None:
    return next((each for each in map(path.with_suffix, (suffix, suffix.upper())) if each.is_file()), None)


def cut_clips(audio: Audio, words: Sequence[Word], *, timed: bool) -> Iterator[Clip]:
    """Clips that fit a window, parted at the longest pauses."""
    duration_ms = len(audio) // SAMPLES_PER_MS
    words = [word for word in words if word.start_ms < duration_ms]
    cuts_ms = [0, *((before.end_ms + after.start_ms) // 2 for before, after in pairwise(words)), duration_ms]
    pauses_ms = [0, *(after.start_ms - before.end_ms for before, after in pairwise(words))]
    pending = [(0, len(words))] if words else []
    while pending:
        first, stop = pending.pop()
        start_ms = max(cuts_ms[first], words[first].start_ms - MARGIN_MS)
        end_ms = min(cuts_ms[stop], words[stop - 1].end_ms + MARGIN_MS, duration_ms)
        # Of equal pauses the middle one, so that words with none between them are halved, not peeled.
        split = max(range(first + 1, stop), key=lambda at: (pauses_ms[at], min(at - first, stop - at)), default=None)
        if split and (end_ms - start_ms > WINDOW_MS or pauses_ms[split] > LONGEST_PAUSE_MS):
            pending += [(split, stop), (first, split)]
        elif 0 < end_ms - start_ms <= WINDOW_MS:
            moved = (replace(w, start_ms=w.start_ms - start_ms, end_ms=w.end_ms - start_ms) for w in words[first:stop])
            yield Clip(audio[start_ms * SAMPLES_PER_MS : end_ms * SAMPLES_PER_MS].copy(), tuple(moved), timed)
