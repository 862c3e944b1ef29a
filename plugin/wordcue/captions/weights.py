"""The learned costs of breaks and of cue lengths. training/breaks makes the files."""

import functools
import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordcue.captions.features import feature_keys
from wordcue.captions.tagging import TaggedWord

FOLDER = Path(__file__).parent / "learned"

Costs = NDArray[np.float32]

# The cost of a cue's length is piecewise linear through these points, which are shares of the line limit.
LENGTH_KNOTS = (0, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9, 1, 1.1, 1.25, 1.43)


@dataclass(frozen=True)
class Weights:
    base: float
    length: list[float]
    features: dict[str, dict[tuple[str, ...], float]]

    def break_costs(self, tagged: Sequence[TaggedWord]) -> Costs:
        """The cost of ending a cue after each word."""
        total = np.full(len(tagged), self.base, np.float32)
        for costs, keys in zip(self.features.values(), feature_keys(tagged, list(self.features)), strict=True):
            total += np.fromiter(map(costs.get, keys, repeat(0.0)), np.float32, len(tagged))
        return total

    def length_costs(self, shares: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.interp(shares, LENGTH_KNOTS, self.length)


@functools.cache
def load_weights(name: str) -> Weights:
    stored = json.loads((FOLDER / f"{name}.json").read_bytes())
    features = {
        template: {tuple(key.split("|")): cost for key, cost in costs.items()}
        for template, costs in stored["features"].items()
    }
    return Weights(stored["base"], stored["length"], features)
