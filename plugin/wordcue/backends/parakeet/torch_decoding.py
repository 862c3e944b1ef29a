"""Greedy decoding on a GPU: many windows step together, and only each one's choice comes back to the host."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from wordcue.backends.parakeet.config import ModelConfig
from wordcue.backends.parakeet.decoding import Emission, GreedyPath, Tokens
from wordcue.inference.audio import Floats
from wordcue.inference.torch_runtime import Device


def decode_together(
    device: Device, model: Any, config: ModelConfig, windows: Sequence[tuple[Floats, Tokens]]
) -> list[list[Emission]]:
    """For each window's frames and barred tokens, what `decode` gives."""
    blank, (state_rows, width) = config.blank, config.state_shape
    paths = [GreedyPath(config, len(frames)) for frames, _ in windows]
    all_frames = device.floats(np.concatenate([frames for frames, _ in windows]))
    starts = np.cumsum([0, *(len(frames) for frames, _ in windows[:-1])]).tolist()
    penalties = np.zeros((len(windows), blank + 1), np.float32)
    for row, (_, barred) in enumerate(windows):
        penalties[row, barred] = -np.inf
    penalty = device.floats(penalties)
    # The LSTM's state before and after each window's last token. Until there is a new one, that token is fed again.
    before = after = all_frames.new_zeros(state_rows, len(windows), width)
    feed = [(min(start, len(all_frames) - 1), blank, 0) for start in starts]
    while going := [(row, path) for row, path in enumerate(paths) if not path.is_over]:
        places, tokens, is_new = device.integers(feed).unbind(1)
        before = torch.where(is_new[:, None] > 0, after, before)
        output, state = model.decoder.lstm(model.decoder.embedding(tokens[:, None]), before.chunk(2))
        after = torch.cat(state)
        logits = model.joint(model.decoder.decoder_projector(output[:, 0]), all_frames[places]).float()
        probabilities, best = (logits[:, : blank + 1] + penalty).softmax(1).max(1)
        choices = torch.stack([best.float(), logits[:, blank + 1 :].argmax(1).float(), probabilities], dim=1).tolist()
        for row, path in going:
            token, duration_index, probability = choices[row]
            is_written = path.take(int(token), int(duration_index), probability)
            if not path.is_over:
                feed[row] = starts[row] + path.frame, int(token) if is_written else feed[row][1], int(is_written)
    return [path.emissions for path in paths]
