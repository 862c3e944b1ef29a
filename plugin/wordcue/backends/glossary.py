"""The user's names and terms, and the bias that makes a decoder prefer them.

A bonus at each greedy step can't take back a wrong first token, so it must be either weak or harmful. Instead the
greedy text comes first. Wherever it resembles a term, the decoder scores the term against the same audio, and the term
wins if its bonus covers what it loses.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from heapq import nlargest
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from wordcue.core.errors import WordcueError
from wordcue.core.files import read_plain_text

if TYPE_CHECKING:
    from tokenizers import Tokenizer

LIMIT_MB = 1
MAX_TERMS = 10_000
MAX_TERM_LENGTH = 100
CONTEXT_TOKENS = 2  # after the term, so that it has to account for the same audio
MAX_TRIALS = 24  # a window

_HEADING = re.compile(r"#+(\s|$)|sep=.?$")  # Excel reads its separator from a first line like that
_BULLET = re.compile(r"^(?:[-*•–]|\d+[.)])\s+")
# The halves of "Washington, D.C." do their job as well apart as together.
_SEPARATOR = re.compile(r"[\t;、，]|,(?!\d{3})")

# The decoder's log-probability of some tokens in place of the greedy ones from a start to a stop.
Scorer = Callable[[int, int, Sequence[int]], float]


class Swap(NamedTuple):
    """A term in place of some greedy tokens."""

    start: int
    stop: int
    tokens: Sequence[int]
    text: str  # with the space before it, if there was one


def read_glossary(path: Path) -> tuple[str, ...]:
    """One term a line, or several with commas between. Headings and list marks don't count."""
    terms: dict[str, None] = {}
    for number, line in enumerate(map(str.strip, read_plain_text(path, LIMIT_MB).splitlines()), 1):
        for part in [] if _HEADING.match(line) else _SEPARATOR.split(_BULLET.sub("", line)):
            term = " ".join(part.split()).strip('"“” ')
            if len(term) > MAX_TERM_LENGTH:
                raise WordcueError(
                    f"{path}: line {number} is over {MAX_TERM_LENGTH} characters. "
                    "Put one term on each line, or use --script for running text."
                )
            if any(map(str.isalnum, term)):
                terms[term] = None
    if len(terms) > MAX_TERMS:
        raise WordcueError(f"{path}: has {len(terms):,} terms, and the limit is {MAX_TERMS:,}. Shorten it.")
    return tuple(terms)


def favour_terms(
    terms: Sequence[str], tokenizer: "Tokenizer", tokens: Sequence[int], log_probs: Sequence[float], score: Scorer
) -> list[Swap]:
    """Where terms should replace greedy tokens, in order. `score` is called with starts that never rise."""
    from wordcue.backends.lookalikes import Trial, find_trials  # reading a glossary needs none of its libraries

    found = find_trials(tuple(terms), _token_texts(tokenizer, tokens), log_probs)
    trials = sorted(nlargest(MAX_TRIALS, found, key=lambda trial: trial.promise), reverse=True)

    @cache
    def in_context(start: int, stop: int, middle: tuple[int, ...]) -> float:
        context = tokens[stop : stop + CONTEXT_TOKENS]
        return score(start, stop + len(context), [*middle, *context])

    def gain(trial: Trial) -> float:
        start, stop = trial.start, trial.stop
        term = max(in_context(start, stop, _encode(tokenizer, spelling)) for spelling in sorted(trial.spellings()))
        greedy = in_context(start, stop, tuple(tokens[start:stop])) if term > -inf else inf
        return trial.bonus + term - greedy if greedy > -inf else -inf

    swaps: list[Swap] = []
    for margin, trial in sorted(((gain(trial), trial) for trial in trials), reverse=True):
        if margin > 0 and all(trial.stop <= swap.start or swap.stop <= trial.start for swap in swaps):
            swaps.append(Swap(trial.start, trial.stop, _encode(tokenizer, trial.text), trial.text))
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
