"""Conversations spliced from people who never met, in one room or on one line, so that only their voices differ."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import parselmouth
import soxr
from numpy.typing import NDArray
from scipy import signal

from training.boundary.augmenting import Backgrounds, Random, by_telephone, excerpt_of, in_a_room, mix, through_codec
from training.speakers.voices import STEP_MS, STEP_SAMPLES, Person, is_speech, levels_db
from wordcue.inference.audio import SAMPLE_RATE_HZ, Audio

SPEEDS = (0.88, 1.0, 1.13)  # played this much faster, a person counts as someone else
PITCHES = (0.85, 1.2, 1.45)  # with the same throat, as the same person
NOBODY, SEVERAL = -1, -2


@dataclass(frozen=True, slots=True)
class Scene:
    audio: Audio
    voices: NDArray[np.int16]  # who speaks in each step: a person's number times len(SPEEDS), plus the speed's


def intonations(audio: Audio) -> list[Audio]:
    """The speech as it is, and at each of PITCHES. All are equally long."""
    call, sound = parselmouth.praat.call, parselmouth.Sound(audio, SAMPLE_RATE_HZ)
    manipulation = call(sound, "To Manipulation", 0.015, 70, 450)
    versions = [audio]
    for factor in PITCHES:
        tier = call(manipulation, "Extract pitch tier")
        call(tier, "Multiply frequencies", 0, sound.duration, factor)
        call([tier, changed := manipulation.copy()], "Replace pitch tier")
        versions.append(np.resize(call(changed, "Get resynthesis (overlap-add)").values[0], len(audio)).astype("f4"))
    return versions


def usual_pitch_hz(audio: Audio) -> float:
    pitches_hz = parselmouth.Sound(audio, SAMPLE_RATE_HZ).to_pitch(0.1, 70, 450).selected_array["frequency"]
    return float(np.median(pitches_hz[pitches_hz > 0]))


class Actor:
    """One person in one scene. Nothing is said twice, since a head could match the words instead of the voice."""

    def __init__(self, person: Person, versions: Sequence[Audio], speed: int, is_edited: bool, random: Random) -> None:
        self.voice = person.number * len(SPEEDS) + speed
        self._speed, self._random = SPEEDS[speed], random
        levels = levels_db(person.audio)
        start = int(np.argmin(levels + 10 * random.standard_normal(len(levels))))
        self._levels = np.roll(levels, -start)
        self._versions = [np.roll(version, -start * STEP_SAMPLES) for version in versions]
        self._moodiness = random.choice([0, 0.3, 0.6])
        self._is_edited, self._done = is_edited, 0

    @property
    def has_more(self) -> bool:
        return len(self._levels) - self._done > 60

    def say(self, steps: int) -> tuple[Audio, NDArray[np.bool_]]:
        """About this much, up to a quiet moment, and the steps of it that hold speech."""
        random, start = self._random, self._done
        earliest = min(start + max(steps * 3 // 4, 25), len(self._levels) - 1)
        self._done = end = earliest + int(self._levels[earliest : earliest + steps // 2 + 15].argmin())
        is_moody = random.random() < self._moodiness
        version = self._versions[random.integers(1, len(self._versions)) if is_moody else 0]
        audio = version[start * STEP_SAMPLES : end * STEP_SAMPLES]
        speed = self._speed * random.uniform(0.985, 1.015)
        audio = soxr.resample(audio, SAMPLE_RATE_HZ * speed, SAMPLE_RATE_HZ, "LQ")
        audio = _coloured(audio, 1 + 5 * self._moodiness, random) * 10 ** (
            random.normal(0, 1 + 6 * self._moodiness) / 20
        )
        if self._is_edited and random.random() < 0.4:  # a take from another day
            audio = _coloured(in_a_room(audio, random) if random.random() < 0.4 else audio, 5, random)
            audio = mix(audio, random.standard_normal(len(audio)), random.uniform(20, 50))
            audio = by_telephone(audio, random) if random.random() < 0.1 else audio
            audio *= 0.05 / audio.std()
        ramp = np.minimum(np.arange(len(audio)) / 80, 1)
        spoken = is_speech(self._levels)[start:end]
        return audio * ramp * ramp[::-1], spoken[
            (np.arange(len(audio) // STEP_SAMPLES) * speed).astype(int) % len(spoken)
        ]


def stage(
    actors: Sequence[Actor], steps: int, backgrounds: Backgrounds, telephone_chance: float, random: Random
) -> Scene:
    tracks = np.zeros((len(actors), (steps + 1500) * STEP_SAMPLES), np.float32)
    talking = np.zeros((len(actors), steps + 1500), bool)
    usual_steps = np.exp(random.uniform(np.log(50), np.log(400), len(actors)))
    now, last = int(random.integers(10, 35)), -1
    while now < steps and (able := [n for n, actor in enumerate(actors) if actor.has_more]):
        who = random.choice([n for n in able if n != last or random.random() < 0.4] or able)
        audio, spoken = actors[who].say(int(min(usual_steps[who] * random.lognormal(0, 0.6), 700)))
        tracks[who, now * STEP_SAMPLES :][: len(audio)] += audio
        talking[who, now:][: len(spoken)] |= spoken
        gap_ms = random.uniform(-400, 0) if random.random() < 0.2 else random.uniform(0, 450)
        now, last = now + max(len(spoken) + int(gap_ms / STEP_MS), 20), who
    steps = min(now + 20, steps + 100)
    voices = np.array([actor.voice for actor in actors])[talking.argmax(axis=0)]
    voices = np.select([talking.sum(axis=0) == 0, talking.sum(axis=0) > 1], [NOBODY, SEVERAL], voices)
    audio = _recorded(tracks[:, : steps * STEP_SAMPLES], backgrounds, telephone_chance, random)
    return Scene(audio, voices[:steps].astype(np.int16))


def _recorded(tracks: Audio, backgrounds: Backgrounds, telephone_chance: float, random: Random) -> Audio:
    has_room, has_own_microphones = random.random() < 0.45, random.random() < 0.35
    if has_own_microphones:
        tracks = np.array([_coloured(track, 4, random) * 10 ** (random.normal(0, 3) / 20) for track in tracks])
    if has_room and random.random() < 0.5:  # each sits somewhere else
        audio = np.sum([in_a_room(track, random) for track in tracks], axis=0)
    else:
        audio = in_a_room(tracks.sum(axis=0), random) if has_room else tracks.sum(axis=0)
    for chance, recordings in ((0.2, backgrounds.music), (0.25, backgrounds.noise)):
        if random.random() < chance:  # it may begin or end in the middle of a turn
            first, last = np.sort(random.uniform(-1, 2, 2)) * len(audio) if random.random() < 0.5 else (0, len(audio))
            place = np.arange(len(audio))
            level = mix(audio, excerpt_of(recordings, len(audio), random), random.uniform(5, 22)) - audio
            audio = audio + level * ((place >= first) & (place < last))
    if random.random() < 0.8:
        hiss = signal.lfilter([1], [1, -random.uniform(0, 0.98)], random.standard_normal(len(audio)))
        audio = mix(audio, hiss, random.uniform(12, 45))
    audio = _coloured(audio, 4, random)
    audio = audio * (0.7 / np.abs(audio).max())
    if random.random() < telephone_chance:
        audio = by_telephone(audio, random)
    if random.random() < 0.12:
        audio = through_codec(
            audio, SAMPLE_RATE_HZ, format="OGG", subtype="OPUS", compression_level=random.uniform(0.96, 1)
        )
    return (audio * (0.5 / np.abs(audio).max())).astype(np.float32)


def _coloured(audio: Audio, spread_db: float, random: Random) -> Audio:
    """Through a random, smooth equaliser."""
    gains = 10 ** (random.normal(0, spread_db, 7) / 20)
    taps = signal.firwin2(65, [0, 0.04, 0.1, 0.2, 0.35, 0.6, 1], gains)
    coloured: Audio = np.convolve(audio, taps.astype(np.float32), "same")
    return coloured
