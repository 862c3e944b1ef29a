"""Exact word times from rough ones: by the character head where it can read the words, else by the sound alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wordcue.backends.protocol import Heard
from wordcue.backends.whisper.config import FRAME_MS
from wordcue.backends.whisper.head import BLANK, SPACE, Head
from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Audio, Floats
from wordcue.timing.boundaries import load_refiner
from wordcue.timing.ctc import FrameScores, align, place

# Costs are in log-probability for each frame.
WILDCARD_COST = 1.0  # so that a number doesn't take its neighbours' letters
UNSPELT_COST = 2.0  # of a sound that a word's spelling leaves out, like Arabic's vowels or Hindi's inherent one
UNWRITTEN_COST = 3.0  # of speech that the text leaves out
STRAY_COST_PER_S, MOST_STRAY_COST, LEEWAY_MS = 8.0, 3.0, 80  # of a word that leaves its rough time
EDGE_WEIGHT = 3.0
LEAST_AGREEMENT = 0.35
WORDS_TO_JUDGE = 10
MISFIT_NOTICE = (
    "The head doesn't hear the words that the model wrote, so some were timed without it. "
    "Check that --head was made for this model and language."
)


class HeadScores:
    """What a head makes of one window."""

    def __init__(self, head: Head, features: Floats) -> None:
        self.head = head
        log_probs, edges = head(features)
        blank, space = head.alphabet.ids[BLANK], head.alphabet.ids[SPACE]
        any_letter = np.log(np.exp(np.delete(log_probs, [blank, space], axis=1)).sum(axis=1) + 1e-30)
        self.frames = FrameScores(
            letters=np.column_stack([log_probs, any_letter - WILDCARD_COST]),
            blank=np.maximum(log_probs[:, blank], any_letter - UNSPELT_COST),
            gap=np.maximum.reduce([log_probs[:, blank], log_probs[:, space], any_letter - UNWRITTEN_COST]),
            edges=None if edges is None else EDGE_WEIGHT * edges,
        )
        self._likeliest = log_probs.argmax(axis=1)
        self._is_letter = any_letter > np.log(0.5)

    def spans_ms(self, words: Sequence[Word], *, near_their_times: bool = False) -> NDArray[np.float64]:
        """Each word's start and end, before calibration."""
        scores = replace(self.frames, words=self._stray_costs(words)) if near_their_times else self.frames
        return FRAME_MS * align(scores, [self.head.alphabet.spell(word.text) for word in words])

    def agreement(self, words: Sequence[Word], spans_ms: NDArray[np.float64]) -> float:
        """The share of the words' letters that the head, left to itself, hears inside their spans."""
        found = total = 0
        for word, (first, stop) in zip(words, (spans_ms // FRAME_MS).astype(int), strict=True):
            letters = set(self.head.alphabet.spell(word.text)) - {self.head.alphabet.wildcard}
            found += len(letters.intersection(self._likeliest[first:stop].tolist()))
            total += len(letters)
        return found / max(total, 1)

    def speech_share(self, words: Sequence[Word]) -> float:
        """How much of the words' time the head takes for speech."""
        frames = [self._is_letter[word.start_ms // FRAME_MS : -(-word.end_ms // FRAME_MS)] for word in words]
        return float(np.concatenate(frames).mean())

    def _stray_costs(self, words: Sequence[Word]) -> Floats:
        times_ms = FRAME_MS * np.arange(len(self.frames.letters), dtype=np.float32)[:, None]
        starts_ms, ends_ms = np.array([(word.start_ms, word.end_ms) for word in words], np.float32).T
        outside_ms = np.maximum(starts_ms - times_ms, times_ms - ends_ms) - LEEWAY_MS
        return np.asarray(-(outside_ms * STRAY_COST_PER_S / 1000).clip(0, MOST_STRAY_COST))


def sharpen(rough: Sequence[Word], audio: Audio, scores: HeadScores | None) -> Heard:
    """The words at their exact times."""
    if not rough:
        return Heard(())
    if scores:
        spans_ms = scores.spans_ms(rough, near_their_times=True)
        if scores.agreement(rough, spans_ms) >= LEAST_AGREEMENT:
            aligned = place(rough, spans_ms, scores.head.calibration, len(audio) // SAMPLES_PER_MS)
            # The boundary head sharpens a head that learnt only letters, but blurs one that learnt word times.
            return Heard(load_refiner().refine(audio, aligned) if scores.frames.edges is None else aligned)
    # A head that records its encoder was checked on loading. For the others this is the only sign of a wrong one.
    is_suspect = scores and not scores.head.fingerprint and len(rough) >= WORDS_TO_JUDGE
    return Heard(load_refiner().refine(audio, rough), notices=(MISFIT_NOTICE,) if is_suspect else ())
