"""Make the character heads that ship with the Whisper backend.

    python -m training.whisper_heads SPEECH WORK base small large-v3-turbo

SPEECH holds the `training` and `nonspeech` recordings. WORK keeps the labels and the encoder's output between runs.
The word times are those that the boundary head learns from; the fitting is that of `wordcue train-head`.
"""

import argparse
import hashlib
import logging
import string
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from training.boundary import clips, corpus
from training.boundary.augmenting import augment
from training.boundary.stages import Stages
from wordcue.backends.parakeet import DEFAULT_MODEL as RECOGNISER
from wordcue.backends.whisper.head import BLANK, SPACE, Alphabet
from wordcue.backends.whisper.head_files import SHIPPED_FOLDER, write_head
from wordcue.backends.whisper.onnx_network import OnnxEncoded, OnnxNetwork
from wordcue.inference.audio import SAMPLES_PER_MS, Floats
from wordcue.pipeline.head_training import fit_head
from wordcue.pipeline.head_training.calibrating import errors_ms
from wordcue.pipeline.head_training.examples import Clip, Example, encode_clips

LATIN = Alphabet((BLANK, SPACE, *string.ascii_lowercase), romanised=True)
SYNTHETIC_CLIPS = 40

log = logging.getLogger(__name__)


class KeptEncoder(OnnxNetwork):
    """Encodes each window once, however often the heads are fitted."""

    def __init__(self, model: str, work: Path) -> None:
        super().__init__(model)
        self.folder = work / f"whisper-{self.config.fingerprint}"
        self.folder.mkdir(parents=True, exist_ok=True)

    def encode(self, mel: Floats, frames: int | None = None) -> OnnxEncoded:
        """Always in full, with no frames merged."""
        path = self.folder / f"{hashlib.sha256(mel.tobytes()).hexdigest()[:16]}.npy"
        if not path.exists():
            np.save(path, super().encode(mel).features.astype(np.float16))
        return OnnxEncoded(self, features := np.load(path), np.arange(len(features)))


def ending(clip: clips.Clip) -> clips.Clip:
    """The last three to six seconds, from the quietest place. Many voices teach more than long recordings."""
    power = np.square(clip.audio[: len(clip.audio) // SAMPLES_PER_MS * SAMPLES_PER_MS]).reshape(-1, SAMPLES_PER_MS)
    loudness = np.convolve(power.sum(axis=1), np.ones(160), "same")
    if len(loudness) <= 6000:
        return clip
    cut_ms = len(loudness) - 6000 + int(loudness[-6000:-3000].argmin())
    words = [word for word in clip.words if word.middle_ms > cut_ms]
    moved = (replace(word, start_ms=max(word.start_ms - cut_ms, 0), end_ms=word.end_ms - cut_ms) for word in words)
    return clips.Clip(clip.name, clip.audio[cut_ms * SAMPLES_PER_MS :], tuple(moved))


def varied(english: Sequence[clips.Clip], speech: Path) -> list[clips.Clip]:
    """The endings and some synthetic speech in other languages, two in three of them with noise, music or echo."""
    random, backgrounds = np.random.default_rng(0), corpus.backgrounds(speech)
    synthetic = corpus.synthetic(random, rounds=1)
    spread = [synthetic[index] for index in np.linspace(0, len(synthetic) - 1, SYNTHETIC_CLIPS).astype(int)]
    chosen = [*map(ending, english), *spread]
    return [augment(clip, backgrounds, random) if index % 3 else clip for index, clip in enumerate(chosen)]


def encoded(network: OnnxNetwork, speech: Sequence[clips.Clip]) -> list[Example]:
    return list(encode_clips(network, (Clip(clip.audio, clip.words, timed=True) for clip in speech)))


def make_head(
    size: str, english: Sequence[clips.Clip], endings: Sequence[clips.Clip], held_out: set[str], work: Path
) -> None:
    model = f"openai/whisper-{size}"
    network = KeptEncoder(model, work)
    examples = encoded(network, [*endings, *english])
    unseen = {clip.words for clip in (*english, *endings) if clip.name in held_out}
    head = fit_head([each for each in examples if each.words not in unseen], LATIN, model, network.config)
    shift_ms = np.array([head.calibration.start_ms, head.calibration.end_ms])
    errors = np.concatenate([errors_ms(head, each) + shift_ms for each in examples if each.words in unseen])
    log.info("%s: %.1f ms from the labels of held-out speakers; %s", model, np.abs(errors).mean(), head.calibration)
    write_head(head, SHIPPED_FOLDER / f"whisper-{size}.safetensors", force=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("speech", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("sizes", nargs="+")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    SHIPPED_FOLDER.mkdir(exist_ok=True)
    stages = Stages(arguments.speech, arguments.work, RECOGNISER)
    endings = varied(stages.english, arguments.speech)
    for size in arguments.sizes:
        make_head(size, stages.english, endings, stages.held_out, arguments.work)


if __name__ == "__main__":
    main()
