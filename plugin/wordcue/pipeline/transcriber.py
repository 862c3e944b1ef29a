"""From a media file to a transcript, with a backend that stays loaded."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from wordcue.backends import SAMPLES_PER_MS, Audio, Backend, Hints, Setup, load_backend
from wordcue.backends.glossary import read_glossary
from wordcue.backends.protocol import delegate
from wordcue.core.errors import UsageError
from wordcue.core.model import Transcript, Word
from wordcue.core.notices import Notice
from wordcue.core.progress import OnProgress, Progress, ignore_progress
from wordcue.inference.store import model_identity
from wordcue.media.source import Source
from wordcue.pipeline import cache as transcripts
from wordcue.text.languages import parse_language

if TYPE_CHECKING:
    from wordcue.timing.script import Script


class Transcriber:
    """Loads its model when a job first needs it. Any number of threads may share one."""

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
        self._pools: dict[int, ThreadPoolExecutor] = {}  # by size, shared between jobs

    def load(
        self, on_progress: OnProgress | None = None, *, language: str | None = None, translate: bool = False
    ) -> None:
        """Get ready now for such jobs, so that the first doesn't wait."""
        hints = Hints(parse_language(language) if language else None, translate=translate)
        self._load(hints, on_progress or ignore_progress)

    def transcribe(
        self,
        media: str | Path | Source,
        *,
        language: str | None = None,
        audio_track: int | str | None = None,
        glossary: str | Path | Sequence[str] = (),
        script: str | Path | None = None,
        keep_script_lines: bool = False,
        translate: bool = False,
        cache: bool = True,
        on_progress: OnProgress | None = None,
    ) -> Transcript:
        """`glossary` is a file or the terms. With `cache`, a finished or interrupted job isn't done again."""
        source = Source.of(media)
        terms = read_glossary(Path(glossary)) if isinstance(glossary, str | Path) else tuple(glossary)
        hints = Hints(parse_language(language) if language else None, terms, translate)
        text = _read_script(script, keep_script_lines, translate)
        settings = (self._identity(), source.raw_pcm, str(audio_track), hints, text)
        entries = transcripts.MediaCache(source) if cache else None
        entry = entries.path((settings, keep_script_lines)) if entries else None
        if entry and (transcript := transcripts.load(entry)):
            if on_progress:
                on_progress(
                    Progress("Transcribing", transcript.duration_ms or 0, transcript.duration_ms, transcript.words)
                )
            return transcript

        journal = entries.path(settings, ".journal") if entries else None
        if text:
            from wordcue.timing.script import apply_script, respeller

            hints = replace(hints, respell=respeller(text, hints.language))
        transcript = self._listen(source, audio_track, hints, journal, on_progress or ignore_progress)
        if text:
            transcript = apply_script(transcript, text, keep_lines=keep_script_lines)
        if entry and journal:
            transcripts.store(entry, transcript, replacing=journal)
        return transcript

    def detect_language(
        self, media: str | Path | Source, *, audio_track: int | str | None = None, on_progress: OnProgress | None = None
    ) -> str | None:
        """None when there is no speech, or the backend can't tell."""
        from wordcue.media.probe import probe
        from wordcue.speech.language import Survey

        source, report = Source.of(media), on_progress or ignore_progress
        duration_ms = probe(source).duration_ms
        return Survey(self._load(Hints(), report), source, audio_track, duration_ms, report).language()

    def _listen(
        self, source: Source, track: int | str | None, hints: Hints, journal: Path | None, on_progress: OnProgress
    ) -> Transcript:
        # Imported here, as a transcript from the cache needs none of them.
        from wordcue.media.audio import read_audio
        from wordcue.media.level import even_out
        from wordcue.media.probe import probe
        from wordcue.media.tracks import choose_tracks, other_tracks_notices
        from wordcue.speech.journal import Journal
        from wordcue.speech.language import Survey
        from wordcue.speech.listener import Stitcher, hear_in_order
        from wordcue.speech.repair import Passage, hear
        from wordcue.speech.windows import Window, speech_windows

        info = probe(source)
        chosen = choose_tracks(source, info.tracks, track, on_progress)
        numbers = ",".join(str(each.number) for each in chosen)
        backend = self._load(hints, on_progress)
        sizes = delegate(backend, hints)
        pool = self._pools.setdefault(sizes.parallel_windows, ThreadPoolExecutor(sizes.parallel_windows, "wordcue"))
        survey = Survey(backend, source, numbers, info.duration_ms, ignore_progress)
        hints = replace(hints, main_language=survey.second_opinion(hints))
        damage: list[Notice] = []
        stitcher = Stitcher()
        sample_count = done_ms = 0

        def report(words: tuple[Word, ...] = ()) -> None:
            on_progress(Progress("Transcribing", done_ms, info.duration_ms, words))

        def counted_audio() -> Iterator[Audio]:
            nonlocal sample_count
            for chunk in even_out(read_audio(source, numbers, damage.append)):
                sample_count += len(chunk)
                report()
                yield chunk

        def hear_window(window: Window) -> Passage:
            self._job.on_progress = on_progress  # a backend may fetch another model midway
            return hear(backend, window, hints)

        has_script = hints.respell is not None  # it may be lyrics, and it weeds out stray words
        windows = speech_windows(counted_audio(), sizes.max_window_ms, sizes.min_window_ms, all_sound=has_script)
        work = Journal(journal, hear_window).hear if journal else hear_window
        for window, passage in hear_in_order(windows, work, pool, 2 * sizes.parallel_windows, report):
            done_ms = window.hand_over_ms
            report(stitcher.add(window, passage))
        heard = stitcher.transcript(sample_count // SAMPLES_PER_MS)
        other_tracks = other_tracks_notices(chosen, info.tracks, bool(heard.words)) if track is None else ()
        return replace(
            heard,
            language="en" if hints.translate else hints.language or heard.language,
            duration_ms=max(heard.duration_ms or 0, info.picture_end_ms or 0),
            picture=info.picture,
            backend=heard.backend or (None if self._name == "auto" else self._name),
            notices=(*damage, *other_tracks, *heard.notices),
        )

    def _load(self, hints: Hints, on_progress: OnProgress) -> Backend:
        self._job.on_progress = on_progress
        with self._lock:
            self._backend = self._backend or load_backend(self._name, self._setup)
        self._backend.check(hints)
        return self._backend

    def _identity(self) -> object:
        setup = self._setup
        options = sorted((name, model_identity(value)) for name, value in setup.options.items())
        return self._name, setup.model and model_identity(setup.model), setup.device, options


def _read_script(path: str | Path | None, keep_lines: bool, translate: bool) -> "Script | None":
    if path is None:
        if keep_lines:
            raise UsageError("--keep-script-lines needs a script. Give one with --script.")
        return None
    if translate:
        raise UsageError("A script is timed against what is said, so it can't be used with --translate.")
    from wordcue.formats.script_text import read_script

    return read_script(Path(path))
