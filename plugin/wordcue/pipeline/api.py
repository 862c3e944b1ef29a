"""The calls that Python programs make. Each only names its arguments and hands them to the pipeline."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wordcue.core.model import Transcript
from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.media.source import Source
from wordcue.pipeline.jobs import Job
from wordcue.pipeline.result import Captions

if TYPE_CHECKING:
    from wordcue.pipeline.listening import Listener


def caption(
    media: str | Path | Source,
    *,
    language: str | None = None,
    audio_track: int | str | None = None,
    glossary: str | Path | Sequence[str] = (),
    script: str | Path | None = None,
    keep_script_lines: bool = False,
    lyrics: str | Path | None = None,
    translate: bool = False,
    preset: str | Path = "default",
    overrides: Mapping[str, object] = {},
    speakers: bool | int | str | Sequence[str] | None = None,
    sounds: bool = False,
    verbatim: bool = False,
    replacements: str | Path | Mapping[str, str] | None = None,
    mask: str | Path | Sequence[str] | None = None,
    backend: str = "auto",
    model: str | Path | None = None,
    device: str = "auto",
    options: Mapping[str, str] = {},
    encoding: str | None = None,
    fps: str | float | None = None,
    cache: bool = True,
    on_progress: OnProgress | None = None,
) -> Captions:
    """Caption one file. Keep a `Transcriber` to do several with one model.

    Args:
        media: Any audio or video file that FFmpeg reads.
        language: The spoken language, as a code or an English name. By default it is detected.
        audio_track: A number from 1, several with commas, or a language. By default, those that belong together.
        glossary: Names and terms to spell this way, or a file of them.
        script: A file of the spoken text, to be timed instead of transcribed.
        keep_script_lines: Make each line of the script one cue.
        lyrics: A file of a song's words. All are kept, none is added, and each line is a cue.
        translate: Write English for speech in another language.
        preset: The name of a built-in preset, or a TOML file.
        overrides: Any of a preset's keys, with the values to use instead.
        speakers: Label who speaks: True, their number, or their names in order of appearance.
        sounds: Tag sounds such as [applause] between the speech, and put ♪ round what is sung.
        verbatim: Keep hesitations and stutters, and leave numbers as the model wrote them.
        replacements: Words to write in place of others, or a file of them.
        mask: Words to hide behind asterisks, or a file of them.
        backend: "parakeet", "whisper", "kyutai" or an installed one's name; "auto" chooses by the language.
        model: A Hugging Face repository or a checkpoint's folder, in place of the backend's default.
        device: "auto", "cpu", "cuda" or "mps".
        options: A backend's own files, such as {"head": "my-head.safetensors"}.
        encoding: That of any text file which isn't Unicode, such as "cp1252".
        fps: The frame rate where there is no video, such as 25 or "23.976".
        cache: Keep the transcript, and resume interrupted work.
        on_progress: Called from any thread as the job goes. An exception raised in it cancels the job.
    """
    job = Job.among(locals())
    return job.captions(Source.of(media), job.transcriber(), on_progress or ignore_progress)


def render(
    words: Transcript | str | Path,
    *,
    preset: str | Path = "default",
    overrides: Mapping[str, object] = {},
    speakers: bool | int | str | Sequence[str] | None = None,
    sounds: bool = False,
    verbatim: bool = False,
    replacements: str | Path | Mapping[str, str] | None = None,
    mask: str | Path | Sequence[str] | None = None,
    glossary: str | Path | Sequence[str] = (),
    edits: str | Path | None = None,
    media: str | Path | Source | None = None,
    audio_track: int | str | None = None,
    translate: bool = False,
    encoding: str | None = None,
    fps: str | float | None = None,
    cache: bool = True,
    on_progress: OnProgress | None = None,
) -> Captions:
    """Make captions from words heard before. No model is loaded. Other keywords are as for `caption`.

    Args:
        words: A transcript, its JSON file, or media that was captioned before.
        edits: A caption file whose text, breaks and times are kept.
        media: The video, for its size, frame rate and cuts where the transcript lacks them.
        audio_track: Which track's transcript to take, where `words` is media.
        translate: Take the translation, where `words` is media.
    """
    job = Job.among(locals())
    return job.render(words, None if media is None else Source.of(media), on_progress or ignore_progress)


def listen(
    source: str | Path,
    *,
    raw_pcm: bool = False,
    wait_s: float = 30.0,
    language: str | None = None,
    audio_track: int | str | None = None,
    glossary: str | Path | Sequence[str] = (),
    translate: bool = False,
    preset: str | Path = "default",
    overrides: Mapping[str, object] = {},
    speakers: bool | int | str | Sequence[str] | None = None,
    verbatim: bool = False,
    replacements: str | Path | Mapping[str, str] | None = None,
    mask: str | Path | Sequence[str] | None = None,
    backend: str = "auto",
    model: str | Path | None = None,
    device: str = "auto",
    options: Mapping[str, str] = {},
    on_progress: OnProgress | None = None,
) -> "Listener":
    """Caption sound as it arrives. Iterate over the result for updates. Other keywords are as for `caption`.

    Args:
        source: "mic", "mic:NAME", "-" for standard input, a file that may be growing, or a URL.
        raw_pcm: The sound has no header: 16-bit little-endian, mono, 16 kHz.
        wait_s: How long to wait for a file to grow, or for a stream to come back.
    """
    job = Job.among(locals())
    from wordcue.media.feed import Feed
    from wordcue.pipeline.listening import Listener

    feed = Feed(str(source), raw_pcm, audio_track, wait_s)
    return Listener(feed, job, job.transcriber(), on_progress or ignore_progress)
