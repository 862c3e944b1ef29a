"""Live words from a backend that hears whole windows: the last few seconds are heard again and again.

A word is final once a little speech follows it and two passes agree on it, or else when it is old enough.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from wordcue.backends.protocol import Backend, Hints
from wordcue.core.model import Word
from wordcue.core.notices import Notice, Span
from wordcue.inference.audio import SAMPLE_RATE_HZ, Audio
from wordcue.inference.vad import FRAME_MS, FRAME_SAMPLES, VOICED, detect_voice
from wordcue.media.level import even_out
from wordcue.speech.listener import following, unheard_notice
from wordcue.speech.live.hearing import Hearing
from wordcue.speech.repair import Passage, hear, is_echo
from wordcue.speech.windows import FAINTLY_VOICED, FRAME, LEAD_FRAMES, NEAR_FRAMES, Frames, Window
from wordcue.text.sentences import closer, peel

AGREED_AFTER_MS = 800
FINAL_AFTER_MS = 1900
WORDLESS_AFTER_MS = 3000  # sound that has had no words for this long is not heard again
UNFINISHED_FRAMES = 500 // FRAME_MS  # a word that is still being said is no cause for repair
HANG_FRAMES = 416 // FRAME_MS
LEAST_CONTEXT_MS, MOST_CONTEXT_MS = 2500, 5500  # of final speech before the rest. Each pass costs in proportion.
LEVEL_SAMPLES = 3 * SAMPLE_RATE_HZ


def rehear(backend: Backend, hints: Hints, chunks: Iterable[Audio], max_window_ms: int) -> Iterator[Hearing]:
    """No chunk may be longer than `longest_chunk_ms`."""
    state, heard_ms = _State(backend, hints, max_window_ms), 0
    for frames, heard_ms in _speech_frames(chunks):
        yield state.step(frames, heard_ms)
    yield state.step(np.zeros(0, FRAME), heard_ms, is_last=True)


def longest_chunk_ms(max_window_ms: int) -> int:
    return max(max_window_ms - MOST_CONTEXT_MS - WORDLESS_AFTER_MS - 1000, max_window_ms // 4)


class _State:
    def __init__(self, backend: Backend, hints: Hints, max_window_ms: int) -> None:
        self._backend, self._most_frames = backend, max_window_ms // FRAME_MS
        self._language: str | None = None
        self._hints = replace(hints, main_language=lambda: self._language)
        self._held = np.zeros(0, FRAME)
        self._context: deque[Word] = deque(maxlen=64)
        self._open: list[Word] = []
        self._passage: Passage | None = None
        self._settled_ms = 0
        self._unheard_ms: list[Span] = []

    def step(self, frames: Frames, heard_ms: int, *, is_last: bool = False) -> Hearing:
        before = self._open
        if len(frames):
            self._held = np.concatenate([self._from_context_start(), frames])[-self._most_frames :]
            self._passage = hear(self._backend, self._window(heard_ms), self._hints)
            self._language = self._passage.language or self._language
            self._open = following(self._context[-1] if self._context else None, self._passage.words, self._settled_ms)
        count = len(self._open) if is_last else _count_final(self._open, before, heard_ms)
        final, self._open = self._open[:count], self._open[count:]
        if final and self._context and _ends_sentence(self._context[-1]) and final[0].text.islower():
            final[0] = replace(final[0], text=final[0].text.capitalize())  # the full stop can't be taken back
        self._context += final
        wordless_ms = heard_ms if is_last else min([heard_ms - WORDLESS_AFTER_MS, *(w.start_ms for w in self._open)])
        self._settle(max(self._settled_ms, wordless_ms, *(word.end_ms for word in final)))
        notices: tuple[Notice, ...] = ()
        if self._unheard_ms and (final or is_last or self._unheard_ms[-1][1] < heard_ms - 2 * WORDLESS_AFTER_MS):
            notices, self._unheard_ms = (unheard_notice(self._unheard_ms),), []
        return Hearing(heard_ms, tuple(final), tuple(self._open), self._passage, notices)

    def _settle(self, until_ms: int) -> None:
        for start_ms, end_ms in self._passage.unheard_ms if self._passage else ():
            start_ms, end_ms = max(start_ms, self._settled_ms), min(end_ms, until_ms)
            if start_ms < end_ms:
                runs_on = self._unheard_ms and self._unheard_ms[-1][1] >= start_ms
                self._unheard_ms.append((self._unheard_ms.pop()[0] if runs_on else start_ms, end_ms))
        self._settled_ms = until_ms

    def _from_context_start(self) -> Frames:
        """The start stays put for as long as it can, so that passes agree. It moves to a sentence or a pause."""
        times_ms = self._held["number"] * FRAME_MS
        settled = int(np.searchsorted(times_ms, self._settled_ms))
        if settled * FRAME_MS <= MOST_CONTEXT_MS:
            return self._held
        first, last = (settled - length_ms // FRAME_MS for length_ms in (MOST_CONTEXT_MS - 1000, LEAST_CONTEXT_MS))
        words = list(self._context)
        gaps = [
            (after.start_ms - word.end_ms + 1000 * _ends_sentence(word), (word.end_ms + after.start_ms) // 2)
            for word, after in zip(words, words[1:], strict=False)  # noqa: RUF007
            if times_ms[first] <= word.end_ms <= times_ms[last]
        ]
        return self._held[int(np.searchsorted(times_ms, max(gaps)[1])) if gaps else last :]

    def _window(self, heard_ms: int) -> Window:
        frames = self._held.copy()
        frames["samples"] = np.concatenate(list(even_out([frames["samples"].ravel()]))).reshape(-1, FRAME_SAMPLES)
        numbers = frames["number"]
        frames["voice"][
            (numbers < self._settled_ms // FRAME_MS) | (numbers > heard_ms // FRAME_MS - UNFINISHED_FRAMES)
        ] = 0
        return Window(frames, heard_ms)


def _count_final(words: Sequence[Word], before: Sequence[Word], heard_ms: int) -> int:
    """The last word waits longest, as only the next one tells whether a sentence has ended."""
    count = sum(heard_ms - word.end_ms >= FINAL_AFTER_MS for word in words)
    for word in words[count:-1]:
        is_agreed = any(other.text == word.text and is_echo(word, other) and is_echo(other, word) for other in before)
        if heard_ms - word.end_ms < AGREED_AFTER_MS or not is_agreed:
            break
        count += 1
    return count


def _ends_sentence(word: Word) -> bool:
    return closer(peel(word.text)[2]) == "."


def _speech_frames(chunks: Iterable[Audio]) -> Iterator[tuple[Frames, int]]:
    """For each chunk, its frames near a voice and the time reached. Unlike a file's, these can't look ahead."""
    unrated = np.zeros(0, np.float32)

    def levelled() -> Iterator[Audio]:
        nonlocal unrated
        past = np.zeros(0, np.float32)
        for chunk in chunks:
            unrated, past = np.concatenate([unrated, chunk]), np.concatenate([past[-LEVEL_SAMPLES:], chunk])
            yield np.concatenate(list(even_out([past])))[-len(chunk) :]

    lead: deque[np.void] = deque(maxlen=LEAD_FRAMES + 2)
    count, last_clear, last_voiced = 0, -NEAR_FRAMES, -NEAR_FRAMES
    for _, voice in detect_voice(levelled()):
        frames, size = np.zeros(len(voice), FRAME), len(voice) * FRAME_SAMPLES
        samples, unrated = np.pad(unrated[:size], (0, max(size - len(unrated), 0))), unrated[size:]
        frames["number"], frames["voice"] = np.arange(count, count + len(voice)), voice
        frames["samples"] = samples.reshape(-1, FRAME_SAMPLES)
        kept: list[np.void] = []
        for frame, chance in zip(frames, voice.tolist(), strict=True):
            last_clear = count if chance > VOICED else last_clear
            last_voiced = count if chance > FAINTLY_VOICED and count - last_clear < NEAR_FRAMES else last_voiced
            lead.append(frame)
            if count - last_voiced <= HANG_FRAMES:
                kept += lead
                lead.clear()
            count += 1
        yield np.array(kept, FRAME), count * FRAME_MS
