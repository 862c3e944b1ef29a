"""The user's names and terms, and the bias that makes a decoder prefer them.

A bonus at each greedy step can't take back a wrong first token, so it must be either weak or harmful. Instead the
greedy text comes first. Wherever it resembles a term, the decoder scores the term against the same audio, and the term
wins if its bonus covers what it loses.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wordcue.files import read_text

if TYPE_CHECKING:
    from tokenizers import Tokenizer

LIMIT_MB = 1
Scorer = Callable[[int, int, Sequence[int]], float]


@dataclass(frozen=True, slots=True)
class Swap:
    start: int
    stop: int
    tokens: tuple[int, ...]
    text: str


def read_glossary(path: Path) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(" ".join(line.split()) for line in read_text(path, LIMIT_MB).splitlines() if line.strip())
    )


def favour_terms(
    terms: Sequence[str], tokenizer: "Tokenizer", tokens: Sequence[int], log_probs: Sequence[float], score: Scorer
) -> list[Swap]:
    return []


def swapped(tokens: Sequence[int], log_probs: Sequence[float], swaps: Sequence[Swap]) -> tuple[list[int], list[float]]:
    return list(tokens), list(log_probs)
