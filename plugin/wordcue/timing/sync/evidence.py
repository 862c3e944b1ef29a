"""The two things that are fitted together: the cues as lines, and what is known of the speech."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

import numpy as np
from numpy.typing import NDArray

from wordcue.core.model import Word
from wordcue.core.notices import Span
from wordcue.core.track import Cue
from wordcue.text.words import split_words
from wordcue.timing.spreading import spread
from wordcue.timing.units import Unit, to_units

Times = NDArray[np.float64]  # in milliseconds

SHORTEST_PAUSE_MS, CLEAR_PAUSE_MS = 120, 250
MAX_LAG_MS, FEWEST_FOR_A_LAG = 400, 6
SHORTEST_LINE_MS = 100  # a shorter cue is a frame of an animated sign
LONGEST_LINE_MS = 8000  # a cue that stays for longer is a sign, or was left up
LONGEST_TEXT = 600  # characters of a cue that count

_SOUND = r"\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）|【[^【】]*】|\*[^*]+\*"
_OPENING_SOUND = re.compile(rf"\W*?(?:{_SOUND})")
_NOT_SAID = re.compile(rf"{_SOUND}|^[-–— ]*[^\W\d_][\w.']*(?: [\w.'#]+){{0,2}}:(?!\S)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Line:
    """A cue, as far as its timing goes."""

    start_ms: int
    end_ms: int
    keys: tuple[str, ...]  # its spoken words as they are compared; none for a sound or a sign
    opens_with_speech: bool = True

    @property
    def length_ms(self) -> int:
        return min(max(self.end_ms - self.start_ms, 0), LONGEST_LINE_MS)


def line_of(cue: Cue, language: str | None) -> Line:
    keys = tuple(unit.key for unit in to_units(_said(cue, language), language))
    return Line(cue.start_ms, cue.end_ms, keys, not _OPENING_SOUND.match(cue.text))


def _said(cue: Cue, language: str | None) -> list[Word]:
    is_spoken = cue.kind in ("speech", "lyric") and cue.end_ms - cue.start_ms >= SHORTEST_LINE_MS
    return split_words(_NOT_SAID.sub(" ", cue.text[:LONGEST_TEXT]), language) if is_spoken else []


@dataclass(frozen=True)
class Speech:
    """When somebody speaks, and the words of whatever part was listened to."""

    duration_ms: int
    phrases_ms: tuple[Span, ...]
    words: tuple[Word, ...] = ()
    language: str | None = None
    heard_ms: tuple[Span, ...] = ()  # where `words` has all that was said
    is_whole: bool = False  # nothing is left to listen to
    is_audio: bool = True  # and not other subtitles, which have a lead-in of their own

    @cached_property
    def units(self) -> list[Unit]:
        return to_units(self.words, self.language)

    @cached_property
    def onsets_ms(self) -> Times:
        return np.array([start_ms for start_ms, _ in self.phrases_ms], np.float64)

    @cached_property
    def pauses_ms(self) -> Times:
        """The silence before each phrase."""
        ends_ms = np.maximum.accumulate([-np.inf, *(end_ms for _, end_ms in self.phrases_ms)])
        pauses_ms: Times = np.maximum(self.onsets_ms - ends_ms[:-1], 0)
        return pauses_ms

    @cached_property
    def _clear_onsets_ms(self) -> list[float]:
        return [-inf, *self.onsets_ms[self.pauses_ms >= CLEAR_PAUSE_MS * self.is_audio].tolist(), inf]

    def nearest_onset_ms(self, time_ms: float) -> float:
        """Of a phrase that follows a clear pause. It is infinite if there is none."""
        after = bisect_right(self._clear_onsets_ms, time_ms)
        return min(self._clear_onsets_ms[after - 1 : after + 1], key=lambda onset_ms: abs(onset_ms - time_ms))

    @cached_property
    def _word_starts_ms(self) -> frozenset[int]:
        return frozenset(word.start_ms for word in self.words)

    def has_word_at(self, start_ms: float) -> bool:
        return start_ms in self._word_starts_ms

    def with_words(self, words: Sequence[Word], heard_ms: Iterable[Span], *, is_whole: bool) -> "Speech":
        """Words are more exact than the voice detector. They take its place, and show how late it is elsewhere."""
        spoken = joined((word.start_ms, word.end_ms) for word in words)
        lag_ms = self._lag_ms(Speech(self.duration_ms, tuple(spoken)))
        unworded = [(max(a - lag_ms, 0), max(b, a - lag_ms)) for a, b in self.phrases_ms if not overlaps(spoken, a, b)]
        phrases_ms = tuple(sorted(spoken + unworded))
        return replace(
            self, phrases_ms=phrases_ms, words=tuple(words), heard_ms=tuple(joined(heard_ms)), is_whole=is_whole
        )

    def _lag_ms(self, exact: "Speech") -> int:
        pairs_ms = (
            (self.nearest_onset_ms(onset_ms), onset_ms)
            for onset_ms in exact.onsets_ms[exact.pauses_ms >= CLEAR_PAUSE_MS]
        )
        lags_ms = [rough_ms - onset_ms for rough_ms, onset_ms in pairs_ms if abs(rough_ms - onset_ms) < MAX_LAG_MS]
        return round(np.median(lags_ms)) if len(lags_ms) >= FEWEST_FOR_A_LAG else 0


def speech_of_cues(cues: Iterable[Cue], language: str | None) -> Speech:
    """From subtitles that are on time. Each cue is a phrase, with its words spread evenly over it."""
    phrases_ms: list[Span] = []
    words: list[Word] = []
    for cue in sorted(cues, key=lambda cue: cue.start_ms):
        if said := _said(cue, language):
            length_ms = Line(cue.start_ms, cue.end_ms, ()).length_ms
            words += spread(said, cue.start_ms, cue.start_ms + length_ms)
            words[-1] = replace(words[-1], ends_cue=True)
            phrases_ms.append((cue.start_ms, cue.start_ms + length_ms))
    # The programme goes on after its last cue, for all that we know.
    end_ms = max((end_ms for _, end_ms in phrases_ms), default=0) + LONGEST_LINE_MS
    return Speech(end_ms, tuple(phrases_ms), tuple(words), language, ((0, end_ms),), is_whole=True, is_audio=False)


def overlaps(spans_ms: Sequence[Span], start_ms: float, end_ms: float) -> bool:
    """Whether a stretch touches any of these spans, which are in order and apart."""
    index = bisect_right(spans_ms, start_ms, key=lambda span: span[1])
    return index < len(spans_ms) and spans_ms[index][0] < end_ms


def joined(spans_ms: Iterable[Span]) -> list[Span]:
    """In order, and with no pause too short to hear."""
    phrases_ms: list[Span] = []
    for start_ms, end_ms in sorted(spans_ms):
        if phrases_ms and start_ms - phrases_ms[-1][1] < SHORTEST_PAUSE_MS:
            phrases_ms[-1] = (phrases_ms[-1][0], max(phrases_ms[-1][1], end_ms))
        else:
            phrases_ms.append((start_ms, end_ms))
    return phrases_ms
