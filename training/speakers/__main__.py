"""Train the speaker head.

    python -m training.speakers SHARED_FOLDER

The folder holds speech/training, speech/training-accented and sounds/training.
"""

import logging
import pickle
from pathlib import Path

import click
import torch

from training.speakers.corpus import Corpus
from training.speakers.exporting import export
from training.speakers.fitting import Frames, Plan, fit
from training.speakers.network import EncoderHead
from wordcue.backends.parakeet.config import TAPPED_LAYERS
from wordcue.speech.speakers.head import HEAD_PATH

PARTS = 24
PLAN = Plan(steps=1500, scenes=16, crops=16, crop_frames=4, rate=2e-3, decay=0.3, across_weight=0.15)


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=click.Path(path_type=Path), default=Path("build/speakers"), help="Keeps the scenes.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=HEAD_PATH)
def main(shared: Path, work: Path, out: Path) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    corpus, device = Corpus(shared, work), "cuda" if torch.cuda.is_available() else "cpu"
    scenes = [scene for number in range(PARTS) for scene in pickle.loads(corpus.part(number).read_bytes())]

    frames = Frames.of(scenes, device)
    sample = frames.inputs[::20].float().cpu()
    torch.manual_seed(0)
    fit(head := EncoderHead(sample.mean(0), sample.std(0)), frames, PLAN)
    export(head, sample[:50], out, corpus.encoder.config.fingerprint, TAPPED_LAYERS)


if __name__ == "__main__":
    main()
