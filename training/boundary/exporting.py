"""Writing a head as wordcue ships it."""

import io
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch

from training.boundary.clips import Example
from training.boundary.network import Head
from training.halving import halved
from wordcue.timing.boundaries import HEAD_VERSION
from wordcue.timing.boundary_inputs import junctions


def export(
    head: Head, example: Example, path: Path, fingerprint: str | None = None, layers: Sequence[int] = ()
) -> None:
    asked = junctions(example.rough)
    inputs = {"mel": example.mel, "letters": asked.letters, "facts": asked.facts, "rough_frames": asked.rough_frames}
    if head.reader and example.layers is not None:
        inputs["layers"] = example.layers.astype(np.float32)
    torch.onnx.export(
        head.eval(),
        tuple(torch.from_numpy(array)[None] for array in inputs.values()),
        traced := io.BytesIO(),  # type: ignore[arg-type]
        input_names=list(inputs),
        output_names=["scores"],
        dynamic_axes={name: {1: f"{name}_length"} for name in (*inputs, "scores")},
        opset_version=17,
        dynamo=False,
    )
    onnx.save(halved(onnx.load_from_string(traced.getvalue())), path)
    record = {"version": HEAD_VERSION, "fingerprint": fingerprint, "layers": list(layers)}
    path.with_suffix(".json").write_text(json.dumps(record) + "\n")
