"""The stage that adds sounds to a transcript. It comes after the words, so asking for it later keeps them."""

from collections.abc import Generator
from dataclasses import replace
from typing import TYPE_CHECKING

from wordcue.core.model import Transcript, Word
from wordcue.core.progress import OnProgress
from wordcue.media.source import Source
from wordcue.pipeline import cache as transcripts
from wordcue.pipeline.options import SpeechOptions

if TYPE_CHECKING:
    from wordcue.media.recording import Recording

Steps = Generator[tuple[Word, ...], None, Transcript]


def file_with_sounds(
    steps: Steps, source: Source, options: SpeechOptions, cache: bool, on_progress: OnProgress
) -> Steps:
    heard = yield from steps
    words = [(word.text, word.start_ms, word.end_ms, word.speaker, word.ends_cue) for word in heard.words]
    entry = transcripts.MediaCache(source).path(("sounds", heard.origin, heard.language, words)) if cache else None
    if entry and (known := transcripts.load(entry)):
        return replace(heard, sounds=known.sounds)
    from wordcue.media.recording import from_file

    heard = _with_sounds(heard, from_file(source, options.audio_track, on_progress), on_progress)
    if entry:
        transcripts.store(entry, heard)
    return heard


def samples_with_sounds(steps: Steps, recording: "Recording", on_progress: OnProgress) -> Steps:
    return _with_sounds((yield from steps), recording, on_progress)


def _with_sounds(heard: Transcript, recording: "Recording", on_progress: OnProgress) -> Transcript:
    from wordcue.speech.sounds.tagging import find_sounds

    sounds = find_sounds(lambda: recording.read(lambda _: None), heard.words, heard.duration_ms, on_progress)
    return replace(heard, sounds=sounds)
