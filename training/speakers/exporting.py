"""Writing a head as wordcue ships it."""

import io
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from training.boundary.exporting import _halved
from wordcue.speech.speakers.head import Thresholds


def export(
    head: nn.Module,
    example: Tensor,
    path: Path,
    thresholds: Thresholds,
    fingerprint: str | None = None,
    layers: Sequence[int] = (),
) -> None:
    torch.onnx.export(
        head.eval(),
        (example[None].float(),),
        traced := io.BytesIO(),
        input_names=["frames"],
        output_names=["vectors"],
        dynamic_axes={"frames": {1: "time"}, "vectors": {1: "time"}},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(traced.getvalue())
    if layers:  # beside Parakeet, its time counts
        quantize_dynamic(model, path, per_channel=True, reduce_range=True)
    else:
        onnx.save(_halved(model), path)
    record = {"fingerprint": fingerprint, "layers": list(layers), "thresholds": asdict(thresholds)}
    path.with_suffix(".json").write_text(json.dumps(record) + "\n")
