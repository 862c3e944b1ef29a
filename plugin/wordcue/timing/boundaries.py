"""Exact word times from rough ones, by a small network: the boundary head. See docs/how-it-works.md."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from wordcue.core.errors import WordcueError
from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Audio, Floats
from wordcue.inference.runtime import Session
from wordcue.timing.boundary_decoding import place
from wordcue.timing.boundary_inputs import junctions, log_mel
from wordcue.timing.order import in_order

HEADS_FOLDER = Path(__file__).with_name("heads")
AUDIO_HEAD = "audio"
HEAD_VERSION = 1


class Refiner:
    """One head: NAME.onnx, with NAME.json beside it. Any number of threads may use it at once."""

    def __init__(self, path: Path) -> None:
        record = json.loads(path.with_suffix(".json").read_bytes())
        if record["version"] > HEAD_VERSION:
            raise WordcueError(f"{path}: this boundary head was made by a newer wordcue. Update wordcue.")
        self.layers: tuple[int, ...] = tuple(record["layers"])  # those of the encoder that `refine` needs
        self._session = Session(path)

    def refine(self, audio: Audio, words: Sequence[Word], layers: Mapping[int, Floats] = {}) -> tuple[Word, ...]:
        """The same words, in order, never overlapping or empty, and inside the audio.

        Their rough times may be anything, but a boundary is looked for only within a second of its rough time.
        """
        if not words:
            return ()
        limit_ms = len(audio) // SAMPLES_PER_MS
        rough = in_order(words, limit_ms)
        asked = junctions(rough)
        inputs = {"layers": np.hstack([layers[number] for number in self.layers])[None]} if self.layers else {}
        (scores,) = self._session(
            mel=log_mel(audio)[None],
            letters=asked.letters[None],
            facts=asked.facts[None],
            rough_frames=asked.rough_frames[None],
            **inputs,
        )
        # Nothing ends before the first word or starts after the last.
        return tuple(in_order(place(rough, scores[0, 1:-1], asked.rough_frames.ravel()[1:-1]), limit_ms))


@cache
def load_refiner(fingerprint: str | None = None) -> Refiner:
    """The head trained on the encoder with this fingerprint, or else the one that reads the audio alone."""
    heads = {json.loads(path.read_bytes())["fingerprint"]: path.stem for path in HEADS_FOLDER.glob("*.json")}
    return Refiner(HEADS_FOLDER / f"{heads.get(fingerprint, AUDIO_HEAD)}.onnx")
