"""Writing a head as wordcue ships it."""

import io
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from training.boundary.clips import Example
from training.boundary.network import Head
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
    onnx.save(_halved(onnx.load_from_string(traced.getvalue())), path)
    record = {"version": HEAD_VERSION, "fingerprint": fingerprint, "layers": list(layers)}
    path.with_suffix(".json").write_text(json.dumps(record) + "\n")


def _halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Weights are stored in float16. ONNX Runtime widens them once, as it loads the graph."""
    for weight in model.graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT and len(weight.dims) > 1:
            name = weight.name
            weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight).astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    return model
