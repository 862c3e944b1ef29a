"""The head. It gives two vectors for every 80 ms, whose sums over some speech point towards its voice."""

from torch import Tensor, nn

WIDTH = 96


class Outlet(nn.Linear):
    """Both vectors, each scaled by how much its frame says about the voice."""

    def __init__(self, width: int) -> None:
        super().__init__(width, 2 * WIDTH + 2)

    def forward(self, hidden: Tensor, shortcut: Tensor) -> Tensor:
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
