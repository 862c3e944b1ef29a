"""Finding speech that a backend skipped, and having it heard again with different edges."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wordcue.backends.protocol import Backend, FrameEvidence, Hints
from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS
from wordcue.inference.detector import rate_frames
from wordcue.inference.vad import FRAME_MS, VOICED
from wordcue.speech.murmur import without_murmur
from wordcue.speech.speakers.head import Embeddings, ReadLayers, embed
from wordcue.speech.windows import Window, quietest_frame
from wordcue.timing.order import in_order

WORD_SLACK_MS = 160  # the detector holds on a little after a word
SKIPPED_MS = 640  # of voice without a word
REPORTED_MS = 1000
LONGEST_PAUSE_MS = 2000
SHORTEST_PART_MS = 1200
TRUSTED = 0.6  # mean confidence; a backend that is pressed will find words in a laugh
SURELY_VOICED, LEAST_SURE_MS = 0.9, 192  # a sudden sound can reach the first, but only for a moment


class Framing(NamedTuple):
    """One try at a stretch that got no words."""

    before_ms: int  # of audio added
    after_ms: int
    trim_ms: int = 0  # taken off both ends instead, where the stretch is the whole window
    parts: int = 1  # speech that begins and ends inside words may get no text until it is cut up


FRAMINGS = (
    Framing(60, 60, trim_ms=70),
    Framing(1500, 700, trim_ms=150),
    Framing(60, 60, parts=2),
    Framing(60, 60, parts=3),
)


@dataclass(frozen=True, slots=True)
class Passage:
    """All that came of one window, on the media's clock."""

    words: tuple[Word, ...]
    unheard_ms: tuple[tuple[int, int], ...]
    language: str | None
    backends: tuple[str, ...]
    notices: tuple[str, ...]
    embeddings: Embeddings | None = None  # of the words' voices
    evidence: FrameEvidence | None = None  # of the whole window, where there is a text to align


def hear(backend: Backend, window: Window, hints: Hints, stand_in: ReadLayers | None = None) -> Passage:
    audio = window.audio
    length_ms = len(audio) // SAMPLES_PER_MS
    heard = backend.recognise(audio, hints)
    words, layers = list(heard.words), heard.layers
    evidence = replace(heard.evidence, layers=()).compact() if heard.evidence and hints.respell else None
    if _is_guess(window, words):
        is_voice = (window.voice > SURELY_VOICED).sum() * FRAME_MS >= LEAST_SURE_MS
        unheard_ms = _in_media(window, [(0, length_ms)]) if is_voice else ()
        return Passage((), unheard_ms, None, (), heard.notices, evidence=evidence)
    hints = replace(hints, language=hints.language or heard.language)  # a scrap of speech can't tell its own
    # A translation has no word for each sound.
    for before_ms, after_ms, trim_ms, parts in () if hints.translate else FRAMINGS:
        spans_ms = skipped(window, words, SKIPPED_MS if parts == 1 else parts * SHORTEST_PART_MS)
        for start_ms, end_ms in (part for span in spans_ms for part in _cut_up(window, *span, parts)):
            from_ms, to_ms = max(start_ms - before_ms, 0), min(end_ms + after_ms, length_ms)
            if to_ms - from_ms > length_ms - FRAME_MS:  # the same audio would fail in the same way
                from_ms, to_ms = trim_ms, length_ms - trim_ms
            again = backend.recognise(audio[from_ms * SAMPLES_PER_MS : to_ms * SAMPLES_PER_MS], hints)
            moved = [replace(w, start_ms=w.start_ms + from_ms, end_ms=w.end_ms + from_ms) for w in again.words]
            found = [word for word in moved if start_ms <= word.middle_ms < end_ms]
            if found and np.mean([word.confidence for word in found]) >= TRUSTED:
                heard = heard if words else again
                words = _splice(words, found)
    words = in_order(words, length_ms)
    wordless = _unspliced(window, skipped(window, words, REPORTED_MS))
    unheard = [span for span in wordless if _may_be_speech(window, *span)]
    if hints.respell is None:  # a script weeds out stray words itself
        words, murmured = without_murmur(window, words)
        unheard = sorted(unheard + murmured)
    unheard_ms = _in_media(window, unheard)
    embeddings = embed(words, audio, layers, stand_in)
    return Passage(
        tuple(window.place(words)), unheard_ms, heard.language, heard.backends, heard.notices, embeddings, evidence
    )


