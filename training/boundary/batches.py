"""Examples, and the batches of short excerpts that are drawn from them."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from training.boundary.augmenting import Random
from training.boundary.clips import PHONES, UNLABELLED, Clip, Example
from training.boundary.rough_times import spans_ms
from wordcue.core.model import Word
from wordcue.timing.boundary_inputs import FRAME_MS, MEL_BANDS, NOTHING, REACH_FRAMES, UNKNOWN, junctions, log_mel

EXCERPT_FRAMES = 320

Roughener = Callable[[Example, Random], list[Word]]


def example(clip: Clip) -> Example:
    mel = log_mel(clip.audio)
    ids = np.array([*(PHONES.index(phone.name) for phone in clip.phones), UNLABELLED])
    phones = ids[np.searchsorted([phone.end_ms for phone in clip.phones], np.arange(len(mel)) * FRAME_MS)]
    return Example(clip.name, clip.words, clip.rough, mel, phones)


def draw(examples: Sequence[Example], size: int, roughen: Roughener, step: int, random: Random) -> dict[str, Tensor]:
    """`step` is the number of frames in one of the encoder's."""
    excerpts = [_excerpt(examples[index], roughen, step, random) for index in random.integers(len(examples), size=size)]
    padding = {"phones": UNLABELLED, "offsets": torch.nan}
    return {
        name: pad_sequence([torch.from_numpy(one[name]) for one in excerpts], True, padding.get(name, 0))
        for name in excerpts[0]
    }


def _excerpt(example: Example, roughen: Roughener, step: int, random: Random) -> dict[str, np.ndarray]:
    spare = max(len(example.mel) - EXCERPT_FRAMES, 0)
    first = int(np.clip(random.integers(-80, spare + 80), 0, spare)) // step * step  # a clip's ends get their share
    frames = slice(first, first + EXCERPT_FRAMES)
    mel = example.mel[frames]
    asked = junctions(roughen(example, random))
    true = np.pad(spans_ms(example.words).ravel(), 1, constant_values=np.nan).reshape(-1, 2) / FRAME_MS
    offsets = true - asked.rough_frames
    visible = (true >= first + 4) & (true < first + len(mel) - 4) & (np.abs(offsets) < REACH_FRAMES)
    rows = visible.any(axis=1)
    excerpt = {
        "mel": _recoloured(mel, random),
        "phones": example.phones[frames],
        "letters": _misspelt(asked.letters[rows], random),
        "facts": asked.facts[rows],
        "rough_frames": asked.rough_frames[rows] - first,
        "offsets": np.where(visible, offsets, np.nan)[rows].astype(np.float32),
    }
    if example.layers is not None:
        excerpt["layers"] = example.layers[first // step : frames.stop // step]
    return excerpt


def _recoloured(mel: np.ndarray, random: Random) -> np.ndarray:
    """Another voice and microphone: stretched along frequency, filtered, and perhaps with a band lost."""
    bands = np.arange(MEL_BANDS)
    places = (bands + np.interp(bands, [0, 16, MEL_BANDS], [0, *random.uniform(-1.5, 1.5, 2)])).clip(0, MEL_BANDS - 1)
    mel = mel @ np.maximum(1 - np.abs(bands[:, None] - places), 0).astype(np.float32)
    mel += random.normal(0, 0.2) + np.interp(bands, np.linspace(0, MEL_BANDS, 6), random.normal(0, 0.2, 6))
    lost = random.integers(MEL_BANDS)
    mel[:, lost : lost + random.integers(7)] = mel.mean()
    return mel


def _misspelt(letters: np.ndarray, random: Random) -> np.ndarray:
    """Digits and ideographs have no letters to go by, and a misheard or foreign word has misleading ones."""
    luck = random.random((*letters.shape[:2], 1))
    unknown = (luck < 0.07) | (random.random() < 0.05)
    letters = np.where(luck > 0.97, random.permutation(letters), letters)
    return np.where(unknown & (letters != NOTHING), UNKNOWN, letters)
