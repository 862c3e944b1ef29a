"""The data's stages, each kept in a work folder so that a stopped run goes on where it was."""

import logging
import pickle
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from training.boundary import corpus
from training.boundary.augmenting import Backgrounds, augment
from training.boundary.batches import example
from training.boundary.clips import Clip, Example
from training.boundary.encoder import LowerLayers
from training.boundary.rough_times import with_borrowed_errors

Result = TypeVar("Result")

log = logging.getLogger(__name__)


class Stages:
    def __init__(self, speech: Path, work: Path, model: str) -> None:
        self._speech, self._work, self._model = speech, work, model
        work.mkdir(parents=True, exist_ok=True)

    @cached_property
    def english(self) -> list[Clip]:
        def recognised() -> list[Clip]:
            return self._kept("recognised", lambda: corpus.recognised(self._speech))

        return self._kept("taught", lambda: corpus.taught(recognised()))

    @cached_property
    def held_out(self) -> set[str]:
        """Every tenth clip. Each is by a different speaker."""
        return {clip.name for clip in self.english[::10]}

    @cached_property
    def encoder(self) -> LowerLayers:
        return LowerLayers(self._model)

    def examples(self, copy: int) -> list[Example]:
        """Copy 0 is the speech as it is. Each other is altered, and has synthetic speech of its own."""
        return self._kept(f"examples-{copy}", lambda: [example(clip) for clip in self._clips(copy)])

    def encoded_examples(self, copy: int) -> list[Example]:
        name = f"encoded-{copy}-{self.encoder.shape.fingerprint}"
        return self._kept(
            name, lambda: [replace(example(clip), layers=self.encoder(clip.audio)) for clip in self._clips(copy)]
        )

    @cached_property
    def _backgrounds(self) -> Backgrounds:
        return corpus.backgrounds(self._speech)

    def _clips(self, copy: int) -> Iterator[Clip]:
        random = np.random.default_rng(copy)
        synthetic = with_borrowed_errors(corpus.synthetic(random), self.english, random)
        for clip in (*self.english, *synthetic):
            yield augment(clip, self._backgrounds, random) if copy else clip

    def _kept(self, name: str, make: Callable[[], Result]) -> Result:
        path = self._work / f"{name}.pickle"
        if not path.exists():
            log.info("making %s", path)
            path.with_suffix(".part").write_bytes(pickle.dumps(make()))
            path.with_suffix(".part").replace(path)
        result: Result = pickle.loads(path.read_bytes())
        return result
