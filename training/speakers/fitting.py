"""Teaching a head to name the voice in short stretches of a scene."""

import logging

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from training.speakers.network import WIDTH

STEPS_PER_FRAME = 8
CROP_FRAMES = 48
MARGIN, SHARPNESS = 0.15, 24

log = logging.getLogger(__name__)


def frame_voices(voices: NDArray[np.int16], frames: int) -> NDArray[np.int16]:
    """Who speaks in the middle of each frame."""
    return voices[np.minimum(np.arange(frames) * STEPS_PER_FRAME + STEPS_PER_FRAME // 2, len(voices) - 1)]


def stretches(vectors: Tensor, voices: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Crops cut at random and wherever the voice changes: each stretch's sum, voice and number of frames."""
    chance = 0.25 * torch.rand(len(voices), 1, device=voices.device) ** 2
    cuts = torch.rand(voices.shape, device=voices.device) < chance
    cuts[:, 0] = True
    spoken = voices >= 0
    runs, voices = cuts.flatten().cumsum(0)[spoken.flatten()], voices[spoken]
    keys, members, frames = torch.unique(runs * 10_000 + voices, return_inverse=True, return_counts=True)
    sums = torch.zeros(len(keys), WIDTH, device=voices.device).index_add(0, members, vectors[spoken].float())
    return sums, keys % 10_000, frames


def fit(head: nn.Module, inputs: Tensor, voices: Tensor, steps: int, crops: int, rate: float) -> None:
    """`inputs` and `voices` hold all scenes end to end, a row for each frame."""
    device = inputs.device
    centres = nn.Parameter(0.05 * torch.randn(int(voices.max()) + 1, WIDTH, device=device))
    optimiser = torch.optim.AdamW([*head.to(device).train().parameters(), centres], rate, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.1)
    for step in range(steps):
        places = torch.randint(len(voices) - CROP_FRAMES, (crops, 1), device=device)
        places = places + torch.arange(CROP_FRAMES, device=device)
        with torch.autocast(device.type, torch.bfloat16):
            vectors = head(head.disturb(inputs[places].flatten(1, -2).float()))
        sums, whose, frames = stretches(vectors, voices[places].long())
        cosines = functional.normalize(sums) @ functional.normalize(centres).T
        margins = MARGIN * (frames / 12).clamp(max=1)[:, None] * functional.one_hot(whose, len(centres))
        losses = functional.cross_entropy(SHARPNESS * (cosines - margins), whose, reduction="none")
        loss = (losses * frames.sqrt()).sum() / frames.sqrt().sum()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % (steps // 10) == 0:
            log.info("step %d of %d: loss %.2f", step, steps, loss.item())
    head.cpu().eval()
