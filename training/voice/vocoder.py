"""Read speech turned into singing, shouts and whispers, of which there are too few free recordings.

The speech gives the shape of the spectrum; the pitch and the pace are made up.
"""

from typing import Literal

import torch
from torch import Tensor
from torch.nn import functional

from training.voice.signals import FRAMES, SAMPLES, Bank, chance, decibels, steps, stretched, uniform
from wordcue.inference.audio import SAMPLE_RATE_HZ
from wordcue.inference.vad import FRAME_SAMPLES

HOP_SAMPLES = FRAME_SAMPLES // 4
Manner = Literal["sung", "shouted", "whispered"]


def revoiced(spoken: Bank, manner: Manner) -> Bank:
    count = len(spoken.audio)
    shapes, voiced, vowel = _analysed(spoken.audio)
    length = shapes.shape[1]
    # Singers hold vowels, and leave consonants as they are.
    holds = steps(count, length, 0.04) ** 2 * uniform(count, 1, 12 if manner == "sung" else 1.5)
    source = torch.searchsorted((1 + holds * vowel).cumsum(1), torch.arange(length).float().repeat(count, 1))
    voiced = voiced.gather(1, source)[..., None] * (manner != "whispered")
    shapes = shapes.gather(1, source[..., None].expand_as(shapes))
    pitch_hz = _melody(source) if manner == "sung" else _intonation(count, length)
    tone = _pulses(pitch_hz)
    if manner == "sung":  # a doubled voice, or a second part
        interval = 2 ** (torch.tensor([0.1, -0.15, 3, 4, 7, -12])[torch.randint(6, (count, 1))] / 12)
        tone += _pulses(pitch_hz * interval) * chance(count, 0.35) * decibels(count, -9, 0)
    breath = 1 - voiced + decibels(count, -35, -12)[..., None]
    spectra = shapes * (_spectra(tone) * voiced + _spectra(torch.randn(count, SAMPLES)) * breath)
    audio = torch.istft(spectra.mT, FRAME_SAMPLES, HOP_SAMPLES, window=torch.hann_window(FRAME_SAMPLES), length=SAMPLES)
    voice = spoken.labels[..., 0].gather(1, (source[:, 2::4] // 4).clamp(max=FRAMES - 1))
    audio *= 0.15 / (audio.unflatten(1, (FRAMES, -1)).std(2).amax(1, keepdim=True) + 1e-7)
    return Bank(audio, torch.stack([voice, voice * (manner == "sung")], 2))


def _spectra(audio: Tensor) -> Tensor:
    return torch.stft(
        audio, FRAME_SAMPLES, HOP_SAMPLES, window=torch.hann_window(FRAME_SAMPLES), return_complex=True
    ).mT


def _analysed(audio: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """For each hop: the spectrum without its harmonics, how voiced it is, and how much of a vowel."""
    count = len(audio)
    power = _spectra(audio).abs().square() + 1e-8
    cepstra = torch.fft.irfft(functional.avg_pool1d(power, 5, 1, 2).log() / 2)
    cepstra[..., 34:-33] = 0
    shapes = functional.avg_pool1d(torch.fft.rfft(cepstra).real.mT, 3, 1, 1, count_include_pad=False).mT.exp()
    low, high = power[..., 3:80].sum(2), power[..., 110:].sum(2)
    voiced = torch.sigmoid(2 * (low / high).log() - 1)
    level = (low / low.amax(1, keepdim=True)).log10()
    shapes *= (10 ** (-level.clamp(min=-2) * uniform(count, 0, 0.35)))[..., None]  # a mix evens a singer out
    shapes *= (1 + torch.arange(shapes.shape[2]) / 25) ** uniform(count, 0, 1)[..., None]  # effort brightens a voice
    return shapes, voiced, voiced * torch.sigmoid(4 * (level + 1.7))


def _melody(source: Tensor) -> Tensor:
    """About a note to a syllable, with glides, drift and vibrato."""
    count, length = source.shape
    notes = (steps(count, length, 0.05).gather(1, source) * uniform(count, 3, 12)).round()
    notes += (steps(count, length, uniform(count, 0, 0.02)) * 3).round()
    glided = functional.avg_pool1d(notes[:, None], 11, 1, 5, count_include_pad=False)[:, 0]
    drift = stretched(torch.randn(count, length // 12), length) * uniform(count, 0.05, 0.35)
    time_s = torch.arange(length) * HOP_SAMPLES / SAMPLE_RATE_HZ
    vibrato = torch.sin(2 * torch.pi * uniform(count, 4.5, 7) * time_s) * steps(count, length, 0.02)
    return 95 * 2 ** (uniform(count, 0, 1.9) + (glided + drift + vibrato * uniform(count, 0, 1) ** 2) / 12)


def _intonation(count: int, length: int) -> Tensor:
    return 85 * 2 ** (uniform(count, 0, 2.4) + stretched(torch.randn(count, length // 24), length) * 0.25)


def _pulses(pitch_hz: Tensor) -> Tensor:
    """Every harmonic below half the sample rate, at one strength."""
    jittered_hz = stretched(pitch_hz * (1 + 0.006 * torch.randn_like(pitch_hz)), SAMPLES)
    half_phase = (torch.pi * (jittered_hz.double().cumsum(1) / SAMPLE_RATE_HZ).frac()).float().clamp(1e-4, 3.1415)
    harmonics = (SAMPLE_RATE_HZ / 2 / jittered_hz).floor()
    return (torch.sin((2 * harmonics + 1) * half_phase) / torch.sin(half_phase) - 1) / (2 * harmonics).sqrt()
