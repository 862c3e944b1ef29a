"""Greedy token-and-duration decoding, and the words that its tokens spell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from wordcue.backends.parakeet.config import FRAME_MS, ModelConfig
from wordcue.backends.parakeet.missing_letters import UNKNOWN, UNKNOWN_PIECE, restore_letters
from wordcue.core.model import Word
from wordcue.inference.audio import Floats

MAX_TOKENS_PER_FRAME = 10
SPACE = "▁"
OPENING_MARKS = "¿¡$€£"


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


def decode(decoder: Decoder, frames: Floats) -> list[Emission]:
    config = decoder.config
    prediction, state = decoder.predict(config.blank, None)
    tokens: list[Emission] = []
    frame = stalled = 0
    while frame < len(frames):
        logits = decoder.join(frames[frame], prediction)
        scores = logits[: config.blank + 1]
        token, step = int(scores.argmax()), config.durations[int(logits[config.blank + 1 :].argmax())]
        if token != config.blank:
            tokens.append(Emission(config.pieces[token], frame, step, float(1 / np.exp(scores - scores[token]).sum())))
            prediction, state = decoder.predict(token, state)
        stalled = 0 if step else stalled + 1
        if stalled and (token == config.blank or stalled == MAX_TOKENS_PER_FRAME):
            step, stalled = 1, 0
        frame += step
    return tokens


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
