"""A character head: letter scores each 20 ms, from the tensor that the decoder reads."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from anyascii import anyascii
from numpy.lib.stride_tricks import sliding_window_view

from wordcue.backends.whisper.decoding import log_softmax
from wordcue.inference.audio import Floats
from wordcue.timing.ctc import Calibration

BLANK, SPACE = "<blank>", "<space>"
LETTERS_PER_DIGIT = 4


@dataclass(frozen=True)
class Alphabet:
    symbols: Sequence[str]  # by output, BLANK and SPACE among them
    romanised: bool = False  # other scripts are spelt in Latin letters

    @cached_property
    def ids(self) -> dict[str, int]:
        return {symbol: index for index, symbol in enumerate(self.symbols)}

    @property
    def wildcard(self) -> int:
        """Stands for any letter."""
        return len(self.symbols)

    def spell(self, text: str) -> list[int]:
        """Never empty. What the alphabet lacks, such as a number, is spoken all the same, so it becomes wildcards."""
        spelling: list[int] = []
        for character in _plain(text, romanised=self.romanised):
            if character in self.ids:
                spelling.append(self.ids[character])
            elif character.isdigit() or character in "%&+=@" or unicodedata.category(character) == "Sc":
                spelling += [self.wildcard] * LETTERS_PER_DIGIT
            elif character.isalpha():
                spelling.append(self.wildcard)
        return spelling or [self.wildcard]


def letters_in(text: str) -> list[str]:
    """With the vowel signs and other marks that Indic scripts spell sounds with."""
    return [character for character in _plain(text) if unicodedata.category(character)[0] in "LM"]


def _plain(text: str, *, romanised: bool = False) -> str:
    composed = unicodedata.normalize("NFC", text)
    return (anyascii(composed) if romanised else composed).lower()


@dataclass(frozen=True)
class Head:
    """`out` alone is the published linear head. Ours put `project` and residual `mix` convolutions before it."""

    weights: Mapping[str, Floats]
    alphabet: Alphabet
    calibration: Calibration
    model: str | None = None  # whose encoder it was trained on
    fingerprint: str | None = None  # of that encoder

    @property
    def width(self) -> int:
        return int(self.weights.get("project.weight", self.weights["out.weight"]).shape[1])

    def __call__(self, features: Floats) -> tuple[Floats, Floats | None]:
        """Log-probabilities by frame: of each symbol and, if the head learnt from word times, of a start and an end."""
        x = self._dense(features, "project") if "project.weight" in self.weights else features
        for index in range(sum(name.startswith("mix.") for name in self.weights) // 2):
            reach = self.weights[f"mix.{index}.weight"].shape[2] // 2
            around = sliding_window_view(np.pad(np.maximum(x, 0), ((reach, reach), (0, 0))), 2 * reach + 1, axis=0)
            x = x + self._dense(around.reshape(len(x), -1), f"mix.{index}")
        edges = -np.logaddexp(0, -self._dense(x, "edges")) if "edges.weight" in self.weights else None
        return log_softmax(self._dense(x, "out")), edges

    def _dense(self, x: Floats, name: str) -> Floats:
        weight = self.weights[f"{name}.weight"]
        return np.asarray(x @ weight.reshape(len(weight), -1).T + self.weights[f"{name}.bias"])
