"""The speech to learn from: real English timed by the teacher, and synthetic speech in other languages."""

import itertools
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile
import soxr

from training.boundary import espeak, sphinx
from training.boundary.augmenting import Backgrounds, Random, compose
from training.boundary.clips import Clip
from training.boundary.sharpening import sharpen
from wordcue.backends.parakeet import DEFAULT_MODEL
from wordcue.backends.parakeet.decoding import decode, spell
from wordcue.backends.parakeet.network import OnnxNetwork
from wordcue.inference.audio import SAMPLE_RATE_HZ, Audio

# The other recordings in `nonspeech`, and eSpeak's Klatt voices, are kept for measuring.
MUSIC, NOISES = ("music-sugar-plum",), ("city", "fireplace", "storm")
VARIANTS = ("m1", "m3", "m4", "m5", "m6", "m7", "f1", "Andrea", "Annie", "linda", "steph", "Mario", "Michael")


def read(path: Path) -> Audio:
    samples, rate_hz = soundfile.read(path, dtype="float32", always_2d=True)
    audio: Audio = soxr.resample(samples.mean(axis=1), rate_hz, SAMPLE_RATE_HZ)
    return audio


def recognised(speech: Path) -> list[Clip]:
    """Each recording in `speech`/training with the words that Parakeet hears in it."""
    network, clips = OnnxNetwork(DEFAULT_MODEL), []
    for path in sorted((speech / "training").glob("*.opus")):
        audio = read(path)
        if words := tuple(spell(decode(network, network.encode(audio).frames))):
            clips.append(Clip(path.stem, audio, words, rough=words))
    return clips


def taught(clips: Sequence[Clip]) -> list[Clip]:
    """English clips with their words and phones at the teacher's times."""
    return sharpen(sphinx.align(clips))


def synthetic(random: Random, rounds: int = 2) -> list[Clip]:
    """Every two sentences of sentences.toml in a random voice: as written, then with their words shuffled."""
    clips = []
    for language, text in tomllib.loads(Path(__file__).with_name("sentences.toml").read_text("utf-8")).items():
        sentences = re.split(r"(?<=[.?।])\s+", text)
        for shuffled, pair in itertools.product(range(rounds), itertools.pairwise([*sentences, sentences[0]])):
            words = " ".join(pair).split()
            said = " ".join(random.permutation(words) if shuffled else words)
            voice = f"{language}+{random.choice(VARIANTS)}"
            if clip := espeak.speak(said, voice, int(random.integers(130, 200)), int(random.integers(25, 75))):
                clips.append(clip)
    return clips


def backgrounds(speech: Path) -> Backgrounds:
    music, noise = ([read(speech / "nonspeech" / f"{name}.ogg") for name in names] for names in (MUSIC, NOISES))
    random = np.random.default_rng(0)
    return Backgrounds([*music * 12, *(compose(random) for _ in range(36))], noise)
