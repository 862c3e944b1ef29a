"""Random changes to a batch of audio. Each row gets its own."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from wordcue.inference.audio import SAMPLE_RATE_HZ
from wordcue.inference.vad import FRAME_SAMPLES

FRAMES = 352  # in one example: with its echo, it fits a transform of FFT_SAMPLES
SAMPLES = FRAMES * FRAME_SAMPLES
FFT_SAMPLES = 3 * 2**16


class Bank(NamedTuple):
    """One long recording, or a batch of short ones."""

    audio: Tensor
    labels: Tensor  # a row for each frame: voice, singing


def uniform(count: int, low: float, high: float) -> Tensor:
    return torch.rand(count, 1) * (high - low) + low


def chance(count: int, share: float) -> Tensor:
    return torch.rand(count, 1) < share


def decibels(count: int, low: float, high: float) -> Tensor:
    return 10 ** (uniform(count, low, high) / 20)


def stretched(rows: Tensor, length: int) -> Tensor:
    return functional.interpolate(rows[:, None], length, mode="linear")[:, 0]


def loudness(audio: Tensor) -> Tensor:
    """The level of the loudest 128 ms, which is about what `even_out` goes by."""
    return audio.unflatten(1, (-1, 4 * FRAME_SAMPLES)).std(2).amax(1, keepdim=True) + 1e-7


def steps(count: int, length: int, changes: Tensor | float) -> Tensor:
    """Random values from 0 to 1, each held until the next. `changes` is the chance of that at each place."""
    return torch.rand(count, length + 1).gather(1, (torch.rand(count, length) < changes).cumsum(1))


def excerpts(bank: Bank, count: int, slowest: float, fastest: float) -> Bank:
    speed = uniform(count, slowest, fastest)
    first = torch.randint(len(bank.labels) - int(FRAMES * fastest) - 2, (count, 1))
    places = torch.arange(SAMPLES) * speed
    before = first * FRAME_SAMPLES + places.long()
    audio = torch.lerp(bank.audio[before], bank.audio[before + 1], places.frac())
    return Bank(audio, bank.labels[first + ((torch.arange(FRAMES) + 0.5) * speed).long()])


def interrupted(heard: Bank, share: float) -> Bank:
    """Parts silenced, in `share` of the rows: short turns, long pauses, sudden starts."""
    count = len(heard.audio)
    is_on = steps(count, FRAMES, uniform(count, 0.1, 0.3) ** 2) < uniform(count, 0.1, 0.8)
    is_on = (is_on | ~chance(count, share)).float()
    return Bank(heard.audio * stretched(is_on, SAMPLES), heard.labels * is_on[..., None])


def colours(count: int, most_db: float) -> Tensor:
    """Frequency responses: a tilt, and some bumps."""
    octaves = torch.log2(frequencies_hz() / 1000 + 0.06)
    bumps = sum(uniform(count, -1, 1) * torch.cos(octaves * rate + uniform(count, 0, 7)) for rate in (1, 3))
    return 10 ** ((bumps + uniform(count, -0.5, 0.5) * octaves) * most_db / 40)


def frequencies_hz() -> Tensor:
    return torch.fft.rfftfreq(FFT_SAMPLES, 1 / SAMPLE_RATE_HZ)


def rooms(count: int, share: float) -> Tensor:
    """Frequency responses, from a voice beside the microphone to one across a hall."""
    time_s = torch.arange(SAMPLE_RATE_HZ) / SAMPLE_RATE_HZ
    echo = torch.randn(count, len(time_s)) * 10 ** (-3 * time_s / uniform(count, 0.35, 1.1) ** 2)
    echo *= decibels(count, -15, 9) * chance(count, share) / echo.norm(dim=1, keepdim=True)
    echo[:, 0] = 1
    return torch.fft.rfft(echo, FFT_SAMPLES) * colours(count, 9)


def filtered(audio: Tensor, response: Tensor) -> Tensor:
    return torch.fft.irfft(torch.fft.rfft(audio, FFT_SAMPLES) * response)[:, :SAMPLES]
