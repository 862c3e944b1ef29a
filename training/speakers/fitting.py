"""Teaching a head to tell apart the voices of a scene, and to name each voice in any scene."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from training.speakers.network import WIDTH

STEPS_PER_FRAME = 8
MOST_VOICES = 4096
WITHIN_COSINE, WITHIN_SHARPNESS = 0.55, 10
ACROSS_MARGIN, ACROSS_SHARPNESS = 0.1, 16

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Plan:
    steps: int
    scenes: int  # in a step
    crops: int  # from each scene
    crop_frames: int
    rate: float
    decay: float
    across_weight: float


@dataclass(frozen=True, slots=True)
class Frames:
    """All scenes end to end."""

    inputs: Tensor
    voices: Tensor
    lengths: Tensor  # of each scene

    @classmethod
    def of(cls, scenes: Iterable[tuple[NDArray[np.float16], NDArray[np.int16]]], device: str) -> "Frames":
        """From each scene's inputs, a row for each frame, and its voices, one for each step."""
        pairs = [(torch.from_numpy(inputs), frame_voices(voices, len(inputs))) for inputs, voices in scenes]
        inputs, voices = zip(*pairs, strict=True)
        parts = torch.cat(inputs), torch.from_numpy(np.concatenate(voices)).long(), torch.tensor(list(map(len, voices)))
        return cls(*(part.to(device) for part in parts))

    def draw(self, plan: Plan) -> Tensor:
        """Frame numbers, as scenes by crops by frames."""
        device = self.lengths.device
        scenes = torch.randint(len(self.lengths), (plan.scenes, 1), device=device)
        room = (self.lengths[scenes] - plan.crop_frames).clamp(min=0)
        starts = self.lengths.cumsum(0)[scenes] - self.lengths[scenes]
        starts = starts + (torch.rand(plan.scenes, plan.crops, device=device) * room).long()
        return (starts[..., None] + torch.arange(plan.crop_frames, device=device)).clamp(max=len(self.voices) - 1)


def frame_voices(voices: NDArray[np.int16], frames: int) -> NDArray[np.int16]:
    """Who speaks in the middle of each frame."""
    return voices[np.minimum(np.arange(frames) * STEPS_PER_FRAME + STEPS_PER_FRAME // 2, len(voices) - 1)]


def fit(head: nn.Module, frames: Frames, plan: Plan) -> None:
    device = frames.inputs.device
    centres = nn.Parameter(0.05 * torch.randn(int(frames.voices.max()) + 1, WIDTH, device=device))
    groups = [{"params": head.to(device).train().parameters()}, {"params": [centres], "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, weight_decay=plan.decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [plan.rate, 4 * plan.rate], plan.steps, pct_start=0.1)
    for step in range(plan.steps):
        places = frames.draw(plan)
        with torch.autocast(device.type, torch.bfloat16):
            vectors = head(frames.inputs[places.flatten(0, 1)].bfloat16()).unflatten(0, places.shape[:2])
        voices = frames.voices[places]
        within, across = _within_loss(vectors[..., 0, :], voices), _across_loss(vectors[..., 1, :], voices, centres)
        optimiser.zero_grad()
        (within + plan.across_weight * across).backward()
        optimiser.step()
        schedule.step()
        if (step + 1) % (plan.steps // 5) == 0:
            log.info("step %d of %d: loss %.3f within, %.2f across", step + 1, plan.steps, within.item(), across.item())
    head.cpu().eval()


def _stretches(vectors: Tensor, voices: Tensor, cuts: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Each voice's speech between two cuts: its direction, voice, scene, and weight."""
    cuts[:, 0, 0] = True
    spoken, parts = voices >= 0, cuts.flatten().cumsum(0).view_as(cuts)
    keys, members, frames = torch.unique(
        (parts * MOST_VOICES + voices)[spoken], return_inverse=True, return_counts=True
    )
    sums = torch.zeros(len(keys), WIDTH, device=voices.device).index_add(0, members, vectors[spoken])
    scenes = torch.searchsorted(parts[:, -1, -1].contiguous(), keys // MOST_VOICES)
    return functional.normalize(sums), keys % MOST_VOICES, scenes, frames.clamp(max=16).sqrt()


def _within_loss(vectors: Tensor, voices: Tensor) -> Tensor:
    """Stretches about as long as a word or two, in pairs from one scene."""
    cuts = torch.rand(voices.shape, device=voices.device) < 0.15
    cuts[..., 0] = True
    directions, whose, scenes, weights = _stretches(vectors, voices, cuts)
    is_same, weights = whose[:, None] == whose, (weights[:, None] * weights * (scenes[:, None] == scenes)).triu(1)
    logits = WITHIN_SHARPNESS * (directions @ directions.T - WITHIN_COSINE)
    losses = weights * functional.binary_cross_entropy_with_logits(logits, is_same.float(), reduction="none")
    return sum((losses * kind).sum() / ((weights * kind).sum() + 1) for kind in (is_same, ~is_same))


def _across_loss(vectors: Tensor, voices: Tensor, centres: Tensor) -> Tensor:
    """Longer stretches, against a centre for every voice."""
    cuts = (
        torch.rand(voices.shape, device=voices.device) < 0.1 * torch.rand(len(voices), 1, 1, device=voices.device) ** 2
    )
    directions, whose, _, weights = _stretches(vectors, voices, cuts)
    cosines = directions @ functional.normalize(centres).T - ACROSS_MARGIN * functional.one_hot(whose, len(centres))
    return (
        functional.cross_entropy(ACROSS_SHARPNESS * cosines, whose, reduction="none") * weights
    ).sum() / weights.sum()
