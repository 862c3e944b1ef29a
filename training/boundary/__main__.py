"""Train both boundary heads.

    python -m training.boundary SPEECH_FOLDER

The folder holds training/*.opus and nonspeech/*.ogg. Needs eSpeak NG, and Festival with its kal voice.
"""

import logging
from collections.abc import Sequence
from pathlib import Path

import click
import torch

from training.boundary.batches import Roughener
from training.boundary.clips import Example
from training.boundary.exporting import export
from training.boundary.fitting import errors_ms, fit
from training.boundary.network import EncoderReader, Head
from training.boundary.rough_times import as_recognised, from_anywhere
from training.boundary.stages import Stages
from wordcue.backends.parakeet import DEFAULT_MODEL
from wordcue.backends.parakeet.config import TAPPED_LAYERS
from wordcue.timing.boundaries import AUDIO_HEAD, HEADS_FOLDER

AUDIO_COPIES, AUDIO_STEPS, AUDIO_RATE = 8, 3000, 5e-3
ENCODER_COPIES, ENCODER_STEPS, ENCODER_RATE = 4, 1200, 2e-3

log = logging.getLogger(__name__)


def train(
    head: Head, copies: Sequence[list[Example]], held_out: set[str], roughen: Roughener, steps: int, rate: float
) -> None:
    fit(head, [example for copy in copies for example in copy if example.name not in held_out], roughen, steps, rate)
    for name, copy in zip(("clean", "altered"), copies, strict=False):
        errors = errors_ms(head, [example for example in copy if example.name in held_out], roughen)
        log.info(
            "held-out speakers, %s: %.1f ms from the teacher, %.1f%% within 50 ms",
            name,
            errors.mean(),
            100 * (errors <= 50).mean(),
        )


@click.command(help=__doc__)
@click.argument("speech", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=click.Path(path_type=Path), default=Path("build/boundary"), help="Keeps each stage.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=HEADS_FOLDER)
@click.option("--model", default=DEFAULT_MODEL, help="The Parakeet checkpoint whose encoder the second head reads.")
def main(speech: Path, work: Path, out: Path, model: str) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    out.mkdir(parents=True, exist_ok=True)
    stages = Stages(speech, work, model)
    torch.manual_seed(0)
    head = Head()
    if (audio_weights := work / "audio.pt").exists():
        head.load_state_dict(torch.load(audio_weights, weights_only=True))
    else:
        copies = [stages.examples(copy) for copy in range(AUDIO_COPIES)]
        torch.manual_seed(0)
        train(head, copies, stages.held_out, from_anywhere, AUDIO_STEPS, AUDIO_RATE)
        torch.save(head.state_dict(), audio_weights)
    export(head, stages.examples(0)[0], out / f"{AUDIO_HEAD}.onnx")

    copies = [stages.encoded_examples(copy) for copy in range(ENCODER_COPIES)]
    torch.manual_seed(0)
    head.reader = EncoderReader(copies[0][0].layers.shape[1], stages.encoder.frame_ms // 20)
    train(head, copies, stages.held_out, as_recognised, ENCODER_STEPS, ENCODER_RATE)
    export(head, copies[0][0], out / f"{Path(model).name}.onnx", stages.encoder.shape.fingerprint, TAPPED_LAYERS)


if __name__ == "__main__":
    main()
