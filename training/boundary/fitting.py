"""The training loop, and the measure on held-out speakers."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pocketsphinx
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from training.boundary.batches import Roughener, draw
from training.boundary.clips import PHONES, Example
from training.boundary.muon import Muon
from training.boundary.network import Head
from training.boundary.rough_times import spans_ms
from wordcue.timing.boundary_decoding import place
from wordcue.timing.boundary_inputs import junctions, spelling

BATCH = 20
LABEL_SPREAD_FRAMES = 0.8

log = logging.getLogger(__name__)


def fit(head: Head, examples: Sequence[Example], roughen: Roughener, steps: int, rate: float) -> None:
    random, (letters, phones) = np.random.default_rng(steps), _dictionary()
    step_frames = 2 * head.reader.parts if head.reader else 1
    kernels = {module.weight for module in head.modules() if isinstance(module, nn.Conv1d)}
    optimisers = (
        Muon((weight for weight in head.parameters() if weight in kernels), rate, weight_decay=0.1),
        torch.optim.AdamW((weight for weight in head.parameters() if weight not in kernels), rate, weight_decay=0.05),
    )
    head.train()
    losses = []
    for step in range(steps):
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 50, 1, 1.5 * (1 - step / steps))
        batch, entries = draw(examples, BATCH, roughen, step_frames, random), random.integers(len(letters), size=128)
        frames = head.frames(batch["mel"], _thinned(batch["layers"]) if head.reader else None)
        scores = head.scores(frames, batch["letters"], batch["facts"], batch["rough_frames"])
        parts = (
            _boundary_loss(scores, batch["offsets"].flatten(1), head.offsets),
            0.7 * cross_entropy(head.heard_phone(frames).flatten(0, 1), batch["phones"].flatten()).nan_to_num(),
            0.3
            * cross_entropy(
                head.spelt_phones(head.words(letters[entries])).view(-1, len(PHONES)), phones[entries].flatten()
            ),
        )
        head.zero_grad()
        torch.stack(parts).sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(head.parameters(), 2.0)
        for optimiser in optimisers:
            optimiser.step()
        losses.append([part.item() for part in parts])
        if (step + 1) % 200 == 0:
            log.info("step %d: boundary, phone and spelling losses %s", step + 1, np.mean(losses[-200:], 0).round(3))
    head.eval()


@torch.no_grad()
def errors_ms(head: Head, examples: Sequence[Example], roughen: Roughener) -> np.ndarray:
    random, errors = np.random.default_rng(0), []
    for example in examples:
        rough = roughen(example, random)
        asked = junctions(rough)
        inputs = [example.mel, asked.letters, asked.facts, asked.rough_frames]
        inputs += [example.layers.astype(np.float32)] if head.reader and example.layers is not None else []
        scores = head(*(torch.from_numpy(array)[None] for array in inputs)).numpy()
        placed = place(rough, scores[0, 1:-1], asked.rough_frames.ravel()[1:-1])
        errors.append(np.abs(spans_ms(placed) - spans_ms(example.words)).ravel())
    return np.concatenate(errors)


def _thinned(layers: Tensor) -> Tensor:
    """Dropout of channels and of frames: the encoder says so much that the head could learn each clip by heart."""
    batch, length, width = layers.shape
    return layers.float() * ((torch.rand(batch, 1, width) > 0.3) / 0.7) * (torch.rand(batch, length, 1) > 0.05)


def _boundary_loss(scores: Tensor, true_offsets: Tensor, offsets: Tensor) -> Tensor:
    known = ~true_offsets.isnan()
    wanted = (-0.5 * ((offsets - true_offsets[known, None]) / LABEL_SPREAD_FRAMES) ** 2).softmax(1)
    # The floor keeps the teacher's blunders from pulling hard.
    return -(wanted * (scores[known].softmax(1) + 1e-4).log()).sum(1).mean()


def _dictionary() -> tuple[Tensor, Tensor]:
    """A third of CMUdict, its words as the head spells them, and the first two and last two phones of each."""
    lines = Path(pocketsphinx.get_model_path("en-us/cmudict-en-us.dict")).read_text("utf-8").splitlines()
    entries = [(word, phones) for word, *phones in map(str.split, lines[::3]) if word.isalpha() and 1 < len(phones) < 9]
    edges = [[PHONES.index(phone) for phone in (*phones[:2], *phones[-2:])] for _, phones in entries]
    return torch.tensor([spelling(word)[0] for word, _ in entries]), torch.tensor(edges)
