"""Studio speech made to sound like the speech in real videos, with its labels kept true."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import soundfile
import soxr
from scipy import signal

from training.boundary.clips import Clip, Phone
from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLE_RATE_HZ, SAMPLES_PER_MS, Audio

Random = np.random.Generator
Timed = TypeVar("Timed", Word, Phone)


@dataclass(frozen=True, slots=True)
class Backgrounds:
    music: Sequence[Audio]
    noise: Sequence[Audio]


def augment(clip: Clip, backgrounds: Backgrounds, random: Random) -> Clip:
    clip = _retimed(clip, speed=random.uniform(0.88, 1.22), cut_ms=int(random.integers(80)))
    audio = clip.audio
    if random.random() < 0.2:
        audio = in_a_room(audio, random)
    if random.random() < 0.35:
        audio = mix(audio, excerpt_of(backgrounds.music, len(audio), random), random.uniform(2, 20))
    if random.random() < 0.2:
        audio = mix(audio, excerpt_of(backgrounds.noise, len(audio), random), random.uniform(5, 25))
    if random.random() < 0.5:
        hiss = signal.lfilter([1], [1, -random.uniform(0, 0.98)], random.standard_normal(len(audio)))
        audio = mix(audio, hiss, random.uniform(20, 55))
    audio = audio * (0.7 / np.abs(audio).max())
    if random.random() < 0.17:
        audio = by_telephone(audio, random)
    elif random.random() < 0.1:
        audio = through_codec(
            audio, SAMPLE_RATE_HZ, format="OGG", subtype="OPUS", compression_level=random.uniform(0.97, 1)
        )
    return replace(clip, audio=audio.astype(np.float32))


def mix(speech: Audio, background: Audio, below_db: float) -> Audio:
    gain = speech.std() / (background.std() + 1e-9) * 10 ** (-below_db / 20)
    return (speech + gain * background).astype(np.float32)


def compose(random: Random, seconds: int = 15) -> Audio:
    """A random band of drums, bass, chords and a tune, since one recording of music is too little to learn from."""
    track = np.zeros((seconds + 3) * SAMPLE_RATE_HZ)
    beat = int(random.uniform(0.11, 0.3) * SAMPLE_RATE_HZ)
    for lowest, voices, beats in ((30, 1, 2), (50, 3, 4), (62, 1, 1), (0, 0, 1), (0, 0, 2)):
        harmonics = random.random(12) / np.arange(1, 13) ** random.uniform(0.5, 2.5)
        decay_s, gain, colour = random.uniform(0.1, 1.5), random.uniform(0.1, 1), random.uniform(-0.95, 0.95)
        for start in range(0, seconds * SAMPLE_RATE_HZ, beats * beat):
            time_s = np.arange(beats * beat) / SAMPLE_RATE_HZ
            if voices:
                pitches_hz = 440 * 2 ** ((lowest + random.integers(20, size=voices) - 69) / 12)
                partials_hz = np.outer(pitches_hz, np.arange(1, 13)).ravel()
                levels = np.tile(harmonics, voices) * (partials_hz < SAMPLE_RATE_HZ / 2)
                note = levels @ np.sin(np.outer(2 * np.pi * partials_hz, time_s).astype(np.float32))
            else:
                note = signal.lfilter([1], [1, -colour], random.standard_normal(len(time_s)))
            envelope = np.exp(-time_s / (decay_s if voices else decay_s / 12)) * np.minimum(time_s[::-1] * 100, 1)
            track[start : start + len(note)] += (random.random() < 0.8) * gain * envelope * note / note.std()
    return in_a_room(track[: seconds * SAMPLE_RATE_HZ].astype(np.float32), random)


def _retimed(clip: Clip, speed: float, cut_ms: int) -> Clip:
    """Cutting a little from the start puts each boundary somewhere else in the encoder's frame."""

    def moved(items: Sequence[Timed]) -> tuple[Timed, ...]:
        return tuple(
            replace(
                item, start_ms=round((item.start_ms - cut_ms) / speed), end_ms=round((item.end_ms - cut_ms) / speed)
            )
            for item in items
        )

    audio = soxr.resample(clip.audio[cut_ms * SAMPLES_PER_MS :], SAMPLE_RATE_HZ * speed, SAMPLE_RATE_HZ)
    return Clip(clip.name, audio, moved(clip.words), moved(clip.phones), moved(clip.rough))


def excerpt_of(recordings: Sequence[Audio], length: int, random: Random) -> Audio:
    recording, speed = recordings[random.integers(len(recordings))], random.uniform(0.6, 1.4)
    looped = recording.take(random.integers(len(recording)) + np.arange(int(length * speed) + 100), mode="wrap")
    excerpt: Audio = soxr.resample(looped, SAMPLE_RATE_HZ * speed, SAMPLE_RATE_HZ)[:length]
    return excerpt


def in_a_room(audio: Audio, random: Random) -> Audio:
    length = int(random.uniform(0.15, 0.8) * SAMPLE_RATE_HZ)  # until the echo has fallen by 60 dB
    echo = signal.lfilter([1], [1, -0.5], random.standard_normal(length)) * np.logspace(0, -3, length)
    echo[: 3 * SAMPLES_PER_MS] = 0
    echo *= 10 ** (-random.uniform(0, 14) / 20) / np.linalg.norm(echo)
    echo[0] = 1
    wet: Audio = signal.fftconvolve(audio, echo.astype(np.float32))[: len(audio)]
    return wet


def by_telephone(audio: Audio, random: Random) -> Audio:
    if random.random() < 0.5:
        audio = signal.sosfiltfilt(signal.butter(2, [300, 3400], "bandpass", fs=SAMPLE_RATE_HZ, output="sos"), audio)
    level = 10 ** random.uniform(-1.5, 0)
    return through_codec(audio * level, 8000, format="WAV", subtype="ULAW")


def through_codec(audio: Audio, rate_hz: int, **codec: object) -> Audio:
    soundfile.write(file := io.BytesIO(), soxr.resample(audio, SAMPLE_RATE_HZ, rate_hz), rate_hz, **codec)
    file.seek(0)
    decoded: Audio = soxr.resample(soundfile.read(file, dtype="float32")[0], rate_hz, SAMPLE_RATE_HZ)
    return decoded
