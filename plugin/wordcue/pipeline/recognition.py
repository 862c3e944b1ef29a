"""The first half of the pipeline: from sound to timed words, window by window."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from pathlib import Path

from wordcue.backends.protocol import Backend, Hints
from wordcue.core.model import Transcript, Word
from wordcue.core.notices import Notice
from wordcue.core.progress import TRANSCRIBING, OnProgress, Progress, ignore_progress
from wordcue.inference.audio import SAMPLES_PER_MS, Audio
from wordcue.media.level import even_out
from wordcue.media.recording import Recording
from wordcue.media.tracks import other_tracks_notices
from wordcue.pipeline.options import SpeechOptions
from wordcue.speech.journal import Journal
from wordcue.speech.language import Survey
from wordcue.speech.listener import Stitcher, hear_in_order
from wordcue.speech.repair import Passage, hear
from wordcue.speech.singing import SingingWatch
from wordcue.speech.songs import hear_song
from wordcue.speech.speakers.diarizer import Diarizer, with_speakers
from wordcue.speech.speakers.stand_in import StandIn
from wordcue.speech.tape import Tape
from wordcue.speech.windows import Window, speech_windows


@dataclass(frozen=True, slots=True)
class Engine:
    """A loaded backend, and the threads that it hears on."""

    backend: Backend
    main_backend: Backend  # the one that hears every window, and so decides their length
    pool: Executor
    on_window: Callable[[], None]  # called first in the thread that hears one
    stand_in: StandIn
    is_built_in: bool  # another's backend may have been chosen to do without Parakeet


def recognise(
    engine: Engine,
    recording: Recording,
    options: SpeechOptions,
    hints: Hints,
    journal: Path | None,
    on_progress: OnProgress,
    tape: Tape | None = None,
) -> Generator[tuple[Word, ...], None, Transcript]:
    """Yields each window's words as it is heard, and returns the whole."""
    backend, sizes, info = engine.backend, engine.main_backend, recording.info
    hints = replace(hints, main_language=Survey(backend, recording, ignore_progress).second_opinion(hints))
    damage: list[Notice] = []
    stitcher, diarizer = Stitcher(), Diarizer(options.speaker_count)
    is_asked = options.needs_speakers or options.speaker_count
    stand_in = engine.stand_in if is_asked or (engine.is_built_in and engine.stand_in.is_at_hand) else None
    sample_count = done_ms = 0

    def report(words: tuple[Word, ...] = ()) -> None:
        on_progress(Progress(TRANSCRIBING, done_ms, info.duration_ms, words))

    def counted_audio() -> Iterator[Audio]:
        nonlocal sample_count
        for chunk in even_out(recording.read(damage.append, diarizer.microphones.take_levels)):
            sample_count += len(chunk)
            report()
            yield chunk

    def hear_window(window: Window) -> Passage:
        engine.on_window()
        return hear_song(backend, window, hints) if hints.forced else hear(backend, window, hints, stand_in)

    has_script = hints.forced or hints.respell is not None  # it may be lyrics, and it weeds out stray words
    watch = None if has_script else SingingWatch()
    windows = speech_windows(
        counted_audio(), sizes.max_window_ms, sizes.min_window_ms, all_sound=has_script, watch=watch
    )
    work = Journal(journal, hear_window).hear if journal else hear_window
    for window, passage in hear_in_order(windows, work, engine.pool, 2 * sizes.parallel_windows, report):
        done_ms = window.hand_over_ms
        if tape:
            tape.add(window, passage.evidence)
        diarizer.add(passage.words, passage.embeddings)
        report(words := stitcher.add(window, passage))
        if words:
            yield words
    heard = stitcher.transcript(sample_count // SAMPLES_PER_MS)
    heard = with_speakers(heard, diarizer.people(heard.words, options.speaker_count))
    by_default = options.audio_track is None and recording.heard_tracks
    other_tracks = other_tracks_notices(recording.heard_tracks, info.tracks, bool(heard.words)) if by_default else ()
    return replace(
        heard,
        language=options.written_language or heard.language,
        duration_ms=max(heard.duration_ms or 0, info.picture_end_ms or 0),
        picture=info.picture,
        notices=(*damage, *other_tracks, *heard.notices, *(watch.notices(heard.words) if watch else ())),
    )
