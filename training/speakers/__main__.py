"""Train both speaker heads.

    python -m training.speakers SHARED_FOLDER

The folder holds speech/training, speech/training-accented and sounds/training.
"""

import logging
import pickle
from pathlib import Path

import click
import numpy as np
import torch

from training.speakers.corpus import Corpus
from training.speakers.exporting import export
from training.speakers.fitting import Frames, Plan, fit
from training.speakers.network import AudioHead, EncoderHead
from wordcue.backends.parakeet import DEFAULT_MODEL
from wordcue.backends.parakeet.config import TAPPED_LAYERS
from wordcue.speech.speakers.head import AUDIO_HEAD, HEADS_FOLDER, Thresholds
from wordcue.speech.speakers.spectra import spectra

PARTS = 30
ENCODER_PLAN = Plan(steps=2000, scenes=16, crops=16, crop_frames=4, rate=2e-3, decay=0.3, across_weight=0.15)
AUDIO_PLAN = Plan(steps=2500, scenes=16, crops=3, crop_frames=20, rate=3e-3, decay=0.1, across_weight=0.3)
# Chosen on conversations of the held-out people, Dutch dialogue, telephone prompts and seven clips of meetings.
ENCODER_THRESHOLDS = Thresholds(within=0.74, across=0.55, within_noise_ms=100, across_noise_ms=300, change_cost=0.25)
AUDIO_THRESHOLDS = Thresholds(within=0.74, across=0.55, within_noise_ms=100, across_noise_ms=300, change_cost=0.25)


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=click.Path(path_type=Path), default=Path("build/speakers"), help="Keeps the scenes.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=HEADS_FOLDER)
def main(shared: Path, work: Path, out: Path) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    out.mkdir(parents=True, exist_ok=True)
    corpus, device = Corpus(shared, work), "cuda" if torch.cuda.is_available() else "cpu"
    scenes = [scene for number in range(PARTS) for scene in pickle.loads(corpus.part(number).read_bytes())]

    frames = Frames.of(((layers, voices) for _, voices, layers in scenes), device)
    sample = frames.inputs[::20].float().cpu()
    torch.manual_seed(0)
    fit(head := EncoderHead(sample.mean(0), sample.std(0)), frames, ENCODER_PLAN)
    path, fingerprint = out / f"{Path(DEFAULT_MODEL).name}.onnx", corpus.encoder.config.fingerprint
    export(head, sample[:50], path, ENCODER_THRESHOLDS, fingerprint, TAPPED_LAYERS)

    frames = Frames.of(
        ((spectra(audio.astype("f4")).astype(np.float16), voices) for audio, voices, _ in scenes), device
    )
    torch.manual_seed(0)
    fit(head := AudioHead(), frames, AUDIO_PLAN)
    export(head, frames.inputs[:50].cpu(), out / f"{AUDIO_HEAD}.onnx", AUDIO_THRESHOLDS)


if __name__ == "__main__":
    main()
