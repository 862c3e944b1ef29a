"""The heads. Each gives a vector for every 80 ms, whose sum over some speech points towards its voice."""

import torch
from torch import Tensor, nn

WIDTH = 128
BANDS, SPECTRA_PER_FRAME = 80, 4


def _plane(before: int, after: int, stride: tuple[int, int] = (1, 1)) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(before, after, 3, stride, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU())


def _line(before: int, after: int, size: int = 1, **options: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv1d(before, after, size, bias=False, **options), nn.BatchNorm1d(after), nn.ReLU())


class Residual(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


class AudioHead(nn.Module):
    """From log-mel spectra of 20 ms each."""

    def __init__(self, planes: int = 32, depth: int = 1, lines: int = 256) -> None:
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
            nn.Conv1d(2 * lines, WIDTH, 1),
        )

    def forward(self, spectra: Tensor) -> Tensor:
        return self.far(self.near(spectra.transpose(1, 2)[:, None]).flatten(1, 2)).transpose(1, 2)

    def disturb(self, spectra: Tensor) -> Tensor:
        """Another level, and a few bands blanked out."""
        count, device = len(spectra), spectra.device
        lowest, width = (torch.randint(top, (count, 1, 1), device=device) for top in (BANDS, 8))
        bands = torch.arange(BANDS, device=device)
        spectra = torch.where((bands >= lowest) & (bands < lowest + width), spectra.mean((1, 2), keepdim=True), spectra)
        return spectra + 0.7 * torch.randn(count, 1, 1, device=device)
