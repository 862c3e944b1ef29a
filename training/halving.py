"""Halving the size of a shipped ONNX file."""

import numpy as np
import onnx
from onnx import helper, numpy_helper


def halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Weights are stored in float16. ONNX Runtime widens them once, as it loads the graph."""
    for weight in model.graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT and len(weight.dims) > 1:
            name = weight.name
            weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight).astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    return model
