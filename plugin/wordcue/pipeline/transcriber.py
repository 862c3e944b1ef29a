"""From media to a transcript, with a backend that stays loaded and a cache that spares work done before."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wordcue.backends import Backend, Hints, Setup, backend_version, load_backend
from wordcue.backends.protocol import delegate
from wordcue.core.errors import MediaError, WordcueError
from wordcue.core.model import Origin, Transcript, Word
from wordcue.core.progress import TRANSCRIBING, OnProgress, Progress, ignore_progress
from wordcue.inference.audio import SAMPLE_RATE_HZ
from wordcue.inference.store import model_identity
from wordcue.media.identity import digest, media_key
from wordcue.media.source import Source
from wordcue.pipeline import cache as transcripts
from wordcue.pipeline.options import SpeechOptions
from wordcue.pipeline.sound_finding import Steps, file_with_sounds, samples_with_sounds

if TYPE_CHECKING:
    from wordcue.media.recording import Recording
    from wordcue.pipeline.recognition import Engine
    from wordcue.speech.speakers.stand_in import StandIn
    from wordcue.timing.script import Script

BUILT_IN = ("auto", "parakeet", "whisper", "kyutai")

Media = str | Path | Source | NDArray[Any]


class Recognition:
    """A job under way. Iterate over it for each window's words as they are heard, or ask for the whole."""

    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self._transcript: Transcript | None = None

    def __iter__(self) -> Iterator[tuple[Word, ...]]:
        while self._transcript is None:
            try:
                yield next(self._steps)
            except StopIteration as end:
                if end.value is None:
                    raise WordcueError("This recognition was stopped or has failed. Start another.") from None
                self._transcript = end.value

    def transcript(self) -> Transcript:
        """Hears the rest. Only now are speakers, a script's words and the joins between windows settled."""
        for _ in self:
            pass
        assert self._transcript is not None
        return self._transcript

    def close(self) -> None:
        """Stops the work."""
        self._steps.close()


