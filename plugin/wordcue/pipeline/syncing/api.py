"""The call that Python programs make."""

from pathlib import Path

from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.media.source import Source
from wordcue.pipeline.syncing.synchroniser import Synced, Synchroniser, SyncOptions
from wordcue.pipeline.transcriber import Transcriber


def sync(
    media: str | Path | Source,
    subtitles: str | Path | None = None,
    *,
    track: int | str | None = None,
    reference_track: int | str | None = None,
    language: str | None = None,
    audio_track: int | str | None = None,
    words: bool = True,
    encoding: str | None = None,
    fps: str | None = None,
    transcriber: Transcriber | None = None,
    on_progress: OnProgress | None = None,
) -> Synced:
    """Put subtitles on time, and change nothing else. Those of another programme raise `WordcueError`.

    Args:
        media: The reference: audio, video, or a subtitle file that is on time.
        subtitles: The file to mend, or a video that holds it. By default, a text track of `media`.
        track: Which of that video's text tracks to mend: a number from 1, or a language.
        reference_track: Go by this text track of `media`, and not by its sound.
        language: The spoken language, as a code or an English name. By default it is detected.
        audio_track: A number from 1, several with commas, or a language. By default, those that belong together.
        words: Recognise words where they help. Without them, the pattern of speech decides and no model is loaded.
        encoding: That of a file which isn't Unicode. By default it is detected.
        fps: The frame rate of timecodes whose file doesn't give one.
        transcriber: One with another backend, or whose model is loaded already.
        on_progress: Called from any thread as the job goes. An exception raised in it cancels the job.
    """
    options, reference = SyncOptions.among(locals()), Source.of(media)
    file = options.read(reference.path if subtitles is None else Path(subtitles), track)
    with Synchroniser(reference, options, transcriber or Transcriber(), on_progress or ignore_progress) as synchroniser:
        return synchroniser.sync(file)
