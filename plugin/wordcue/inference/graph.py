"""Writing an int8 ONNX graph straight from a checkpoint, holding one tensor in memory at a time."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from wordcue.inference.audio import Floats

RUNTIME_DOMAIN = "com.microsoft"  # ONNX Runtime's fused operators
OPSET, IR_VERSION = 20, 9
INLINE_BYTES = 16_384
MAPPING_BYTES = 65_536  # tensors aligned to this can be memory-mapped on every system

Operand = str | ArrayLike  # a value in the graph ("" for an input left out), or a constant


def quantise(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Rows of `weight` in int8, with a scale for each.

    Processors without VNNI add each two neighbouring products in 16 bits. The usual cure is to give up a
    bit of every weight. Keeping each such pair's sum within 128 is as safe (255 * 128 < 2**15) and finer.
    """
    paired = weight.shape[1] // 2 * 2
    pair_sums = weight[:, 0:paired:2] + weight[:, 1:paired:2]
    largest = np.maximum(np.abs(weight).max(axis=1), np.abs(pair_sums).max(axis=1))
    scale = np.maximum(largest, 1e-12) / np.float32(127)
    steps = weight / scale[:, None]
    return np.rint(steps, out=steps).astype(np.int8), scale


class Graph:
    """Values are names. Call `save` last; large tensors go to a file beside `path` as they are added."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._weights_path = path.with_suffix(".weights")
        self._weights_path.write_bytes(b"")
        self._numbers = count()
        self._nodes: list[NodeProto] = []
        self._tensors: list[TensorProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._outputs: list[ValueInfoProto] = []

    def input(self, name: str, shape: Sequence[int | str], dtype: DTypeLike = np.float32) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, _element_type(dtype), shape))
        return name

    def output(self, name: str, value: str, dtype: DTypeLike = np.float32) -> None:
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, _element_type(dtype), None))

    def constant(self, value: ArrayLike) -> str:
        """Python's integers become int64, and all floats float32."""
        array = np.asarray(value)
        array = array.astype(np.float32, copy=False) if array.dtype.kind == "f" else array
        name = f"constant{next(self._numbers)}"
        if array.nbytes <= INLINE_BYTES:
            self._tensors.append(numpy_helper.from_array(array, name))
            return name
        with self._weights_path.open("ab") as file:
            file.write(bytes(-file.tell() % MAPPING_BYTES))
            place = {"location": self._weights_path.name, "offset": file.tell(), "length": array.nbytes}
            file.write(np.ascontiguousarray(array).data)
        tensor = TensorProto(name=name, dims=array.shape, data_type=_element_type(array.dtype))
        tensor.data_location = TensorProto.EXTERNAL
        for key, entry in place.items():
            tensor.external_data.add(key=key, value=str(entry))
        self._tensors.append(tensor)
        return name

    def op(self, kind: str, *operands: Operand, **attributes: Any) -> str:
        return self.ops(kind, 1, *operands, **attributes)[0]

    def ops(self, kind: str, output_count: int, *operands: Operand, **attributes: Any) -> list[str]:
        """An operator with several outputs. Pass `domain=RUNTIME_DOMAIN` for a fused one."""
        inputs = [operand if isinstance(operand, str) else self.constant(operand) for operand in operands]
        outputs = [f"{kind}{next(self._numbers)}" for _ in range(output_count)]
        self._nodes.append(helper.make_node(kind, inputs, outputs, name=outputs[0], **attributes))
        return outputs

    def linear(self, x: str, weight: Floats, bias: Floats | None = None) -> str:
        """`x @ weight.T + bias` in int8."""
        steps, scale = quantise(weight)
        biases: list[Operand] = [] if bias is None else ["", bias]
        return self.op("DynamicQuantizeMatMul", x, steps.T, scale, *biases, domain=RUNTIME_DOMAIN)

    def layer_norm(self, x: str, weight: Floats, bias: Floats) -> str:
        return self.op("LayerNormalization", x, weight, bias, axis=-1, epsilon=1e-5)

    def save(self) -> None:
        graph = helper.make_graph(self._nodes, self._path.stem, self._inputs, self._outputs, self._tensors)
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        self._path.write_bytes(
            helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION).SerializeToString()
        )


def _element_type(dtype: DTypeLike) -> int:
    return helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
