"""Convolutions over a mel spectrogram, then two recurrent layers. It sees nothing beyond the frame in hand."""

import numpy as np
import torch
from torch import Tensor, nn

from wordcue.inference.audio import SAMPLE_RATE_HZ
from wordcue.inference.detector import CONTEXT_SAMPLES, HOP_SAMPLES, STATE_SHAPE
from wordcue.inference.vad import FRAME_SAMPLES

BANDS = 80
OUTPUTS = ("voice", "singing", "music")


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        layers, _, width = STATE_SHAPE
        self.bands = nn.Buffer(_mel_bands())
        self.convolutions = nn.Sequential(
            *_convolution(1, 16, (3, 5), (1, 2)),
            *_convolution(16, 32, (4, 3), (2, 1)),
            *_convolution(32, 32, (1, 3), (1, 2)),
            *_convolution(32, 48, (3, 3), (1, 2)),
        )
        self.project = nn.Sequential(nn.Linear(48 * BANDS // 8, width), nn.LayerNorm(width), nn.ReLU())
        self.memory = nn.GRU(width, width, layers, batch_first=True)
        self.rate = nn.Linear(2 * width, len(OUTPUTS))

    def mel(self, power: Tensor) -> Tensor:
        return torch.log(power @ self.bands + 1e-6) / 4 + 1

    def logits(self, mel: Tensor, state: Tensor | None = None) -> tuple[Tensor, Tensor]:
        with torch.autocast(mel.device.type, torch.bfloat16, enabled=self.training):
            found = self.convolutions(mel[:, None])
        heard = self.project(found.float().transpose(1, 2).flatten(2))
        remembered, state = self.memory(heard, state)
        return self.rate(torch.cat([heard, remembered], 2)), state

    def forward(self, power: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        logits, state = self.logits(self.mel(power), state)
        return logits.sigmoid(), state


def power_spectra(audio: Tensor) -> Tensor:
    """As `rate_frames` makes them at the start of a stream."""
    pieces = nn.functional.pad(audio, (CONTEXT_SAMPLES, 0)).unfold(1, FRAME_SAMPLES, HOP_SAMPLES)
    return torch.fft.rfft(pieces * torch.hann_window(FRAME_SAMPLES)).abs().square()


def _convolution(inputs: int, outputs: int, size: tuple[int, int], stride: tuple[int, int]) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, size, stride, (0, size[1] // 2), bias=False), nn.BatchNorm2d(outputs), nn.ReLU()]


def _mel_bands() -> Tensor:
    """Bins by bands. The lowest bands are a bin wide, so that harmonics stand apart."""
    edges_hz = np.geomspace(1000 + 31.25, 1000 + 7600, BANDS + 2) - 1000
    bins_hz = np.fft.rfftfreq(FRAME_SAMPLES, 1 / SAMPLE_RATE_HZ)
    triangles = [np.interp(bins_hz, edges_hz[band : band + 3], [0, 1, 0]) for band in range(BANDS)]
    return torch.tensor(np.stack(triangles, 1), dtype=torch.float32)
