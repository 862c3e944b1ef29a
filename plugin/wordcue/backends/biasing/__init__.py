"""Contextual biasing: making a decoder prefer the terms of a glossary.

A bonus at each greedy step can't take back a wrong first token, so it must be either weak or harmful. Instead the
greedy text comes first. Wherever it resembles a term, the decoder scores the term against the same audio, and the term
wins if its bonus covers what it loses.
"""

from collections.abc import Callable, Sequence
from functools import cache
from heapq import nlargest
from math import inf
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tokenizers import Tokenizer

CONTEXT_TOKENS = 2  # after the term, so that it has to account for the same audio
MAX_CANDIDATES = 24  # a window

# The decoder's log-probability of some tokens in place of the greedy ones from a start to a stop.
Scorer = Callable[[int, int, Sequence[int]], float]


class Swap(NamedTuple):
    """A term in place of some greedy tokens."""

    start: int
    stop: int
    tokens: Sequence[int]
    text: str  # with the space before it, if there was one


def favour_terms(
    terms: Sequence[str], tokenizer: "Tokenizer", tokens: Sequence[int], log_probs: Sequence[float], score: Scorer
) -> list[Swap]:
    """Where terms should replace greedy tokens, in order. `score` is called with starts that never rise."""
    from wordcue.backends.biasing.candidates import (  # a job with no glossary needs none of its libraries
        Candidate,
        find_candidates,
    )

    found = find_candidates(tuple(terms), _token_texts(tokenizer, tokens), log_probs)
    candidates = sorted(nlargest(MAX_CANDIDATES, found, key=lambda candidate: candidate.promise), reverse=True)

    @cache
    def in_context(start: int, stop: int, middle: tuple[int, ...]) -> float:
        context = tokens[stop : stop + CONTEXT_TOKENS]
        return score(start, stop + len(context), [*middle, *context])

    def gain(candidate: Candidate) -> float:
        start, stop = candidate.start, candidate.stop
        term = max(in_context(start, stop, _encode(tokenizer, spelling)) for spelling in sorted(candidate.spellings()))
        greedy = in_context(start, stop, tuple(tokens[start:stop])) if term > -inf else inf
        return candidate.bonus + term - greedy if greedy > -inf else -inf

    swaps: list[Swap] = []
    for margin, candidate in sorted(((gain(candidate), candidate) for candidate in candidates), reverse=True):
        if margin > 0 and all(candidate.stop <= swap.start or swap.stop <= candidate.start for swap in swaps):
            swaps.append(Swap(candidate.start, candidate.stop, _encode(tokenizer, candidate.text), candidate.text))
    return sorted(swaps)


def swapped(tokens: Sequence[int], log_probs: Sequence[float], swaps: Sequence[Swap]) -> tuple[list[int], list[float]]:
    """A term is no surer than the least sure token that it replaces, so that a review still stops there."""
    tokens, log_probs = list(tokens), list(log_probs)
    for start, stop, term_tokens, _ in reversed(swaps):
        tokens[start:stop], log_probs[start:stop] = term_tokens, [min(log_probs[start:stop])] * len(term_tokens)
    return tokens, log_probs


def _token_texts(tokenizer: "Tokenizer", tokens: Sequence[int]) -> list[str]:
    """What each token adds to the text: nothing, if it ends in the middle of a character."""
    from tokenizers.decoders import DecodeStream

    stream = DecodeStream(skip_special_tokens=False)
    return [stream.step(tokenizer, token) or "" for token in tokens]


def _encode(tokenizer: "Tokenizer", text: str) -> tuple[int, ...]:
    return tuple(tokenizer.encode(text, add_special_tokens=False).ids)
