"""Find the feed-forward neurons of Parakeet v3 that never fire, on any kind of speech in any of its languages.

    python -m training.pruning SPEECH_FOLDER

SPEECH_FOLDER holds training/, meetings/ and nonspeech/. Needs ffmpeg and espeak-ng; takes two minutes on one core.
"""

import subprocess
import sys
import tempfile
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import numpy as np

from wordcue import Source
from wordcue.backends import Audio
from wordcue.backends.parakeet import DEFAULT_MODEL, idle_neurons
from wordcue.backends.parakeet.config import MAX_WINDOW_MS
from wordcue.backends.parakeet.export import Encoder, fingerprint
from wordcue.backends.parakeet.network import OnnxNetwork
from wordcue.core.progress import ignore_progress
from wordcue.inference.checkpoint import Checkpoint
from wordcue.inference.download import download
from wordcue.inference.graph import Graph
from wordcue.inference.runtime import Session
from wordcue.media.audio import read_audio
from wordcue.media.level import even_out
from wordcue.speech.windows import speech_windows

# Of an average neuron's share in its block's output. At 0.05 the encoder strays further than in plain int8.
IDLE_SHARE = 0.015
KEPT_MULTIPLE = 32  # the int8 kernels' width
RECORDED_KINDS = ("read", "meetings", "telephone", "noisy")
BACKGROUNDS = ("music-sugar-plum", "city", "storm")


class WatchedEncoder(Encoder):
    """Keeps every neuron, and also gives the sum and the sum of squares of each."""

    def __init__(self, checkpoint: Checkpoint, graph: Graph) -> None:
        super().__init__(checkpoint, graph, {})
        self.blocks: list[str] = []

    def neurons(self, x: str, name: str, norm: str, kept: np.ndarray) -> str:
        fired = super().neurons(x, name, norm, kept)
        for reduction in ("ReduceSum", "ReduceSumSquare"):
            self.graph.output(f"{name}.{reduction}", self.graph.op(reduction, fired, [0], keepdims=0))
        self.blocks.append(name)
        return fired


def levelled(path: Path) -> list[Audio]:
    return list(even_out(read_audio(Source(path))))


def speech(folder: Path, scratch: Path) -> Iterator[tuple[str, list[Audio]]]:
    """Audio of each recorded kind, then of each language."""
    clips = sorted((folder / "training").glob("*.opus"))
    yield from (("read", levelled(clip)) for clip in clips[:24])
    yield from (("meetings", levelled(clip)) for clip in sorted((folder / "meetings").glob("trn*.flac")))
    for clip in clips[24:30]:
        narrowing = ["-af", "atempo=1.25,highpass=300", "-ar", "8000", "-c:a", "pcm_mulaw"]
        subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", clip, *narrowing, scratch], check=True)
        yield "telephone", levelled(scratch)
    for clip, name in zip(clips[30:36], cycle(BACKGROUNDS)):
        voice, background = (np.concatenate(levelled(path)) for path in (clip, folder / "nonspeech" / f"{name}.ogg"))
        yield "noisy", [voice + 0.4 * np.resize(background, len(voice))]
    sentences = tomllib.loads(Path(__file__).with_name("sentences.toml").read_text("utf-8"))
    for (language, text), variant in zip(sentences.items(), cycle(["", "+f3", "+m3", "+f2"])):
        subprocess.run(["espeak-ng", "-v", language + variant, "-w", scratch, text], check=True)
        yield language, levelled(scratch)


def watch(checkpoint: Checkpoint, folder: Path) -> tuple[list[str], dict[str, np.ndarray]]:
    """The blocks, and for each kind of speech the mean and mean square of each of their neurons."""
    network = OnnxNetwork(DEFAULT_MODEL)
    sums: dict[str, np.ndarray] = defaultdict(float)
    counts: dict[str, int] = defaultdict(int)
    with tempfile.TemporaryDirectory() as scratch:
        encoder = WatchedEncoder(checkpoint, Graph(Path(scratch, "watched.onnx")))
        encoder.export()
        session = Session(Path(scratch, "watched.onnx"))
        outputs = [f"{block}.{reduction}" for reduction in ("ReduceSum", "ReduceSumSquare") for block in encoder.blocks]
        for kind, chunks in speech(folder, Path(scratch, "clip.wav")):
            for window in speech_windows(chunks, MAX_WINDOW_MS):
                _, frames = network.subsample(window.audio)
                group = kind if kind in RECORDED_KINDS else "languages"
                sums[group] += np.reshape(session(*outputs, frames=frames), (2, len(encoder.blocks), -1))
                counts[group] += len(frames)
    return encoder.blocks, {group: sums[group] / counts[group] for group in sums}


def main(folder: Path) -> None:
    checkpoint = Checkpoint(download(DEFAULT_MODEL, ignore_progress))
    blocks, moments = watch(checkpoint, folder)
    weights = [0.5 / len(RECORDED_KINDS) if group in RECORDED_KINDS else 0.5 for group in moments]
    resting = np.average([mean for mean, _ in moments.values()], axis=0, weights=weights)
    reach = np.array([np.square(checkpoint[f"{block}.linear2.weight"]).sum(axis=0) for block in blocks])
    energies = [(square - 2 * mean * resting + resting**2) * reach for mean, square in moments.values()]
    shares = np.average([energy / energy.mean(axis=1, keepdims=True) for energy in energies], axis=0, weights=weights)
    for values, share in zip(resting, shares, strict=True):
        idle_count = (share < IDLE_SHARE).sum() // KEPT_MULTIPLE * KEPT_MULTIPLE
        values[np.argsort(share)[idle_count:]] = np.nan
    np.savez_compressed(
        idle_neurons.FILE, fingerprint=fingerprint(checkpoint), blocks=blocks, resting=resting.astype(np.float16)
    )
    print(f"{np.isfinite(resting).mean():.1%} of the neurons are idle")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
