"""The speaker heads: small networks that give each word an embedding of its voice."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordcue.backends.protocol import Layers
from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Audio, Floats
from wordcue.inference.runtime import Session

HEADS_FOLDER = Path(__file__).with_name("heads")
FRAME_MS = 80
FRAME_SAMPLES = FRAME_MS * SAMPLES_PER_MS


@dataclass(frozen=True, slots=True)
class Thresholds:
    """A head's cosines at which two stretches of speech are as likely one person's as two people's."""

    within: float  # one window
    across: float  # windows
    within_noise_ms: float  # speech this short gives an embedding that is half noise
    across_noise_ms: float
    change_cost: float  # of a new speaker in the middle of a phrase, in seconds times cosine


@dataclass(frozen=True, slots=True, eq=False)
class Embeddings:
    """Of one window, a row for each word.

    An encoder hears each voice against the others in its window. That sets them far apart, but differently in each
    window, so one embedding tells people apart within a window and another knows them across windows.
    """

    head: str
    within: NDArray[np.float16]
    across: NDArray[np.float16]


def embed(words: Sequence[Word], audio: Audio, layers: Layers | None) -> Embeddings | None:
    """`words` are timed from the first sample of `audio`, and `layers` are from a pass over all of it."""
    names = {json.loads(path.read_bytes())["fingerprint"]: path.stem for path in HEADS_FOLDER.glob("*.json")}
    if not words or not layers or layers.fingerprint not in names:
        return None
    name = names[layers.fingerprint]
    frames = _session(name)(layers=np.hstack([layers.by_number[number] for number in (4, 6, 8)]))
    spans_ms = np.array([(word.start_ms, word.end_ms) for word in words])
    return Embeddings(name, *(span_means(each, spans_ms).astype(np.float16) for each in frames))


def span_means(frames: Floats, spans_ms: NDArray[np.int_], frame_ms: int = FRAME_MS) -> Floats:
    """The mean over each span. A frame counts by how much of it lies inside."""
    totals = np.cumsum(frames, axis=0, dtype=np.float64) - frames
    starts = np.clip(spans_ms[:, 0] / frame_ms, 0, len(frames) - 0.2)
    edges = np.stack([starts, np.clip(spans_ms[:, 1] / frame_ms, starts + 0.1, len(frames) - 0.01)])
    whole = edges.astype(int)
    before, after = totals[whole] + (edges - whole)[..., None] * frames[whole]
    means: Floats = ((after - before) / (edges[1] - edges[0])[:, None]).astype(np.float32)
    return means


@cache
def thresholds_of(head: str) -> Thresholds:
    return Thresholds(**json.loads((HEADS_FOLDER / f"{head}.json").read_bytes())["thresholds"])


@cache
def _session(head: str) -> Session:
    return Session(HEADS_FOLDER / f"{head}.onnx")
