"""Examples made afresh for every step: voices in rooms, among music and noise, through some microphone or line.

The teacher rated the clean speech, so the detector learns to hear voices where the teacher itself would lose them.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import soundfile
import torch
from torch import Tensor
from torch.nn import functional

from training.voice import signals
from training.voice.signals import FRAMES, SAMPLES, Bank, chance, decibels, excerpts, filtered, loudness, rooms, uniform
from training.voice.vocoder import revoiced
from wordcue.inference.vad import FRAME_SAMPLES


class Scenes:
    def __init__(self, banks: Path, count: int, repeats: int) -> None:
        """Made-up banks come in parts of `count` scenes, and most have `repeats` parts."""
        speech, self.music, self.noise = (_read(banks, name) for name in ("speech", "music", "noise"))

        def made(make: Callable[[], Bank], times: int) -> Bank:
            return _joined(
                [Bank(audio.flatten(), labels.flatten(0, 1)) for audio, labels in (make() for _ in range(times))]
            )

        self.singing = made(lambda: revoiced(excerpts(speech, count, 0.85, 1.15), "sung"), 3 * repeats)
        shouts = made(lambda: revoiced(excerpts(speech, count, 0.9, 1.25), "shouted"), 1)
        whispers = made(lambda: revoiced(excerpts(speech, count // 4 + 1, 0.9, 1.2), "whispered"), 1)
        self.speech = _joined([speech, shouts, whispers])
        # Instruments that play a singer's line, so that neither a tune nor the vocoder's marks pass for a voice.
        self.leads = made(lambda: revoiced(excerpts(self.music, count, 0.8, 1.2), "sung"), repeats)
        self.murmur = made(lambda: _murmur(speech, count), repeats)

    def batch(self, count: int) -> tuple[Tensor, Tensor]:
        """Audio, and for each frame: voice, singing, music."""
        is_song = chance(count, 0.2)
        near = self._source(self.speech, 0.8, 1.25, 0.6, ~is_song & chance(count, 0.72))
        far = self._source(self.speech, 0.8, 1.25, 1, ~is_song * chance(count, 0.3) * decibels(count, -24, 0))
        sung = self._source(self.singing, 0.95, 1.05, 0.5, is_song)
        band = torch.where(is_song, decibels(count, -14, 4), decibels(count, -28, 4))
        band *= chance(count, 0.4) | (is_song & chance(count, 0.85))
        music = self._source(self.music, 0.7, 1.4, 0.2, band).audio
        music += self._source(self.leads, 0.7, 1.6, 0.5, band * chance(count, 0.15)).audio
        noise = self._source(self.noise, 0.6, 1.6, 0.2, chance(count, 0.45) * decibels(count, -30, 4)).audio
        noise += self._source(self.noise, 0.5, 1.6, 1, chance(count, 0.35) * decibels(count, -15, 8)).audio
        noise += self._source(self.murmur, 0.9, 1.1, 0.1, chance(count, 0.18) * decibels(count, -28, -4)).audio
        hiss = filtered(torch.randn(count, SAMPLES), signals.colours(count, 24))
        noise += hiss / loudness(hiss) * chance(count, 0.85) * decibels(count, -65, -6)

        mixed = near.audio + far.audio + sung.audio + music + noise
        voices = torch.stack([near.labels, far.labels, sung.labels]).amax(0)
        is_music = _nearby_power(music) > 0.01 * _nearby_power(mixed) + 1e-9
        return _recorded(mixed), torch.cat([voices, is_music[..., None]], 2)

    def _source(self, bank: Bank, slowest: float, fastest: float, broken: float, gain: Tensor) -> Bank:
        rows = gain[:, 0].nonzero()[:, 0]
        placed = Bank(torch.zeros(len(gain), SAMPLES), torch.zeros(len(gain), FRAMES, 2))
        if count := len(rows):
            audio, labels = signals.interrupted(excerpts(bank, count, slowest, fastest), broken)
            audio = filtered(audio, rooms(count, 0.5))
            placed.audio[rows], placed.labels[rows] = audio / loudness(audio) * gain[rows], labels
        return placed


def _read(banks: Path, name: str) -> Bank:
    audio = torch.tensor(soundfile.read(banks / f"{name}.opus", dtype="float32")[0])
    labels = torch.zeros(len(audio) // FRAME_SAMPLES, 2)
    if name == "speech":
        labels[:, 0] = torch.tensor(np.load(banks / "speech.npy"))[: len(labels)]
    return Bank(audio[: len(labels) * FRAME_SAMPLES], labels)


def _joined(banks: list[Bank]) -> Bank:
    return Bank(*map(torch.cat, zip(*banks, strict=True)))


def _murmur(speech: Bank, count: int) -> Bank:
    """So many talking at once, and so far off, that nobody could caption them."""
    crowd, share = torch.zeros(count, SAMPLES), uniform(count, 0, 1)
    for talker in range(30):
        audio = excerpts(speech, count, 0.85, 1.2).audio * decibels(count, -6, 0)
        crowd += filtered(audio, rooms(count, 1)) * ((talker < 10) | (torch.rand(count, 1) < share))
    return Bank(filtered(crowd, rooms(count, 1)), torch.zeros(count, FRAMES, 2))


def _nearby_power(audio: Tensor) -> Tensor:
    return functional.avg_pool1d(audio.unflatten(1, (FRAMES, -1)).square().mean(2), 15, 1, 7)


def _recorded(audio: Tensor) -> Tensor:
    count, hz = len(audio), signals.frequencies_hz() + 1
    is_call = chance(count, 0.22)
    top_hz = torch.where(is_call, uniform(count, 3000, 3900), uniform(count, 3500, 20_000))
    bottom_hz = torch.where(is_call, uniform(count, 100, 450), uniform(count, 2, 12) ** 2)
    audio = filtered(audio, 1 / (1 + (hz / top_hz) ** 30) / (1 + (bottom_hz / hz) ** 4))
    audio = audio / loudness(audio)
    drive = decibels(count, -6, 12)
    audio = torch.where(chance(count, 0.12), torch.tanh(audio * drive), audio)
    swell = 10 ** signals.stretched(torch.randn(count, 6) * uniform(count, 0, 0.3), SAMPLES)
    audio = audio / loudness(audio) * swell * 0.25 * 10 ** (-2 * uniform(count, 0, 1) ** 3)
    return (audio * 2**15).round().clamp(-(2**15), 2**15) / 2**15