class Transcriber:
    """Loads its model when a job first needs it. Any number of threads may share one.

    Args:
        backend: "parakeet", "whisper", "kyutai" or an installed one's name; "auto" chooses by the language.
        model: A Hugging Face repository or a checkpoint's folder, in place of the backend's default.
        device: "auto", "cpu", "cuda" or "mps".
        options: A backend's own files, such as {"head": "my-head.safetensors"}.
    """

    def __init__(
        self,
        backend: str = "auto",
        model: str | Path | None = None,
        device: str = "auto",
        options: Mapping[str, str] = {},
    ) -> None:
        self._name = backend.lower()
        self._job = job = threading.local()

        def report_loading(progress: Progress) -> None:
            """Not a method: the backend keeps this, and a cycle would keep its model in memory."""
            getattr(job, "on_progress", ignore_progress)(progress)

        self._setup = Setup(str(model) if model else None, device.lower(), dict(options), report_loading)
        self._lock = threading.Lock()
        self._backend: Backend | None = None
        self._stand_in: StandIn | None = None
        self._pools: dict[int, ThreadPoolExecutor] = {}  # by size, shared between jobs

    def load(
        self, on_progress: OnProgress | None = None, *, language: str | None = None, translate: bool = False
    ) -> None:
        """Get ready now for jobs with this `language` and `translate`, so that the first doesn't wait."""
        self.engine(Hints(SpeechOptions(language).spoken_language, translate=translate), on_progress or ignore_progress)

    def transcribe(
        self,
        media: Media,
        *,
        sample_rate_hz: int = SAMPLE_RATE_HZ,
        language: str | None = None,
        audio_track: int | str | None = None,
        glossary: str | Path | Sequence[str] = (),
        script: str | Path | None = None,
        keep_script_lines: bool = False,
        lyrics: str | Path | None = None,
        translate: bool = False,
        sounds: bool = False,
        speaker_count: int | None = None,
        needs_speakers: bool = False,
        encoding: str | None = None,
        cache: bool = True,
        on_progress: OnProgress | None = None,
    ) -> Transcript:
        """The timed words of a file, or of samples in memory. Other keywords are as for `wordcue.caption`.

        Args:
            media: A path, a `Source`, or a NumPy array shaped (samples,) or (samples, channels).
            sample_rate_hz: That of an array.
            speaker_count: How many people speak, if you know.
            needs_speakers: Fetch Parakeet, if another backend needs it to tell who speaks.
        """
        options = SpeechOptions.among(locals())
        return self.stream(
            media, options, sample_rate_hz=sample_rate_hz, cache=cache, on_progress=on_progress
        ).transcript()

    def stream(
        self,
        media: Media,
        options: SpeechOptions = SpeechOptions(),  # noqa: B008
        *,
        sample_rate_hz: int = SAMPLE_RATE_HZ,
        cache: bool = True,
        on_progress: OnProgress | None = None,
    ) -> Recognition:
        """As `transcribe`, but the words come as they are heard. Samples in memory are never cached."""
        report = on_progress or ignore_progress
        hints, script = Hints(options.spoken_language, options.terms(), options.translate), _read_script(options)
        if not isinstance(media, np.ndarray):
            source = Source.of(media)
            steps = self._hear_file(source, replace(options, sounds=False), hints, script, cache, report)
            return Recognition(file_with_sounds(steps, source, options, cache, report) if options.sounds else steps)
        from wordcue.media.recording import from_samples

        recording, key = from_samples(media, sample_rate_hz), digest([media.tobytes()])
        steps = self._hear(recording, key, options, hints, script, None, report)
        return Recognition(samples_with_sounds(steps, recording, report) if options.sounds else steps)

    def detect_language(
        self, media: str | Path | Source, *, audio_track: int | str | None = None, on_progress: OnProgress | None = None
    ) -> str | None:
        """The main language's code. None when there is no speech, or the backend can't tell."""
        from wordcue.media.recording import from_file
        from wordcue.speech.language import Survey

        report = on_progress or ignore_progress
        recording = from_file(Source.of(media), audio_track, report)
        return Survey(self.engine(Hints(), report).backend, recording, report).language()

    def engine(self, hints: Hints, on_progress: OnProgress) -> "Engine":
        """For wordcue's own stages: the backend, loaded for such a job."""
        from wordcue.pipeline.recognition import Engine
        from wordcue.speech.speakers.stand_in import StandIn

        def report_here() -> None:
            self._job.on_progress = on_progress  # a backend may fetch another model midway

        report_here()
        with self._lock:
            self._backend = self._backend or load_backend(self._name, self._setup)
            self._stand_in = self._stand_in or StandIn(self._setup.on_progress)
        self._backend.check(hints)
        main = delegate(self._backend, hints)
        pool = self._pools.setdefault(main.parallel_windows, ThreadPoolExecutor(main.parallel_windows, "wordcue"))
        return Engine(self._backend, main, pool, report_here, self._stand_in, self._name in BUILT_IN)

    def _hear_file(
        self,
        source: Source,
        options: SpeechOptions,
        hints: Hints,
        script: "Script | None",
        cache: bool,
        on_progress: OnProgress,
    ) -> Steps:
        source.check_exists()
        before = source.path.stat()
        entries = transcripts.MediaCache(source) if cache else None
        # Files count by their content, and a language by its code.
        plain = replace(
            options,
            language=None,
            glossary=(),
            script=options.script and "",
            lyrics=options.lyrics and "",
            audio_track=str(options.audio_track),
        )
        settings = (
            self._identity(),
            source.raw_pcm,
            replace(plain, speaker_count=None, needs_speakers=False),
            hints,
            script and script.lines,
        )
        entry = entries.path(settings) if entries else None
        transcript = transcripts.load(entry) if entry else None
        # Naming the voices that were found needs no new transcript.
        if entries and (count := options.speaker_count) and not (transcript and len(transcript.speakers) == count):
            transcript = transcripts.load(entry := entries.path((settings, count)))
        if transcript and (transcript.speakers or not transcript.words or not options.needs_speakers):
            on_progress(Progress(TRANSCRIBING, transcript.duration_ms or 0, transcript.duration_ms, transcript.words))
            if transcript.words:
                yield transcript.words
            return transcript
        from wordcue.media.recording import from_file  # a transcript from the cache needs no decoder

        recording = from_file(source, options.audio_track, on_progress)
        journal = entry and entry.with_suffix(".journal")
        key = entries.key if entries else media_key(source)
        transcript = yield from self._hear(recording, key, options, hints, script, journal, on_progress)
        after = source.path.stat() if source.path.exists() else before
        if (after.st_size, after.st_mtime_ns) != (before.st_size, before.st_mtime_ns):
            cause = "is still being written, so its captions would stop short"
            raise MediaError(source.path, f"{cause}. Run this again when it is complete.")
        if entry:
            transcripts.store(entry, transcript, replacing=journal)
        return transcript

    def _hear(
        self,
        recording: "Recording",
        key: str,
        options: SpeechOptions,
        hints: Hints,
        script: "Script | None",
        journal: Path | None,
        on_progress: OnProgress,
    ) -> Steps:
        from wordcue.pipeline.recognition import recognise

        if script:
            from wordcue.pipeline.own_text import time_text

            heard = yield from time_text(script, self.engine, recording, options, hints, journal, on_progress)
        else:
            engine = self.engine(hints, on_progress)
            heard = yield from recognise(engine, recording, options, hints, journal, on_progress)
        backend = heard.backend or (None if self._name == "auto" else self._name)
        return replace(heard, backend=backend, origin=Origin(key, recording.audio_tracks, options.task))

    def _identity(self) -> object:
        setup = self._setup
        options = sorted((name, model_identity(value)) for name, value in setup.options.items())
        model = setup.model and model_identity(setup.model)
        return self._name, backend_version(self._name), model, setup.device, options


def _read_script(options: SpeechOptions) -> "Script | None":
    if options.lyrics is not None:
        from wordcue.formats.lyric_sheets import read_lyrics

        return read_lyrics(Path(options.lyrics), options.encoding)
    if options.script is None:
        return None
    from wordcue.formats.script_text import read_script

    return read_script(Path(options.script), options.encoding)
