"""Running a backend over a stream of windows, several at once, and joining their words in order."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, wait
from dataclasses import replace

from wordcue.core.model import Transcript, Word
from wordcue.core.notices import Notice, Span, list_spans
from wordcue.speech.repair import Passage, is_echo
from wordcue.speech.seams import mend_seam
from wordcue.speech.windows import Window
from wordcue.timing.order import in_order

WAKE_EVERY_S = 0.25
RECENT_WORDS = 1000


def hear_in_order(
    windows: Iterable[Window],
    hear: Callable[[Window], Passage],
    pool: Executor,
    ahead: int,
    on_wait: Callable[[], None],
) -> Iterator[tuple[Window, Passage]]:
    """At most `ahead` windows are in hand at a time, so memory doesn't grow with the media."""
    pending: deque[tuple[Window, Future[Passage]]] = deque()

    def oldest() -> tuple[Window, Passage]:
        window, future = pending[0]
        while wait([future], WAKE_EVERY_S).not_done:
            on_wait()
        pending.popleft()
        return window, future.result()

    try:
        for window in windows:
            pending.append((window, pool.submit(hear, window)))
            while pending and (len(pending) >= ahead or pending[0][1].done()):
                yield oldest()
        while pending:
            yield oldest()
    finally:
        for _, future in pending:
            future.cancel()


def following(last: Word | None, words: Iterable[Word], taken_ms: int) -> list[Word]:
    """Those of `words` that come after `taken_ms` and aren't `last`, heard again."""
    new = [word for word in words if word.middle_ms >= taken_ms]
    if last and new and is_echo(last, new[0]):
        new = new[1:]
    if new and new[0].start_ms < taken_ms:
        new[0] = replace(new[0], start_ms=taken_ms)
    return new


def unheard_notice(spans_ms: Sequence[Span]) -> Notice:
    return Notice(f"There is a voice but no words at {list_spans(spans_ms)}. Check it by ear.", "unheard", spans_ms)


class Stitcher:
    """Builds the transcript from passages whose windows may overlap."""

    def __init__(self) -> None:
        self._words: list[Word] = []
        self._unheard_ms: list[tuple[int, int]] = []
        self._notices: dict[str, None] = {}
        self._languages: Counter[str] = Counter()
        self._backends: Counter[str] = Counter()

    def add(self, window: Window, passage: Passage) -> tuple[Word, ...]:
        """Take over where the last word so far ends, which neither loses nor doubles one. Returns the new words."""
        last = self._words[-1] if self._words else None
        taken_ms = last.end_ms if last else 0
        words = [word for word in following(last, passage.words, taken_ms) if word.middle_ms < window.hand_over_ms]
        self._words[-RECENT_WORDS:], words = mend_seam(self._words[-RECENT_WORDS:], words, passage.language)
        self._words += words
        self._unheard_ms += [(a, b) for a, b in passage.unheard_ms if taken_ms <= (a + b) // 2 < window.hand_over_ms]
        self._notices |= dict.fromkeys(passage.notices)
        spoken_ms = sum(word.end_ms - word.start_ms for word in words)
        for word in words:
            if language := word.language or passage.language:
                self._languages[language] += word.end_ms - word.start_ms
        if spoken_ms:
            self._backends.update(dict.fromkeys(passage.backends, spoken_ms))
        return tuple(words)

    def transcript(self, duration_ms: int) -> Transcript:
        notices = [Notice(message, "backend") for message in self._notices]
        if self._unheard_ms:
            notices.append(unheard_notice(self._unheard_ms))
        language = next((language for language, _ in self._languages.most_common()), None)
        words = [replace(word, language=None) if word.language == language else word for word in self._words]
        return Transcript(
            tuple(in_order(words, duration_ms)),
            language=language,
            duration_ms=duration_ms,
            backend=" and ".join(name for name, _ in self._backends.most_common()) or None,
            notices=tuple(notices),
        )
