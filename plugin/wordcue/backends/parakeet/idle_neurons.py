"""The feed-forward neurons of the default model that never fire, and so needn't be computed."""

from pathlib import Path

import numpy as np

from wordcue.inference.audio import Floats

FILE = Path(__file__).with_suffix(".npz")  # made by training/pruning


def resting_values(fingerprint: str) -> dict[str, Floats]:
    """For each block, the constant that stands for each idle neuron, and NaN for the rest. Empty for other models."""
    with np.load(FILE) as stored:
        if str(stored["fingerprint"]) != fingerprint:
            return {}
        return dict(zip(stored["blocks"].tolist(), stored["resting"].astype(np.float32), strict=True))
