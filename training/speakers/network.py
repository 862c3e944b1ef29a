"""The heads. Each gives two vectors for every 80 ms, whose sums over some speech point towards its voice."""

import torch
from torch import Tensor, nn

from wordcue.speech.speakers.spectra import BANDS

WIDTH = 96


class Outlet(nn.Linear):
    """Both vectors, each scaled by how much its frame says about the voice."""

    def __init__(self, width: int) -> None:
        super().__init__(width, 2 * WIDTH + 2)

    def forward(self, hidden: Tensor, shortcut: Tensor | float = 0) -> Tensor:
        out = super().forward(hidden).float()
        return (out[..., 2:] + shortcut).unflatten(-1, (2, WIDTH)) * out[..., :2, None].sigmoid()


class EncoderHead(nn.Module):
    """From the encoder's layers, a frame at a time: attention has already brought in the rest of the window."""

    def __init__(self, mean: Tensor, spread: Tensor, hidden: int = 256, dropout: float = 0.3) -> None:
        super().__init__()
        self.register_buffer("mean", mean)
        self.register_buffer("spread", spread)
        self.dropout = dropout
        self.inlet = nn.Linear(len(mean), hidden + 2 * WIDTH)
        self.middle = nn.Sequential(nn.GELU(), nn.Dropout(0.1), nn.Linear(hidden, hidden), nn.GELU())
        self.outlet = Outlet(hidden)

    def forward(self, layers: Tensor) -> Tensor:
        scale = 1 / self.spread
        if self.training:  # the same channels for a whole crop, or the sum of its frames would make up for them
            scale = nn.functional.dropout(scale.expand(len(layers), 1, -1), self.dropout)
        read = self.inlet((layers - self.mean.to(layers.dtype)) * scale.to(layers.dtype))
        return self.outlet(self.middle(read[..., 2 * WIDTH :]), read[..., : 2 * WIDTH])


class AudioHead(nn.Module):
    """From log-mel spectra, four to a frame."""

    def __init__(self, planes: int = 48, depth: int = 3, lines: int = 256) -> None:
        super().__init__()
        self.near = nn.Sequential(
            nn.BatchNorm2d(1),
            _plane(1, planes // 2),
            _plane(planes // 2, planes, (2, 2)),
            *(Residual(_plane(planes, planes)) for _ in range(depth - 1)),
            _plane(planes, planes, (2, 1)),
            *(Residual(_plane(planes, planes)) for _ in range(depth)),
        )
        self.far = nn.Sequential(
            _line(planes * BANDS // 4, lines, 2, stride=2),
            *(Residual(nn.Dropout(0.1), _line(lines, lines, 3, padding=1)) for _ in range(2)),
            nn.Dropout(0.1),
            _line(lines, 2 * lines),
        )
        self.outlet = Outlet(2 * lines)

    def forward(self, spectra: Tensor) -> Tensor:
        spectra = (_disturbed(spectra) if self.training else spectra).flatten(1, 2)
        return self.outlet(self.far(self.near(spectra.transpose(1, 2)[:, None]).flatten(1, 2)).transpose(1, 2))


class Residual(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


def _plane(before: int, after: int, stride: tuple[int, int] = (1, 1)) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(before, after, 3, stride, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU())


def _line(before: int, after: int, size: int = 1, **options: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv1d(before, after, size, bias=False, **options), nn.BatchNorm1d(after), nn.ReLU())


def _disturbed(spectra: Tensor) -> Tensor:
    """At another level, and with a few bands blanked out."""
    shape, device = (len(spectra), 1, 1, 1), spectra.device
    lowest, width = (torch.randint(top, shape, device=device) for top in (BANDS, 8))
    bands = torch.arange(BANDS, device=device)
    spectra = torch.where((bands >= lowest) & (bands < lowest + width), spectra.mean((1, 2, 3), keepdim=True), spectra)
    return spectra.float() + 0.7 * torch.randn(shape, device=device)
