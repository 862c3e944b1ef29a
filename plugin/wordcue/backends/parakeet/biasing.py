"""Biasing for Parakeet: what other tokens would cost in a stretch of frames."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf, log

import numpy as np
from tokenizers import Tokenizer, decoders, models, normalizers

from wordcue.backends.biasing import Swap, favour_terms
from wordcue.backends.parakeet.decoding import SPACE, Decoder, Emission
from wordcue.inference.audio import Floats

BEAM = 8.0  # in log-probability, below the best way to have written as many tokens
HOPELESS = -45.0  # no bonus makes up for it


def with_terms(terms: Sequence[str], decoder: Decoder, frames: Floats, tokens: Sequence[Emission]) -> list[Emission]:
    """The greedy `tokens`, with glossary terms where the audio bears them out."""
    tokenizer = tokenizer_of(tuple(decoder.config.pieces))
    numbers = [decoder.config.pieces.index(token.piece) for token in tokens]
    lattice = Lattice(decoder, frames, tokens, numbers)
    swaps = favour_terms(terms, tokenizer, numbers, [log(token.probability) for token in tokens], lattice.score)
    result = list(tokens)
    for swap in reversed(swaps):
        result[swap.start : swap.stop] = _as_tokens(swap, tokens[swap.start : swap.stop])
    return result


class Lattice:
    """Finds the likeliest way to emit tokens between two points of the greedy path."""

    def __init__(self, decoder: Decoder, frames: Floats, tokens: Sequence[Emission], numbers: Sequence[int]) -> None:
        self._decoder, self._frames, self._tokens, self._numbers = decoder, frames, tokens, numbers
        self._predictions = [decoder.predict(decoder.config.blank, None)]

    def score(self, start: int, stop: int, trial: Sequence[int]) -> float:
        while len(self._predictions) <= start:
            done = len(self._predictions) - 1
            self._predictions.append(self._decoder.predict(self._numbers[done], self._predictions[done][1]))
        prediction, state = self._predictions[start]
        first = self._tokens[start - 1].frame + self._tokens[start - 1].frame_count if start else 0
        end = min(self._tokens[stop].frame + 1, len(self._frames)) if stop < len(self._tokens) else len(self._frames)
        reached = {first: 0.0}
        for token in trial:
            reached = self._advance(reached, prediction, token, end)
            if max(reached.values(), default=-inf) < HOPELESS:
                return -inf
            prediction, state = self._decoder.predict(token, state)
        self._advance(reached, prediction, self._decoder.config.blank, end - 1)
        return max((score for frame, score in reached.items() if frame >= end - 1), default=-inf)

    def _advance(self, reached: dict[int, float], prediction: Floats, token: int, end: int) -> dict[int, float]:
        """Adds to `reached` the frames that blanks lead to, and returns those that `token` leads to."""
        config = self._decoder.config
        following: dict[int, float] = {}
        best = -inf
        for frame in range(min(reached), end):
            so_far = reached.get(frame, -inf)
            if so_far < max(best - BEAM, HOPELESS):
                continue
            logits = self._decoder.join(self._frames[frame], prediction)
            blank_score, token_score = _log_softmax(logits[: config.blank + 1])[[config.blank, token]].tolist()
            for step, step_score in zip(
                config.durations, _log_softmax(logits[config.blank + 1 :]).tolist(), strict=True
            ):
                _keep_best(reached, frame + max(step, 1), so_far + blank_score + step_score)
                _keep_best(following, frame + step, so_far + token_score + step_score)
            best = max(best, so_far + token_score)
        return following


def _keep_best(scores: dict[int, float], frame: int, score: float) -> None:
    scores[frame] = max(scores.get(frame, -inf), score)


def _log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max()
    result: Floats = shifted - np.log(np.exp(shifted).sum())
    return result


def _as_tokens(swap: Swap, replaced: Sequence[Emission]) -> list[Emission]:
    """A token a word, sharing the old tokens' frames: the term may have letters that no piece has."""
    words = swap.text.split()
    first, length = replaced[0].frame, replaced[-1].frame + max(replaced[-1].frame_count, 1) - replaced[0].frame
    probability = min(token.probability for token in replaced)
    return [
        Emission(
            SPACE + word if index or replaced[0].piece.startswith(SPACE) else word,
            first + length * index // len(words),
            length * (index + 1) // len(words) - length * index // len(words),
            probability,
        )
        for index, word in enumerate(words)
    ]


@lru_cache(maxsize=2)
def tokenizer_of(pieces: tuple[str, ...]) -> Tokenizer:
    """SentencePiece lists BPE pieces in the order of their merges, so the list alone defines the tokenizer."""
    numbers = {piece: number for number, piece in enumerate(pieces)}
    halves = ((piece[:cut], piece[cut:]) for piece in pieces for cut in range(1, len(piece)))
    tokenizer = Tokenizer(models.BPE(numbers, [pair for pair in halves if pair[0] in numbers and pair[1] in numbers]))
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Replace(" ", SPACE)])
    tokenizer.decoder = decoders.Replace(SPACE, " ")
    return tokenizer
