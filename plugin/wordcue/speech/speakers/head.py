"""The speaker head: a small network on Parakeet's layers that gives each word an embedding of its voice."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordcue.backends.parakeet.config import FRAME_MS
from wordcue.backends.protocol import Layers
from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Audio, Floats
from wordcue.inference.runtime import Session

HEAD_PATH = Path(__file__).with_name("heads") / "parakeet-tdt-0.6b-v3.onnx"

ReadLayers = Callable[[Audio], Layers]


@dataclass(frozen=True, slots=True, eq=False)
class Embeddings:
    """Of one window, a row for each word.

    The encoder hears each voice against the others in its window. That sets them far apart, but differently in each
    window, so one embedding tells people apart within a window and another knows them across windows.
    """

    within: NDArray[np.float16]
    across: NDArray[np.float16]


def embed(
    words: Sequence[Word], audio: Audio, layers: Layers | None, stand_in: ReadLayers | None = None
) -> Embeddings | None:
    """`words` are timed from the first sample of `audio`, and `layers` are from the backend's pass over all of it."""
    if not words or len(audio) < FRAME_MS * SAMPLES_PER_MS:
        return None
    fingerprint, numbers = _encoder()
    if stand_in and (not layers or layers.fingerprint != fingerprint):
        layers = stand_in(audio)
    if not layers or layers.fingerprint != fingerprint:
        return None
    (vectors,) = _session()(frames=np.hstack([layers.by_number[number] for number in numbers])[None])
    spans_ms = np.array([(word.start_ms, word.end_ms) for word in words])
    return Embeddings(*(span_means(each, spans_ms).astype(np.float16) for each in vectors[0].swapaxes(0, 1)))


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
def _encoder() -> tuple[str, list[int]]:
    """The fingerprint of the one that the head was trained on, and the layers that it reads."""
    record = json.loads(HEAD_PATH.with_suffix(".json").read_bytes())
    return record["fingerprint"], record["layers"]


@cache
def _session() -> Session:
    return Session(HEAD_PATH)
