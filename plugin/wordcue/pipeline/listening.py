"""The pipeline for sound that is still arriving. Its words go through the same text stage, turns and rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from queue import SimpleQueue

from wordcue.backends.protocol import Hints, Streamer
from wordcue.captions.speakers import Cast, with_colours
from wordcue.core.model import Speaker, Transcript, Word
from wordcue.core.notices import Notice, clock
from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.core.track import Cue
from wordcue.media.backlog import Backlog
from wordcue.media.feed import Feed, read_feed
from wordcue.pipeline.jobs import Job
from wordcue.pipeline.result import Captions
from wordcue.pipeline.transcriber import Transcriber
from wordcue.speech.live.hearing import STEP_MS, Hearing
from wordcue.speech.live.rehearing import longest_chunk_ms, rehear
from wordcue.speech.live.streamed import hear_stream
from wordcue.speech.live.voices import Voices

FILE_AHEAD_MS = 30_000
BEHIND_MS, CAUGHT_UP_MS = 10_000, 1000
SETTLED_BY_WORDS = 5  # final words after a cue; a figure or a better break needs no more
SETTLED_BY_PAUSE_MS = 3000


@dataclass(frozen=True, slots=True)
class Update:
    """What has changed in a live job. Words are as they were said; cues have been through the text stage."""

    heard_ms: int
    final: tuple[Word, ...]  # new, and never to change
    provisional: tuple[Word, ...]  # all that follow the final words
    settled: Captions  # new cues, never to change
    open_cues: tuple[Cue, ...]  # all that follow those
    notices: tuple[Notice, ...]


class Listener:
    """Starts to take sound at once, so that nothing said while the model loads is lost. Iterate over it once."""

    def __init__(
        self, feed: Feed, job: Job, transcriber: Transcriber, on_progress: OnProgress = ignore_progress
    ) -> None:
        job.check()
        self._job, self._transcriber, self._on_progress = job, transcriber, on_progress
        self._notices: SimpleQueue[Notice] = SimpleQueue()
        self._backlog = Backlog(read_feed(feed, self._notices.put), FILE_AHEAD_MS if feed.is_file else None)
        self._is_live = not feed.is_file

    def stop(self) -> None:
        """Take no more sound. The updates go on until all that has arrived is captioned."""
        self._backlog.end()

    def __iter__(self) -> Iterator[Update]:
        cast = self._job.caption.cast
        voices, cues = Voices(cast.count if cast else None), LiveCues(self._job)
        heard_ms, late_since_ms, told = 0, None, set[str]()
        try:
            for hearing in self._hearings():
                final, heard_ms = voices.label(hearing.final, hearing.passage), hearing.heard_ms
                notices = [*hearing.notices, *(self._notices.get() for _ in range(self._notices.qsize()))]
                notices += [Notice(each, "backend") for each in (hearing.passage.notices if hearing.passage else ())]
                waiting_ms = self._backlog.waiting_ms if self._is_live else 0
                if waiting_ms < CAUGHT_UP_MS:
                    late_since_ms = None
                elif waiting_ms > BEHIND_MS and late_since_ms is None:
                    late_since_ms = heard_ms
                    notices.append(_behind(heard_ms, waiting_ms))
                fresh = tuple(each for each in notices if each.kind != "backend" or each not in told)
                told.update(each for each in fresh if each.kind == "backend")
                yield cues.add(replace(hearing, final=final, notices=fresh), voices.ids)
        finally:
            self.stop()
        yield cues.add(Hearing(heard_ms), voices.ids, is_last=True)
        if self._backlog.error:
            raise self._backlog.error

    def _hearings(self) -> Iterator[Hearing]:
        speech = self._job.speech
        hints = Hints(speech.spoken_language, speech.terms(), speech.translate)
        engine = self._transcriber.engine(hints, self._on_progress)
        window_ms = engine.main_backend.max_window_ms
        chunks = self._backlog.chunks(STEP_MS, longest_chunk_ms(window_ms))
        if isinstance(engine.main_backend, Streamer):
            return hear_stream(engine.main_backend, hints, chunks)
        return rehear(engine.backend, hints, chunks, window_ms)


def _behind(heard_ms: int, waiting_ms: int) -> Notice:
    message = f"Captions are {waiting_ms // 1000} s behind the sound at {clock(heard_ms)}. No speech is dropped."
    return Notice(message, "behind", [(heard_ms, heard_ms + waiting_ms)])


class LiveCues:
    """Lays out only the words that are not yet in a settled cue, so the work doesn't grow with the hours."""

    def __init__(self, job: Job) -> None:
        self._cast, self._language = job.caption.cast, job.speech.written_language
        self._style = job.caption.load_preset().style
        # Names and colours go by order of appearance, which only this knows.
        overrides = {**job.caption.overrides, "speaker_colours": []}
        self._job = replace(job, caption=replace(job.caption, speakers=self._cast is not None, overrides=overrides))
        self._pending: list[Word] = []
        self._languages: Counter[str] = Counter()
        self._shown_until_ms = 0
        self._nothing = self._job.render(Transcript((), self._language))

    def add(self, hearing: Hearing, ids: Sequence[str], *, is_last: bool = False) -> Update:
        if hearing.passage and hearing.passage.language:
            self._languages[hearing.passage.language] += len(hearing.final)
        self._pending += hearing.final
        speaker = self._pending[-1].speaker if self._pending else None
        provisional = tuple(replace(word, speaker=speaker) for word in hearing.provisional)
        captions = self._captions([*self._pending, *provisional], ids)
        is_over = not provisional and all(hearing.heard_ms - w.end_ms > SETTLED_BY_PAUSE_MS for w in self._pending[-1:])
        if is_last or is_over:
            count, self._pending = len(captions.cues), []
        else:
            limit_ms = self._pending[-SETTLED_BY_WORDS].start_ms if len(self._pending) > SETTLED_BY_WORDS else -1
            count = sum(cue.words[0].start_ms <= limit_ms for cue in captions.cues[1:])
            if count:
                self._pending = [w for w in self._pending if w.middle_ms >= captions.cues[count - 1].words[-1].end_ms]
        settled = [replace(cue, start_ms=max(cue.start_ms, self._shown_until_ms)) for cue in captions.cues[:count]]
        self._shown_until_ms = settled[-1].end_ms if settled else self._shown_until_ms
        done = replace(captions, cues=tuple(settled))
        return Update(hearing.heard_ms, hearing.final, provisional, done, captions.cues[count:], hearing.notices)

    def _captions(self, words: list[Word], ids: Sequence[str]) -> Captions:
        if not words:
            return self._nothing
        names = dict(zip(ids, (self._cast or Cast()).names, strict=False))
        speakers = tuple(Speaker(each, names.get(each) or f"Speaker {each}") for each in ids)
        if colours := self._style.speaker_colours:
            in_order = [replace(words[0], speaker=each) for each in ids]
            words = list(with_colours([*in_order, *words], colours, self._style.colour)[len(ids) :])
        language = self._language or next((language for language, _ in self._languages.most_common()), None)
        return self._job.render(Transcript(tuple(words), language, speakers=speakers))
