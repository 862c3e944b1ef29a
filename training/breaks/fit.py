"""Fit the segmenter's break costs and cue-length curve to published captions, as a semi-Markov CRF.

    python -m training.breaks.fit CAPTIONS_FOLDER

A quarter of the lectures is left out, for `python -m training.breaks.measure`. It takes about ten seconds.
"""

import json
import string
from collections import Counter
from pathlib import Path

import click
import numpy as np
from scipy import optimize, sparse

from training.breaks import corpus
from training.breaks.lattice import Floats, Lattice
from wordcue.captions import features, weights
from wordcue.captions.tagging import TaggedWord, tag_words

MIN_FILES = 3  # a feature seen in fewer files is about a topic, not about the language
DECAY = 3.0
CURVE_DECAY = 0.02
STEPS = 120
SMALLEST = 0.04

Key = tuple[str, tuple[str, ...]]


def views(file: corpus.Published) -> dict[str, list[TaggedWord]]:
    """The text as each set of weights sees it."""
    tagged = tag_words(file.texts, "en")
    bare = [text.lower().strip(string.punctuation) or text for text in file.texts]
    return {
        "english": tagged,
        "english-unpunctuated": tag_words(bare, "en"),
        "general": features.without_open_classes(tagged),
    }


def design(files: list[list[TaggedWord]], templates: tuple[str, ...]) -> tuple[list[Key], sparse.csr_array]:
    """The features, and which of them hold at each break."""
    found = [
        [
            [(template, key) for key in keys]
            for template, keys in zip(templates, features.feature_keys(tagged, templates), strict=True)
        ]
        for tagged in files
    ]
    spread = Counter(key for file in found for key in {key for column in file for key in column})
    kept = sorted(key for key, count in spread.items() if count >= MIN_FILES)
    index = {key: column for column, key in enumerate(kept)}
    breaks = [keys for file in found for keys in zip(*file, strict=True)]
    cells = np.array([(row, index[key]) for row, keys in enumerate(breaks) for key in keys if key in index])
    return kept, sparse.csr_array((np.ones(len(cells)), cells.T), shape=(len(breaks), len(kept)))


def fit(lattice: Lattice, holds: sparse.csr_array) -> tuple[Floats, Floats]:
    """Each feature's cost, and the length curve's height at each knot."""
    count = holds.shape[1]
    decay = np.repeat([DECAY, CURVE_DECAY], [count, len(weights.LENGTH_KNOTS)])
    # Common and rare features converge together when each is scaled by its rough curvature.
    scale = 1 / np.sqrt(decay + np.concatenate([holds.sum(0) / 30, lattice.knot_shares.sum(0) / 200]))

    def loss(scaled: Floats) -> tuple[float, Floats]:
        values = scaled * scale
        costs = (holds @ values[:count])[lattice.last_word] + lattice.knot_shares @ values[count:]
        log_total, probabilities = lattice.probabilities(costs)
        excess = lattice.chosen - probabilities
        by_break = np.bincount(lattice.last_word, excess, lattice.words)
        slope = np.concatenate([holds.T @ by_break, excess @ lattice.knot_shares])
        return costs[lattice.chosen].sum() + log_total + decay @ values**2 / 2, (slope + decay * values) * scale

    best = optimize.minimize(loss, np.zeros(len(decay)), jac=True, method="L-BFGS-B", options={"maxiter": STEPS})
    costs, curve = np.split(best.x * scale, [count])
    return costs, curve


def save(path: Path, keys: list[Key], costs: Floats, curve: Floats) -> None:
    tables: dict[str, dict[str, float]] = {}
    for (template, key), cost in zip(keys, costs.round(2).tolist(), strict=True):
        if abs(cost) >= SMALLEST:
            tables.setdefault(template, {})["|".join(key)] = cost
    stored = {"base": curve.min().round(2), "length": (curve - curve.min()).round(2).tolist(), "features": tables}
    path.write_text(json.dumps(stored, separators=(",", ":")) + "\n", "utf-8")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--fold", default=0, help="Which quarter to leave out.")
@click.option("--output", type=click.Path(path_type=Path), default=weights.FOLDER)
def main(folder: Path, fold: int, output: Path) -> None:
    files = [corpus.read(path) for path in corpus.split(folder, fold)[0]]
    lattice = Lattice(files)
    seen = [views(file) for file in files]
    output.mkdir(parents=True, exist_ok=True)
    for name in seen[0]:
        templates = features.ANY_LANGUAGE if name == "general" else features.ENGLISH
        keys, holds = design([view[name] for view in seen], templates)
        save(output / f"{name}.json", keys, *fit(lattice, holds))


if __name__ == "__main__":
    main()