def _in_media(window: Window, spans_ms: Sequence[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    return tuple(window.span_in_media(*part) for part in _unspliced(window, spans_ms))


def _unspliced(window: Window, spans_ms: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """A span is broken wherever more than a pause was taken out of the window: that may be a minute of music."""
    splices_ms = (
        (np.flatnonzero(np.diff(window.frames["number"]) * FRAME_MS > LONGEST_PAUSE_MS) + 1) * FRAME_MS
    ).tolist()
    edges_ms = ([start, *(each for each in splices_ms if start < each < end), end] for start, end in spans_ms)
    return [part for edges in edges_ms for part in pairwise(edges)]


def _may_be_speech(window: Window, start_ms: int, end_ms: int) -> bool:
    """A horn passes for a voice a note at a time, while speech over music is voiced for most of its length."""
    frames = slice(start_ms // FRAME_MS, -(-end_ms // FRAME_MS))
    is_voiced = window.voice[frames] > VOICED
    if is_voiced.sum() * FRAME_MS < SKIPPED_MS:  # a sliver that a splice has cut off
        return False
    if is_voiced.mean() >= 1 / 2:
        return True
    music = np.concatenate([rated.music for rated in rate_frames([window.audio[: end_ms * SAMPLES_PER_MS]])])
    return bool((music[frames] > VOICED).mean() <= 1 / 2)


def _cut_up(window: Window, start_ms: int, end_ms: int, parts: int) -> list[tuple[int, int]]:
    """Parts of about equal length, each ending where it is quietest."""
    first, length = start_ms // FRAME_MS, (end_ms - start_ms) // FRAME_MS
    reach = length // parts // 3
    middles = (first + length * number // parts for number in range(1, parts))
    cuts = (middle - reach + quietest_frame(window.frames[middle - reach : middle + reach]) for middle in middles)
    return list(pairwise([start_ms, *(cut * FRAME_MS for cut in cuts), end_ms]))


def _is_guess(window: Window, words: Sequence[Word]) -> bool:
    """Given a mere scrap of sound, such as the first note of a tune, a backend writes "Yeah." for want of better."""
    is_scrap = (window.voice > VOICED).sum() * FRAME_MS < REPORTED_MS
    return bool(is_scrap and words and all(word.confidence < TRUSTED for word in words))


def skipped(window: Window, words: Sequence[Word], least_ms: int) -> list[tuple[int, int]]:
    """The stretches between words that hold at least `least_ms` of voice."""
    ends_ms = [0, *(word.end_ms for word in words)]
    starts_ms = [*(word.start_ms for word in words), len(window.frames) * FRAME_MS]
    is_voiced = window.voice > VOICED
    return [
        (from_ms, to_ms)
        for from_ms, to_ms in zip(ends_ms, starts_ms, strict=True)
        if is_voiced[(from_ms + WORD_SLACK_MS) // FRAME_MS : to_ms // FRAME_MS].sum() * FRAME_MS >= least_ms
    ]


def _splice(words: list[Word], found: list[Word]) -> list[Word]:
    """`found` in its place among `words`, less a neighbour that was merely heard twice."""
    place = sum(word.middle_ms < found[0].middle_ms for word in words)
    if place and is_echo(words[place - 1], found[0]):
        found = found[1:]
    if found and place < len(words) and is_echo(found[-1], words[place]):
        found = found[:-1]
    return [*words[:place], *found, *words[place:]]


def is_echo(first: Word, second: Word) -> bool:
    """Whether two decodings caught the same spoken word."""
    first_letters, second_letters = ("".join(filter(str.isalnum, word.text.casefold())) for word in (first, second))
    return first_letters == second_letters and second.start_ms < first.end_ms
