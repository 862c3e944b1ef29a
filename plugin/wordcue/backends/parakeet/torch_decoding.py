"""Greedy decoding on a GPU: many windows step together, and only each one's choice comes back to the host."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from wordcue.backends.parakeet.config import MAX_FRAMES, ModelConfig
from wordcue.backends.parakeet.decoding import Emission, GreedyPath, Tokens
from wordcue.inference.audio import Floats
from wordcue.inference.torch_runtime import Device


class Lockstep:
    """Has a row for each of `rows` windows. One thread uses it at a time."""

    def __init__(self, device: Device, model: Any, config: ModelConfig, rows: int) -> None:
        self._model, self._config = model, config
        state_rows, width = config.state_shape
        self._frames = torch.zeros(rows, MAX_FRAMES, width, device=device.name, dtype=device.dtype)
        self._is_barred = torch.zeros(rows, config.blank + 1, device=device.name, dtype=torch.bool)
        # The LSTM's, before and after the token that was last written.
        self._before, self._after = self._frames.new_zeros(2, state_rows, rows, width)

    def decode(self, calls: Sequence[tuple[Floats, Tokens]]) -> list[list[Emission]]:
        is_barred = np.zeros(self._is_barred.shape, bool)
        for row, (frames, barred) in enumerate(calls):
            self._frames[row, : len(frames)] = torch.from_numpy(frames)
            is_barred[row, barred] = True
        self._is_barred.copy_(torch.from_numpy(is_barred))
        self._after.zero_()
        paths = [GreedyPath(self._config, len(frames)) for frames, _ in calls]
        feed = np.tile(np.array([0, self._config.blank, True], np.int64), (len(self._frames), 1))
        while going := [(row, path) for row, path in enumerate(paths) if not path.is_over]:
            choices = self._choose(torch.from_numpy(feed).to(self._frames.device)).tolist()
            for row, path in going:
                token, duration_index, probability = choices[row]
                is_written = path.take(int(token), int(duration_index), probability)
                feed[row] = 0 if path.is_over else path.frame, token if is_written else feed[row, 1], is_written
        return [path.emissions for path in paths]

    def _choose(self, feed: torch.Tensor) -> torch.Tensor:
        """From each row's frame, last token and whether that is new, to its best token, duration and probability."""
        frames, tokens, is_new = feed.unbind(1)
        decoder, blank = self._model.decoder, self._config.blank
        self._before.copy_(torch.where(is_new[:, None] > 0, self._after, self._before))
        output, after = decoder.lstm(decoder.embedding(tokens[:, None]), self._before.chunk(2))
        self._after.copy_(torch.cat(after))
        heard = self._frames[torch.arange(len(feed), device=feed.device), frames]
        logits = self._model.joint(decoder.decoder_projector(output[:, 0]), heard).float()
        probability, token = logits[:, : blank + 1].masked_fill(self._is_barred, -torch.inf).softmax(1).max(1)
        return torch.stack([token.float(), logits[:, blank + 1 :].argmax(1).float(), probability], dim=1)
