"""Forced alignment: the user's words are scored against the encoder's frames, whatever was recognised in them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from wordcue.core.model import Word
from wordcue.core.notices import Span
from wordcue.inference.audio import Floats
from wordcue.timing.lattice import Block, Chain, Integers, Placing, place_tokens
from wordcue.timing.units import as_said, fold

BLOCK_FRAMES = 512
REACH_WORDS = 300  # to either side of the guide: a song's worth
UNHEARD, UNWRITTEN = 1e-7, 0.1  # the least probability of a token, and of none where something else is sung
SKIP_COST = 1.0  # a token: a little worse than saying it unheard, and far better than moving words that are heard
WAIT_PER_S = (3.0, 1.5, 0.7)  # the cost of time inside a word, between a line's words, and between lines
REST = -4.0  # with its end, this is worth a wait of some seconds between lines
HEARD_SCORE = -8.0  # a word's mean, from which the audio bears it out
SURE_WITHIN_MS = 600
HELD_WAIT_PER_S = 0.7  # in and after an "ah"
_VOCABLE = re.compile(r"h?(?:a+h+|aa+|e+h+|o+h+|oo+|u+h+|uu+)")


def is_vocable(text: str) -> bool:
    """Whether it is a bare sung vowel, such as "ah" or "ooh"."""
    return bool(_VOCABLE.fullmatch(fold(text)))


class Scorer(Protocol):
    """Reads one model's frames for one text."""

    @property
    def source(self) -> str:
        """Names the kind of frames that it reads."""

    @property
    def hears_singing(self) -> bool:
        """If not, its scores only fill in what the recogniser missed."""

    def spell(self, text: str) -> Sequence[int]:
        """A word's tokens. Never empty."""

    def score(self, frames: Floats, tokens: Integers) -> tuple[Floats, Floats]:
        """The probability of each of `tokens` in each frame, and that of no token at all."""


class Found(NamedTuple):
    start_ms: int
    end_ms: int  # of its last token; a held note goes on
    is_sure: bool  # it has no other likely place
    is_heard: bool  # and the audio bears it out. Among many frames of noise, some score well for any word.


@dataclass(frozen=True, slots=True)
class Alignable:
    """A recording's frames, which needn't be neighbours in it, and what reads them."""

    scorer: Scorer
    frames: Floats
    times_ms: Integers
    frame_ms: int
    spectra: Callable[[], Floats] | None = None  # a row for each frame, for comparing one passage with another

    def find(
        self,
        words: Sequence[Word],
        language: str | None,
        span_ms: Span,
        guide: Sequence[tuple[int, int]] = (),
        pulls: Floats | None = None,
    ) -> list[Found | None]:
        """Where each word lies within the span: None in a line for which there is no room. `ends_cue` ends a line.

        `guide` holds the rough times and indexes of some of the words, which a long text needs.
        `pulls` is added to the log-probability that each word starts in each frame of the span.
        """
        frames = range(*np.searchsorted(self.times_ms, span_ms))
        spellings = [self.scorer.spell(as_said(word.text, language)) for word in words]
        tokens, firsts = np.concatenate(spellings), np.cumsum([0, *map(len, spellings)])
        lines = firsts[[0, *(index + 1 for index, word in enumerate(words[:-1]) if word.ends_cue), -1]]
        waits = np.full(len(tokens) + 1, WAIT_PER_S[0])
        waits[firsts], waits[lines] = WAIT_PER_S[1:]
        for index in (index for index, word in enumerate(words) if is_vocable(word.text)):
            waits[firsts[index] + 1 : firsts[index + 1] + 1] = HELD_WAIT_PER_S
        waits[[0, -1]] = 0

        @lru_cache(maxsize=8)  # so a song is scored once
        def score(own: range, among: range) -> tuple[Floats, Floats]:
            distinct, columns = np.unique(tokens[among.start : among.stop], return_inverse=True)
            says, silent = self.scorer.score(self.frames[own.start : own.stop].astype(np.float32), distinct)
            logs = np.log(says + UNHEARD)[:, columns]
            if pulls is not None:
                inside = slice(*np.searchsorted(firsts, [among.start, among.stop]))
                rows = slice(own.start - frames.start, own.stop - frames.start)
                logs[:, firsts[inside] - among.start] += pulls[rows, inside]
            return logs, np.log(silent + UNWRITTEN)

        blocks = self._blocks(frames, firsts, [(span_ms[0], 0), *guide, (span_ms[1], len(words))])
        placing = place_tokens(
            Chain(-waits * self.frame_ms / 1000, lines, np.log(UNHEARD) - SKIP_COST, REST), blocks, score
        )
        if placing is None:
            return [None] * len(words)
        return [self._found(placing, slice(*edges)) for edges in pairwise(firsts)]

    def _blocks(self, frames: range, firsts: Integers, guide: Sequence[tuple[int, int]]) -> list[Block]:
        times_ms, indexes = np.array(guide).T
        blocks = []
        for start in frames[::BLOCK_FRAMES]:
            own = range(start, min(start + BLOCK_FRAMES, frames.stop))
            early, late = np.interp(self.times_ms[[own[0], own[-1]]], times_ms, indexes).astype(int)
            low = 0 if start == frames.start else max(early - REACH_WORDS, 0)
            high = -1 if own.stop == frames.stop else min(late + REACH_WORDS, len(firsts) - 1)
            blocks.append(Block(own, range(firsts[low], firsts[high] + 1)))
        return blocks

    def _found(self, placing: Placing, tokens: slice) -> Found | None:
        if placing.skipped[tokens.start] > 0.5:
            return None
        (earliest_ms, start_ms, latest_ms), (_, last_ms, _) = self.times_ms[placing.frames[tokens][[0, -1]]].tolist()
        is_sure = latest_ms - earliest_ms <= SURE_WITHIN_MS
        is_heard = is_sure and bool(placing.scores[tokens].mean() >= HEARD_SCORE)
        end_ms = last_ms + 2 * self.frame_ms
        return Found(start_ms, end_ms, is_sure, is_heard)
