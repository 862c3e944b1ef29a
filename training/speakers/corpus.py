"""Scenes with their encoder layers, kept on disk in parts."""

import pickle
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from training.boundary.augmenting import Backgrounds, Random, compose
from training.boundary.encoder import LowerLayers
from training.speakers.scenes import SPEEDS, Actor, Scene, intonations, stage, usual_pitch_hz
from training.speakers.voices import Person, read, read_people
from wordcue.backends.parakeet import DEFAULT_MODEL
from wordcue.inference.audio import Audio

SCENES_PER_PART = 100
FIRST_HARD_PART = 20
ACCENTED_WEIGHT = 0.6  # half of them are children


class Corpus:
    def __init__(self, shared: Path, work: Path) -> None:
        self._shared, self._work = shared, work
        work.mkdir(parents=True, exist_ok=True)

    @cached_property
    def people(self) -> list[Person]:
        return read_people(self._shared / "speech")

    @cached_property
    def backgrounds(self) -> Backgrounds:
        random = np.random.default_rng(0)
        noises = sorted((self._shared / "sounds/training").rglob("*.opus"))[::4]
        return Backgrounds([compose(random) for _ in range(12)], [read(path) for path in noises])

    @cached_property
    def encoder(self) -> LowerLayers:
        return LowerLayers(DEFAULT_MODEL)

    @cached_property
    def _pitches_hz(self) -> np.ndarray:
        return np.array([usual_pitch_hz(person.audio) for person in self.people])

    def part(self, number: int, held_out: bool = False) -> Path:
        path = self._work / f"{'held-out' if held_out else 'scenes'}-{number}.pickle"
        if not path.exists():
            random = np.random.default_rng([number, held_out])
            people = [person for person in self.people if person.is_held_out == held_out]
            scenes = (self.scene(people, number >= FIRST_HARD_PART, random) for _ in range(SCENES_PER_PART))
            rows = [(self.encoder(scene.audio), scene.voices) for scene in scenes]
            path.with_suffix(".part").write_bytes(pickle.dumps(rows))
            path.with_suffix(".part").rename(path)
        return path

    def scene(self, people: Sequence[Person], is_hard: bool, random: Random) -> Scene:
        """A hard one has people of one pitch, is often on the telephone, and may be cut from several takes."""
        weights = np.array([ACCENTED_WEIGHT if person.is_accented else 1 for person in people])
        if random.random() < 0.7:  # people from one corpus are harder to tell apart
            weights *= np.array([person.is_accented for person in people]) == (random.random() < 0.35)
        if is_hard:
            pitches = np.log(self._pitches_hz[[person.number for person in people]])
            weights *= np.exp(-np.square((pitches - random.choice(pitches[weights > 0])) / 0.1)) + 1e-6
        count = random.choice([1, 2, 3, 4], p=[0.15, 0.4, 0.27, 0.18])
        cast = [people[n] for n in random.choice(len(people), count, replace=False, p=weights / weights.sum())]
        speed, is_edited = (int(random.integers(len(SPEEDS))), random.random() < 0.45) if is_hard else (None, False)
        actors = [
            Actor(
                p,
                self._intonations(p),
                int(random.integers(len(SPEEDS))) if speed is None else speed,
                is_edited,
                random,
            )
            for p in cast
        ]
        return stage(actors, int(random.uniform(600, 2400)), self.backgrounds, 0.4 if is_hard else 0.25, random)

    def _intonations(self, person: Person) -> list[Audio]:
        path = self._work / f"intonations-{person.number}.npy"
        if not path.exists():
            np.save(path, np.array(intonations(person.audio), np.float16))
        return list(np.load(path).astype(np.float32))
