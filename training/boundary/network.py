"""The boundary head: each junction between two words asks the frames around it which of them is the boundary."""

import numpy as np
import torch
from torch import Tensor, nn

from training.boundary.clips import PHONES
from wordcue.timing.boundary_inputs import EDGE_LETTERS, FIRST_LETTER, LETTERS, MEL_BANDS, OFFSETS

FINE, COARSE = 96, 128  # channels at 10 ms and at 20 ms
KEY, WORD_EDGE, FACTS = 48, 48, 6
KNOTS = (-96, -64, -40, -26, -18, -12, -8, -4, 0, 4, 8, 12, 18, 26, 40, 64, 96)  # of the prior over offsets
OUTSIDE = -1e4


def convolution(inputs: int, outputs: int, size: int = 3, dilation: int = 1, stride: int = 1) -> nn.Module:
    conv = nn.Conv1d(inputs, outputs, size, stride, dilation * (size // 2), dilation, bias=False)
    return nn.Sequential(conv, nn.BatchNorm1d(outputs), nn.ReLU())


class Residuals(nn.Module):
    def __init__(self, width: int, dilations: tuple[int, ...]) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(convolution(width, width, dilation=dilation) for dilation in dilations)

    def forward(self, x: Tensor) -> Tensor:
        for block in self.blocks:
            x = x + block(x)
        return x


class EncoderReader(nn.Module):
    """Turns each of an encoder's frames into several of 20 ms. It adds nothing until it has been trained."""

    def __init__(self, width: int, parts: int) -> None:
        super().__init__()
        self.parts = parts
        self.squeeze = nn.Sequential(nn.Linear(width, 160), nn.LayerNorm(160), nn.Dropout(0.1))
        self.spread = nn.Conv1d(160, parts * COARSE, 3, padding=1)
        for parameter in self.spread.parameters():
            nn.init.zeros_(parameter)

    def forward(self, layers: Tensor, length: int) -> Tensor:
        x = self.spread(self.squeeze(layers).transpose(1, 2)).transpose(1, 2)
        x = x.reshape(x.shape[0], -1, COARSE)
        # An encoder's frame is centred on its time, and its last one may stop short of the audio's end.
        places = (torch.arange(length) + self.parts // 2).clamp(max=x.shape[1] - 1)
        return x[:, places].transpose(1, 2)


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.listen = nn.Sequential(convolution(MEL_BANDS, FINE), Residuals(FINE, (1,)))
        self.coarsen = convolution(FINE, COARSE, stride=2)
        self.reader: EncoderReader | None = None
        self.context = nn.Sequential(Residuals(COARSE, (1, 2, 4, 8, 1)), nn.Conv1d(COARSE, 2 * FINE, 1))
        self.sharpen = Residuals(FINE, (1, 2))
        self.keys = nn.Linear(FINE, 2 * KEY)

        self.letters = nn.Embedding(FIRST_LETTER + len(LETTERS), 16)
        self.opening, self.closing = (
            nn.Sequential(nn.Linear(EDGE_LETTERS * 16, 128), nn.ReLU(), nn.Linear(128, WORD_EDGE)) for _ in range(2)
        )
        self.junction = nn.Sequential(nn.Linear(4 * WORD_EDGE + 2 * FACTS, 192), nn.ReLU(), nn.Dropout(0.1))
        self.queries = nn.Linear(192, 2 * 2 * KEY)
        self.prior = nn.Sequential(nn.Linear(2 * FACTS, 64), nn.ReLU(), nn.Linear(64, 2 * len(KNOTS)))
        ramps = np.array([np.interp(OFFSETS, KNOTS, row) for row in np.eye(len(KNOTS))], np.float32)
        self.ramps, self.offsets = nn.Buffer(torch.from_numpy(ramps)), nn.Buffer(torch.from_numpy(OFFSETS))

        # Only for training: naming phones teaches both halves far more than the boundaries alone could.
        self.heard_phone = nn.Linear(FINE, len(PHONES))
        self.spelt_phones = nn.Linear(2 * WORD_EDGE, 4 * len(PHONES))

    def forward(
        self, mel: Tensor, letters: Tensor, facts: Tensor, rough_frames: Tensor, layers: Tensor | None = None
    ) -> Tensor:
        return self.scores(self.frames(mel, layers), letters, facts, rough_frames)

    def frames(self, mel: Tensor, layers: Tensor | None) -> Tensor:
        fine = self.listen(mel.transpose(1, 2))
        coarse = self.coarsen(fine)
        if self.reader:
            coarse = coarse + self.reader(layers, coarse.shape[2])
        context = self.context(coarse).transpose(1, 2).reshape(mel.shape[0], -1, FINE)[:, : mel.shape[1]]
        frames: Tensor = self.sharpen(fine + context.transpose(1, 2)).transpose(1, 2)
        return frames

    def words(self, letters: Tensor) -> Tensor:
        opening, closing = (half.flatten(-2) for half in self.letters(letters).split(EDGE_LETTERS, -2))
        return torch.cat([self.opening(opening), self.closing(closing)], -1)

    def scores(self, frames: Tensor, letters: Tensor, facts: Tensor, rough_frames: Tensor) -> Tensor:
        """For each junction's end and start in turn, the log-odds of each offset from its rough time."""
        batch, facts = frames.shape[0], facts.flatten(2)
        queries = self.queries(self.junction(torch.cat([self.words(letters).flatten(2), facts], -1)))
        places = rough_frames.reshape(batch, -1, 1) + self.offsets
        inside = places.clamp(0, frames.shape[1] - 1)
        # "Is it this frame?" and "Is it still to come?": the second, summed, weighs whole stretches of sound.
        here, later = (
            (query @ key.transpose(1, 2)).gather(2, inside) / KEY**0.5
            for query, key in zip(
                queries.reshape(batch, -1, 2 * KEY).split(KEY, -1), self.keys(frames).split(KEY, -1), strict=True
            )
        )
        prior = self.prior(facts).reshape(batch, -1, len(KNOTS)) @ self.ramps - self.offsets.abs() / 12
        scores: Tensor = here + later.cumsum(2) / 8 + prior
        return scores.masked_fill(places != inside, OUTSIDE)
