"""The character head's output as a score for each letter of a known text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordcue.backends.protocol import FrameEvidence
from wordcue.backends.whisper.config import FRAME_MS
from wordcue.backends.whisper.head import Alphabet
from wordcue.backends.whisper.timing import HeadScores
from wordcue.inference.audio import Floats
from wordcue.timing.lattice import Integers

SOURCE = "whisper"


def evidence_of(scores: HeadScores) -> FrameEvidence:
    """The letters' columns, then one for waiting."""
    return FrameEvidence(SOURCE, FRAME_MS, np.column_stack([scores.frames.letters, scores.frames.gap]))


@dataclass(frozen=True, slots=True)
class LetterScorer:
    alphabet: Alphabet
    source: str = SOURCE
    hears_singing: bool = False  # the head learnt from speech alone, and the decoder follows songs far better

    def spell(self, text: str) -> Sequence[int]:
        return self.alphabet.spell(text)

    def score(self, frames: Floats, tokens: Integers) -> tuple[Floats, Floats]:
        return np.exp(frames[:, tokens]), np.exp(frames[:, -1])
