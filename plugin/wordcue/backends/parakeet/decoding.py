"""Greedy token-and-duration decoding, and the words that its tokens spell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from wordcue.backends.parakeet.config import FRAME_MS, ModelConfig
from wordcue.backends.parakeet.missing_letters import UNKNOWN, UNKNOWN_PIECE, restore_letters
from wordcue.core.model import Word
from wordcue.inference.audio import Floats

MAX_TOKENS_PER_FRAME = 10
SPACE = "▁"
OPENING_MARKS = "¿¡$€£"

Tokens = NDArray[np.intp]
NO_TOKENS: Tokens = np.zeros(0, np.intp)


class Decoder(Protocol):
    @property
    def config(self) -> ModelConfig: ...

    def predict(self, token: int, state: Floats | None) -> tuple[Floats, Floats]: ...

    def join(self, frame: Floats, prediction: Floats) -> Floats: ...


@dataclass(frozen=True, slots=True)
class Emission:
    """A token, and the frames that it was written for."""

    piece: str
    frame: int
    frame_count: int
    probability: float


class GreedyPath:
    """One window's way through its frames. Whoever runs the networks tells it their best choice at each `frame`."""

    def __init__(self, config: ModelConfig, frame_count: int) -> None:
        self.emissions: list[Emission] = []
        self.frame = self._stalled = 0
        self._config, self._frame_count = config, frame_count

    @property
    def is_over(self) -> bool:
        return self.frame >= self._frame_count

    def take(self, token: int, duration_index: int, probability: float) -> bool:
        """Whether a token was written, which the prediction network must then be fed."""
        step, is_written = self._config.durations[duration_index], token != self._config.blank
        if is_written:
            self.emissions.append(Emission(self._config.pieces[token], self.frame, step, probability))
        self._stalled = 0 if step else self._stalled + 1
        if self._stalled and (not is_written or self._stalled == MAX_TOKENS_PER_FRAME):
            step, self._stalled = 1, 0
        self.frame += step
        return is_written


def decode(decoder: Decoder, frames: Floats, barred: Tokens = NO_TOKENS) -> list[Emission]:
    blank, path = decoder.config.blank, GreedyPath(decoder.config, len(frames))
    prediction, state = decoder.predict(blank, None)
    while not path.is_over:
        logits = decoder.join(frames[path.frame], prediction)
        logits[barred] = -np.inf
        scores = logits[: blank + 1]
        token = int(scores.argmax())
        if path.take(token, int(logits[blank + 1 :].argmax()), float(1 / np.exp(scores - scores[token]).sum())):
            prediction, state = decoder.predict(token, state)
    return path.emissions


def spell(tokens: Sequence[Emission]) -> list[Word]:
    """Words with the recogniser's own times, which may overlap. Punctuation takes no time.

    A word with a character that couldn't be written has no confidence at all.
    """
    groups: list[list[Emission]] = []
    for token in tokens:
        if token.piece == UNKNOWN_PIECE:
            token = replace(token, piece=UNKNOWN)
        elif token.piece.startswith("<"):  # control tokens
            continue
        if not groups or token.piece.startswith(SPACE):
            groups.append([])
        groups[-1].append(token)
    words: list[Word] = []
    opening = ""
    for group in groups:
        restored = restore_letters("".join(token.piece for token in group).removeprefix(SPACE))
        text, is_whole = restored.replace(UNKNOWN, ""), UNKNOWN not in restored
        if any(map(str.isalnum, text)):
            spoken = [each for each in group if any(map(str.isalnum, each.piece)) or each.piece == UNKNOWN]
            start_ms, end_ms = (
                spoken[0].frame * FRAME_MS,
                (spoken[-1].frame + max(spoken[-1].frame_count, 1)) * FRAME_MS,
            )
            words.append(Word(opening + text, start_ms, end_ms, min(token.probability for token in spoken) * is_whole))
            opening = ""
        elif words and text and text[-1] not in OPENING_MARKS:
            words[-1] = replace(words[-1], text=words[-1].text + text)
        else:
            opening += text.strip(".,?!:")
    return words
