"""Writing the head as wordcue ships it."""

import io
import json
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn


def export(head: nn.Module, example: Tensor, path: Path, fingerprint: str, layers: Sequence[int]) -> None:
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
    quantize_dynamic(onnx.load_from_string(traced.getvalue()), path, per_channel=True, reduce_range=True)
    record = {"fingerprint": fingerprint, "layers": list(layers)}
    path.with_suffix(".json").write_text(json.dumps(record) + "\n")
