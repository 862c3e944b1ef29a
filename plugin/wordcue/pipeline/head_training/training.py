"""Training the head's weights with the CTC loss. This alone needs torch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from wordcue.backends.whisper.config import FRAME_MS
from wordcue.backends.whisper.head import BLANK, SPACE, Alphabet
from wordcue.core.progress import OnProgress, Progress
from wordcue.inference.audio import Floats
from wordcue.pipeline.head_training.examples import Example

HIDDEN_WIDTH, MIX_LAYERS, MIX_FRAMES = 128, 2, 5
BATCH_FRAMES = 1500
STEPS, FEWEST_EPOCHS, MOST_EPOCHS = 1800, 4, 60  # when no number of epochs is given
LEARNING_RATE, WEIGHT_DECAY, DROPOUT = 4e-3, 0.1, 0.15
# Left alone, CTC marks each letter with one frame and fills the rest with blanks. At this price letters fill a word.
BLANK_COST = 3.0
EDGE_SPREAD_MS, EDGE_WEIGHT = 14, 2.0


class _Layers(nn.Module):
    """The same sums as `Head`, under the same names."""

    def __init__(self, width: int, symbol_count: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, HIDDEN_WIDTH)
        self.mix = nn.ModuleList(
            nn.Conv1d(HIDDEN_WIDTH, HIDDEN_WIDTH, MIX_FRAMES, padding="same") for _ in range(MIX_LAYERS)
        )
        self.out = nn.Linear(HIDDEN_WIDTH, symbol_count)
        self.edges = nn.Linear(HIDDEN_WIDTH, 2)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        x = self.project(features)
        for mix in self.mix:
            x = x + mix(functional.dropout(x.relu(), DROPOUT).T).T
        return self.out(x).log_softmax(-1), self.edges(x)


@dataclass(frozen=True, slots=True)
class _Lesson:
    """One example's targets. With word times each word is a stretch of its own; without, the whole text is one."""

    example: Example
    stretches: list[tuple[range, list[int]]]
    pauses: Tensor  # by frame
    edges: Tensor | None


def train(
    examples: Sequence[Example], alphabet: Alphabet, epochs: int | None, on_progress: OnProgress
) -> dict[str, Floats]:
    lessons = [_lesson(example, alphabet) for example in examples]
    random = np.random.default_rng(0)
    sample = np.concatenate([examples[i].features for i in random.permutation(len(examples))[:60]], dtype=np.float32)
    mean, scale = torch.from_numpy(sample.mean(axis=0)), torch.from_numpy(1 / (sample.std(axis=0) + 1e-3))
    epochs = epochs or min(max(STEPS // len(_batches(lessons, random)), FEWEST_EPOCHS), MOST_EPOCHS)
    batches = [batch for _ in range(epochs) for batch in _batches(lessons, random)]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        layers = _Layers(len(mean), len(alphabet.symbols))
        optimiser = torch.optim.AdamW(layers.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, len(batches) + 1, pct_start=0.15)
        for done, batch in enumerate(batches):
            on_progress(Progress("Training the head", done, len(batches)))
            features = [
                (torch.tensor(lesson.example.features).float() - mean) * functional.dropout(scale, DROPOUT)
                for lesson in batch
            ]
            sizes = [len(each) for each in features]
            letters, edges = (output.split(sizes) for output in layers(torch.cat(features)))
            loss = sum(_loss(*each, alphabet) for each in zip(batch, letters, edges, strict=True)) / sum(sizes)
            optimiser.zero_grad()
            torch.autograd.backward(torch.as_tensor(loss))
            nn.utils.clip_grad_norm_(layers.parameters(), 1.0)
            optimiser.step()
            schedule.step()
    weights = layers.state_dict()
    weights["project.weight"] *= scale
    weights["project.bias"] -= weights["project.weight"] @ mean
    has_edges = any(example.timed for example in examples)
    return {name: weight.numpy() for name, weight in weights.items() if has_edges or not name.startswith("edges")}


def _batches(lessons: Sequence[_Lesson], random: np.random.Generator) -> list[list[_Lesson]]:
    batches: list[list[_Lesson]] = [[]]
    for index in random.permutation(len(lessons)):
        if sum(len(lesson.pauses) for lesson in batches[-1]) >= BATCH_FRAMES:
            batches.append([])
        batches[-1].append(lessons[index])
    return batches


def _lesson(example: Example, alphabet: Alphabet) -> _Lesson:
    frames, space = len(example.features), alphabet.ids[SPACE]
    spellings = [alphabet.spell(word.text) for word in example.words]
    if not example.timed:
        text = [space, *(letter for spelling in spellings for letter in (*spelling, space))]
        return _Lesson(example, [(range(frames), text)], torch.from_numpy(example.pauses()), None)
    times_ms = np.array([(word.start_ms, word.end_ms) for word in example.words]).reshape(-1, 2)
    spans = [range(*span) for span in np.rint(times_ms / FRAME_MS).astype(int).clip(0, frames)]
    pauses = torch.ones(frames, dtype=torch.bool)
    for span in spans:
        pauses[span.start : span.stop] = False
    distances_ms = np.abs(FRAME_MS * np.arange(frames)[:, None, None] - times_ms).min(axis=1, initial=10**6)
    edges = torch.from_numpy(np.exp(-0.5 * (distances_ms / EDGE_SPREAD_MS) ** 2)).float()
    return _Lesson(example, [each for each in zip(spans, spellings, strict=True) if each[0]], pauses, edges)


def _loss(lesson: _Lesson, letters: Tensor, edges: Tensor, alphabet: Alphabet) -> Tensor:
    blank, space = alphabet.ids[BLANK], alphabet.ids[SPACE]
    loss = -letters[lesson.pauses, space].sum()
    if lesson.edges is not None:
        loss = loss + EDGE_WEIGHT * functional.binary_cross_entropy_with_logits(edges, lesson.edges, reduction="sum")
    if not lesson.stretches:
        return loss
    is_letter = torch.tensor([symbol not in (BLANK, SPACE) for symbol in alphabet.symbols])
    scores = torch.column_stack([letters, letters[:, is_letter].logsumexp(-1)])  # the wildcard comes last
    scores = scores - BLANK_COST * (torch.arange(scores.shape[1]) == blank)
    # Torch's gradient is right only for scores that sum to one, so their sum is taken out and put back.
    totals = scores.logsumexp(-1, keepdim=True)
    spans, spellings = zip(*lesson.stretches, strict=True)
    lengths = torch.tensor([len(span) for span in spans])
    offsets = torch.arange(int(lengths.max()))[:, None]
    frames = (torch.tensor([span.start for span in spans]) + offsets).clamp(max=len(letters) - 1)
    losses = functional.ctc_loss(
        (scores - totals)[frames],
        torch.tensor([letter for spelling in spellings for letter in spelling]),
        lengths,
        torch.tensor([len(spelling) for spelling in spellings]),
        blank,
        reduction="none",
        zero_infinity=True,  # a word too short for its letters teaches nothing
    )
    return loss + losses.sum() - (totals[frames, 0] * (offsets < lengths) * (losses > 0)).sum()
