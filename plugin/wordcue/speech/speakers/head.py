"""The speaker heads: small networks that give each word an embedding of its voice."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordcue.backends.protocol import Layers
from wordcue.core.model import Word
from wordcue.inference.audio import Audio, Floats
from wordcue.inference.runtime import Session
from wordcue.speech.speakers.spectra import FRAME_MS, spectra

HEADS_FOLDER = Path(__file__).with_name("heads")
AUDIO_HEAD = "audio"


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


@dataclass(frozen=True, slots=True)
class Head:
    """NAME.onnx, with this in NAME.json beside it."""

    name: str
    fingerprint: str | None  # of the encoder that it reads; None if it reads the audio
    layers: Sequence[int]
    thresholds: Thresholds


def embed(words: Sequence[Word], audio: Audio, layers: Layers | None) -> Embeddings | None:
    """`words` are timed from the first sample of `audio`, and `layers` are from a pass over all of it."""
    if not words:
        return None
    head = next((head for head in heads().values() if layers and head.fingerprint == layers.fingerprint), None)
    if head and layers:
        name, frames = head.name, np.hstack([layers.by_number[number] for number in head.layers])
    elif AUDIO_HEAD not in heads():
        return None
    else:
        name, frames = AUDIO_HEAD, spectra(audio)
    vectors = _session(name)(frames=frames[None])[0][0]
    spans_ms = np.array([(word.start_ms, word.end_ms) for word in words])
    return Embeddings(name, *(span_means(each, spans_ms).astype(np.float16) for each in vectors.swapaxes(0, 1)))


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
def heads() -> Mapping[str, Head]:
    records = {path.stem: json.loads(path.read_bytes()) for path in HEADS_FOLDER.glob("*.json")}
    return {
        name: Head(name, record["fingerprint"], record["layers"], Thresholds(**record["thresholds"]))
        for name, record in records.items()
    }


@cache
def _session(head: str) -> Session:
    return Session(HEADS_FOLDER / f"{head}.onnx")
