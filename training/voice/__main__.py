"""Trains the detector of voice, singing and music on the banks that `training.voice.corpus` made.

    python -m training.voice BANKS plugin/wordcue/inference/voice.onnx [--steps N] [--batch N]

The defaults are the shipped file's recipe, which takes minutes of one core: too little for it to replace Silero. That
file was trained with the convolutions in bfloat16, and this script has itself run for only a few steps.
"""

import argparse
import io
import random
from collections import deque
from pathlib import Path

import onnx
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim import swa_utils

from training.halving import halved
from training.voice.network import Detector, power_spectra
from training.voice.scenes import Scenes
from wordcue.inference.detector import LOOKAHEAD_FRAMES, STATE_SHAPE
from wordcue.inference.vad import FRAME_SAMPLES

MISS_COST = 2.0  # a missed voice loses words, while a false one mostly costs time
KEPT_SCENES, CROP_FRAMES = 1500, 64
OUTPUT_WEIGHTS = (1.0, 0.4, 0.25)


def train(scenes: Scenes, steps: int, batch: int) -> Detector:
    """Scenes cost more to make than to learn from, so each step takes short crops from the latest ones."""
    detector = Detector().to(memory_format=torch.channels_last)
    averaged = swa_utils.AveragedModel(detector, multi_avg_fn=swa_utils.get_ema_multi_avg_fn(0.99), use_buffers=True)
    optimiser = torch.optim.AdamW(detector.parameters(), 3e-3, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / 40, 1, (1000 / (n + 1)) ** 0.5))
    miss_costs, weights = torch.tensor([MISS_COST, 1, 1]), torch.tensor(OUTPUT_WEIGHTS)
    latest: deque[tuple[Tensor, Tensor]] = deque(maxlen=KEPT_SCENES)
    recent = torch.zeros(len(weights))
    for step in range(steps):
        for _ in range(step % 2 if step else 8):
            audio, labels = scenes.batch(batch // 6)
            latest.extend(zip(detector.mel(power_spectra(audio)), labels, strict=True))
        mel, labels = map(torch.stack, zip(*(_crop(*scene) for scene in random.choices(latest, k=batch)), strict=True))
        losses = functional.binary_cross_entropy_with_logits(
            detector.logits(mel)[0][:, LOOKAHEAD_FRAMES:],
            labels[:, :-LOOKAHEAD_FRAMES],
            pos_weight=miss_costs,
            reduction="none",
        ).mean((0, 1))
        optimiser.zero_grad()
        (losses @ weights).backward()
        torch.nn.utils.clip_grad_norm_(detector.parameters(), 1)
        optimiser.step()
        schedule.step()
        averaged.update_parameters(detector)
        recent = recent.lerp(losses.detach(), 0.01)
        if step % 250 == 249:
            print(f"step {step + 1}: {recent.cpu().numpy().round(4)}", flush=True)
    return averaged.module


def _crop(mel: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    first = max(random.randrange(-20, len(labels) - CROP_FRAMES), 0)  # often the very start, with silence before it
    context = len(mel) - 2 * len(labels)
    return mel[2 * first : 2 * (first + CROP_FRAMES) + context], labels[first : first + CROP_FRAMES]


def export(detector: Detector, path: Path) -> None:
    torch.onnx.export(
        detector.cpu().eval(),
        (power_spectra(torch.zeros(1, 8 * FRAME_SAMPLES)), torch.zeros(STATE_SHAPE)),
        traced := io.BytesIO(),
        input_names=["power", "state"],
        output_names=["ratings", "next_state"],
        dynamic_axes={"power": {1: "spectra"}, "ratings": {1: "frames"}},
        opset_version=17,
        dynamo=False,
    )
    onnx.save(halved(onnx.load_from_string(traced.getvalue())), path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("banks", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--steps", type=int, default=1750)
    parser.add_argument("--batch", type=int, default=24)
    options = parser.parse_args()
    torch.manual_seed(0)
    random.seed(0)
    with torch.device("cuda" if torch.cuda.is_available() else "cpu"):
        detector = train(Scenes(options.banks, 16, repeats=2), options.steps, options.batch)
    export(detector, options.output)


if __name__ == "__main__":
    main()
