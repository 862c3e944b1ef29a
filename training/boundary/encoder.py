"""The layers that Parakeet's head reads, from the same int8 graph that users run."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray

from wordcue.backends.parakeet.config import FRAME_MS, TAPPED_LAYERS
from wordcue.backends.parakeet.network import RECIPE, OnnxNetwork
from wordcue.core.progress import ignore_progress
from wordcue.inference.audio import Audio
from wordcue.inference.runtime import EncoderSession
from wordcue.inference.store import prepared


class LowerLayers(OnnxNetwork):
    """Stops after the last layer that the head reads, which saves two thirds of the time."""

    frame_ms = FRAME_MS

    def __init__(self, model: str) -> None:
        super().__init__(model)
        whole = onnx.load(prepared(model, RECIPE, ignore_progress) / "encoder.onnx")
        names = [f"layer{number}" for number in TAPPED_LAYERS]
        lower = onnx.utils.Extractor(whole).extract_model(["frames"], names)
        lower.graph.node.append(onnx.helper.make_node("Identity", names[-1:], ["encoded"]))
        lower.graph.output.append(onnx.helper.make_tensor_value_info("encoded", onnx.TensorProto.FLOAT, None))
        self._folder = tempfile.TemporaryDirectory()
        onnx.save(lower, path := Path(self._folder.name, "lower.onnx"))
        self._encoder = EncoderSession(path)

    def __call__(self, audio: Audio) -> NDArray[np.float16]:
        return np.hstack(list(self.encode(audio, TAPPED_LAYERS).layers.values())).astype(np.float16)
