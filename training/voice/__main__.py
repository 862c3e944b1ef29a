"""Trains the voice detector on the banks that `training.voice.corpus` made.

    python -m training.voice BANKS plugin/wordcue/inference/voice.onnx [--steps N] [--batch N]

It wants a GPU, on which it takes minutes.
"""

import argparse
import io
import time
from pathlib import Path

import onnx
import torch
from torch.nn import functional

from training.halving import halved
from training.voice.network import Detector, power_spectra
from training.voice.scenes import Scenes
from wordcue.inference.detector import LOOKAHEAD_FRAMES, STATE_SHAPE
from wordcue.inference.vad import FRAME_SAMPLES

MISS_COST = 2.0  # a missed voice loses words, while a false one mostly costs time
OUTPUT_WEIGHTS = (1.0, 0.4, 0.25)


def train(scenes: Scenes, steps: int) -> Detector:
    detector = Detector()
    optimiser = torch.optim.AdamW(detector.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=steps, pct_start=0.1)
    miss_costs, weights = torch.tensor([MISS_COST, 1, 1]), torch.tensor(OUTPUT_WEIGHTS)
    recent, started = torch.zeros(len(weights)), time.monotonic()
    for step in range(steps):
        audio, labels = scenes.batch()
        logits = detector.logits(power_spectra(audio))[0][:, LOOKAHEAD_FRAMES:]
        losses = functional.binary_cross_entropy_with_logits(
            logits, labels[:, :-LOOKAHEAD_FRAMES], pos_weight=miss_costs, reduction="none"
        ).mean((0, 1))
        optimiser.zero_grad()
        (losses @ weights).backward()
        torch.nn.utils.clip_grad_norm_(detector.parameters(), 1)
        optimiser.step()
        schedule.step()
        recent = recent.lerp(losses.detach(), 0.02)
        if step % 200 == 199:
            print(f"step {step + 1}, {time.monotonic() - started:.0f} s: {recent.cpu().numpy().round(4)}", flush=True)
    return detector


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
    parser.add_argument("--steps", type=int, default=6000)
    parser.add_argument("--batch", type=int, default=128)
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.backends.cudnn.benchmark = True
    with torch.device("cuda" if torch.cuda.is_available() else "cpu"):
        detector = train(Scenes(options.banks, options.batch, repeats=8), options.steps)
    export(detector, options.output)


if __name__ == "__main__":
    main()
