"""Greedy token-and-duration decoding, and the words that its tokens spell."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from wordcue.backends.parakeet.shape import FRAME_MS, Shape
from wordcue.core.model import Word
from wordcue.inference.audio import Floats

MAX_TOKENS_PER_FRAME = 10
SPACE = "▁"
OPENING_MARKS = "¿¡$€£"


class Decoder(Protocol):
    @property
    def shape(self) -> Shape: ...

    def predict(self, token: int, state: Floats | None) -> tuple[Floats, Floats]: ...

    def join(self, frame: Floats, prediction: Floats) -> Floats: ...


@dataclass(frozen=True, slots=True)
class Token:
    piece: str
    frame: int
    frame_count: int
    probability: float


def decode(decoder: Decoder, frames: Floats) -> list[Token]:
    shape = decoder.shape
    prediction, state = decoder.predict(shape.blank, None)
    tokens: list[Token] = []
    frame = stalled = 0
    while frame < len(frames):
        logits = decoder.join(frames[frame], prediction)
        scores = logits[: shape.blank + 1]
        token, step = int(scores.argmax()), shape.durations[int(logits[shape.blank + 1 :].argmax())]
        if token != shape.blank:
            tokens.append(Token(shape.pieces[token], frame, step, float(1 / np.exp(scores - scores[token]).sum())))
            prediction, state = decoder.predict(token, state)
        stalled = 0 if step else stalled + 1
        if stalled and (token == shape.blank or stalled == MAX_TOKENS_PER_FRAME):
            step, stalled = 1, 0
        frame += step
    return tokens


def spell(tokens: Sequence[Token]) -> list[Word]:
    """Words with the recogniser's own times, which may overlap. Punctuation takes no time."""
    groups: list[list[Token]] = []
    for token in tokens:
        if token.piece.startswith("<"):  # <unk> and the like
            continue
        if not groups or token.piece.startswith(SPACE):
            groups.append([])
        groups[-1].append(token)
    words: list[Word] = []
    opening = ""
    for group in groups:
        text = "".join(token.piece for token in group).removeprefix(SPACE)
        if spoken := [token for token in group if any(map(str.isalnum, token.piece))]:
            start_ms, end_ms = (
                spoken[0].frame * FRAME_MS,
                (spoken[-1].frame + max(spoken[-1].frame_count, 1)) * FRAME_MS,
            )
            words.append(Word(opening + text, start_ms, end_ms, min(token.probability for token in spoken)))
            opening = ""
        elif words and text and text[-1] not in OPENING_MARKS:
            last = words.pop()
            words.append(Word(last.text + text, last.start_ms, last.end_ms, last.confidence))
        else:
            opening += text.strip(".,?!:")
    return words
