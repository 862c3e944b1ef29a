"""Parakeet's network as int8 ONNX graphs. The tests hold them to transformers' definition.

Slower or worse than what is here: the runtime's fused attention (no faster), int8 position scores (5% faster, and 5%
off), low-rank blocks (they aren't), audio sped up by 15% (a third more errors under music), and windows of 20 s (4%
faster, with twice the cut sentences). Saving the weights packed doubles the file for a fifth off the load, and
packing on every core peaks at 1.3 GB.
"""

import hashlib
import json
import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordcue.backends.parakeet.config import CONFIG_FILE, MAX_FRAMES, TAPPED_LAYERS
from wordcue.backends.parakeet.idle_neurons import resting_values
from wordcue.inference.audio import Floats
from wordcue.inference.checkpoint import Checkpoint
from wordcue.inference.graph import RUNTIME_DOMAIN, Graph, quantise

CHANNELS_FIRST, CHANNELS_LAST = [0, 3, 1, 2], [0, 2, 3, 1]
SWISH_FLOOR = 0.2785  # it never goes further below zero
SWISH_ZERO_POINT = 32


def export(checkpoint: Checkpoint, folder: Path) -> None:
    _export_subsampling(checkpoint, Graph(folder / "subsampling.onnx"))
    Encoder(checkpoint, Graph(folder / "encoder.onnx"), resting_values(fingerprint(checkpoint))).export()
    _export_predictor(checkpoint, Graph(folder / "predictor.onnx"))
    _export_joint(checkpoint, Graph(folder / "joint.onnx"))
    (folder / CONFIG_FILE).write_text(json.dumps(describe(checkpoint)))


def describe(checkpoint: Checkpoint) -> dict[str, object]:
    """The fields of a `ModelConfig`."""
    config = checkpoint.config
    vocabulary = json.loads((checkpoint.folder / "tokenizer.json").read_bytes())["model"]["vocab"]
    pieces = (
        sorted(vocabulary, key=vocabulary.__getitem__) if isinstance(vocabulary, dict) else [p for p, _ in vocabulary]
    )
    return {
        "pieces": pieces[: config["blank_token_id"]],
        "durations": config["durations"],
        "mel_bands": config["encoder_config"]["num_mel_bins"],
        "layer_count": config["encoder_config"]["num_hidden_layers"],
        "state_shape": [2 * config["num_decoder_layers"], config["decoder_hidden_size"]],
        "fingerprint": fingerprint(checkpoint),
    }


def fingerprint(checkpoint: Checkpoint) -> str:
    """Tells encoders apart: any fine-tuning moves these weights, and they are small enough to read in no time."""
    layers = range(checkpoint.config["encoder_config"]["num_hidden_layers"])
    names = [*(f"encoder.layers.{n}.norm_out.weight" for n in layers), "encoder.layers.0.self_attn.q_proj.weight"]
    return hashlib.sha256(b"".join(checkpoint[name].tobytes() for name in names)).hexdigest()[:16]


def _dense(checkpoint: Checkpoint, name: str, factor: float = 1.0) -> tuple[Floats, Floats | None]:
    """A linear layer's or a 1x1 convolution's weight and bias."""
    weight, bias = checkpoint[f"{name}.weight"], checkpoint.get(f"{name}.bias")
    weight = weight.reshape(len(weight), -1)
    return (weight, bias) if factor == 1 else (weight * factor, None if bias is None else bias * factor)


def _export_subsampling(checkpoint: Checkpoint, graph: Graph) -> None:
    """Log-mel frames of 10 ms to frames of 80 ms."""
    config = checkpoint.config["encoder_config"]
    channels = config["subsampling_conv_channels"]

    def convolve(x: str, number: int, **attributes: object) -> str:
        name = f"encoder.subsampling.layers.{number}"
        return graph.op("Conv", x, checkpoint[f"{name}.weight"], checkpoint[f"{name}.bias"], **attributes)

    halving = {"strides": [2, 2], "pads": [1, 1, 1, 1]}
    x = graph.op("Unsqueeze", graph.input("mel", ["time", config["num_mel_bins"]]), [0, 1])
    x = graph.op("Relu", convolve(x, 0, **halving))
    for number in (2, 5):
        x = graph.op("Relu", convolve(convolve(x, number, group=channels, **halving), number + 1))
    # The weight's columns are reordered, so that the activations needn't be.
    weight = checkpoint["encoder.subsampling.linear.weight"]
    weight = weight.reshape(len(weight), channels, -1).transpose(0, 2, 1).reshape(len(weight), -1)
    x = graph.op("Reshape", graph.op("Transpose", x, perm=CHANNELS_LAST), [-1, weight.shape[1]])
    scale = math.sqrt(config["hidden_size"]) if config["scale_input"] else 1.0
    # In float32: its input spans too wide a range for eight bits.
    graph.output("frames", graph.op("Gemm", x, weight.T * scale, checkpoint["encoder.subsampling.linear.bias"] * scale))
    graph.save()


class Encoder:
    """The conformer layers over one window, as frames by channels."""

    def __init__(self, checkpoint: Checkpoint, graph: Graph, resting: Mapping[str, Floats]) -> None:
        self.checkpoint, self.graph, self.resting = checkpoint, graph, resting
        config = checkpoint.config["encoder_config"]
        self.width, self.heads, self.depth = (
            config[key] for key in ("hidden_size", "num_attention_heads", "num_hidden_layers")
        )
        self.input = graph.input("frames", ["time", self.width])

        distances = np.arange(MAX_FRAMES - 1, -MAX_FRAMES - 1, -1)
        angles = np.outer(distances, 10_000.0 ** -(np.arange(0, self.width, 2) / self.width))
        self.positions = np.stack([np.sin(angles), np.cos(angles)], -1).reshape(len(angles), -1).astype(np.float32)

        self.length = length = graph.op("Shape", self.input, end=1)
        self.reach = graph.op("Sub", [MAX_FRAMES], length), graph.op("Add", [MAX_FRAMES], length)
        self.skew_start = graph.op("Sub", length, [1])
        self.skew_shape = graph.op("Concat", [1, self.heads], length, [-1], axis=0)

    def export(self) -> None:
        graph, x = self.graph, self.input
        for number in range(self.depth):
            layer = f"encoder.layers.{number}"
            for block, name, norm in (
                (self.feed_forward, "feed_forward1", "norm_feed_forward1"),
                (self.attention, "self_attn", "norm_self_att"),
                (self.convolution, "conv", "norm_conv"),
                (self.feed_forward, "feed_forward2", "norm_feed_forward2"),
            ):
                x = graph.op("Add", x, block(x, f"{layer}.{name}", f"{layer}.{norm}"))
            x = self.norm(x, f"{layer}.norm_out")
            if number + 1 in TAPPED_LAYERS:
                graph.output(f"layer{number + 1}", x)
        weight, bias = self.checkpoint["encoder_projector.weight"], self.checkpoint["encoder_projector.bias"]
        graph.output("encoded", graph.op("Gemm", x, weight.T, bias))
        graph.save()

    def norm(self, x: str, name: str) -> str:
        return self.graph.layer_norm(x, self.checkpoint[f"{name}.weight"], self.checkpoint[f"{name}.bias"])

    def swish(self, x: str) -> str:
        return self.graph.op("QuickGelu", x, alpha=1.0, domain=RUNTIME_DOMAIN)

    def linear_after_swish(self, x: str, weight: Floats, bias: Floats | None) -> str:
        """With a scale for each frame: a few frames peak a hundred times higher than the rest."""
        graph, zero_point = self.graph, np.uint8(SWISH_ZERO_POINT)
        peaks = graph.op("ReduceMax", x, [1], keepdims=0)
        scales = graph.op("Max", graph.op("Div", peaks, 255.0 - SWISH_ZERO_POINT), SWISH_FLOOR / SWISH_ZERO_POINT)
        x = graph.op("QuantizeLinear", x, scales, graph.op("Expand", zero_point, self.length), axis=0)
        steps, weight_scales = quantise(weight)
        x = graph.op("MatMulIntegerToFloat", x, steps.T, 1.0, weight_scales, zero_point, domain=RUNTIME_DOMAIN)
        x = graph.op("Mul", x, graph.op("Unsqueeze", scales, [1]))
        return x if bias is None else graph.op("Add", x, bias)

    def feed_forward(self, x: str, name: str, norm: str) -> str:
        weight, bias = _dense(self.checkpoint, f"{name}.linear2", 0.5)
        resting = self.resting.get(name, np.full(weight.shape[1], np.nan, np.float32))
        kept = np.isnan(resting)
        bias = weight @ np.nan_to_num(resting) + (0 if bias is None else bias)
        return self.linear_after_swish(self.neurons(x, name, norm, kept), weight.compress(kept, axis=1), bias)

    def neurons(self, x: str, name: str, norm: str, kept: NDArray[np.bool_]) -> str:
        """The model keeps a bias in a few huge channels of the norm, which would use up all eight bits.

        So the norm's shift becomes a true bias, and each channel is scaled by how much it matters.
        """
        weight, bias = _dense(self.checkpoint, f"{name}.linear1")
        bias = (weight @ self.checkpoint[f"{norm}.bias"] + (0 if bias is None else bias))[kept]
        weight = weight[kept]
        sway = np.linalg.norm(weight, axis=0) + np.float32(1e-9)
        x = self.graph.layer_norm(x, self.checkpoint[f"{norm}.weight"] * sway, np.zeros_like(sway))
        return self.swish(self.graph.linear(x, weight / sway, bias))

    def attention(self, x: str, name: str, norm: str) -> str:
        graph, checkpoint, x = self.graph, self.checkpoint, self.norm(x, norm)
        head_width = self.width // self.heads
        scale = head_width**-0.5

        def by_head(projection: str, factor: float = 1.0) -> str:
            projected = graph.linear(x, *_dense(checkpoint, f"{name}.{projection}", factor))
            return graph.op(
                "Transpose", graph.op("Reshape", projected, [1, -1, self.heads, head_width]), perm=[0, 2, 1, 3]
            )

        def scores(query_bias: str, keys: str) -> str:
            biased = graph.op("Add", query, checkpoint[f"{name}.{query_bias}"][:, None] * scale)
            return graph.op("FusedMatMul", biased, keys, transB=1, domain=RUNTIME_DOMAIN)

        query = by_head("q_proj", scale)
        # The keys of relative positions don't depend on the audio, so they are worked out here, once.
        table = self.positions @ checkpoint[f"{name}.relative_k_proj.weight"].T
        table = table.reshape(1, -1, self.heads, head_width).transpose(0, 2, 1, 3)
        by_distance = scores("bias_v", graph.op("Slice", table, *self.reach, [2]))
        # Rows read one place shorter than they were written slide by one each: distances become frames.
        flat = graph.op("Slice", graph.op("Reshape", by_distance, [self.heads, -1]), self.skew_start, [-1], [1])
        by_frame = graph.op("Slice", graph.op("Reshape", flat, self.skew_shape), [0], self.length, [3])
        weights = graph.op("Softmax", graph.op("Add", scores("bias_u", by_head("k_proj")), by_frame), axis=-1)
        mixed = graph.op("Transpose", graph.op("MatMul", weights, by_head("v_proj")), perm=[0, 2, 1, 3])
        return graph.linear(graph.op("Reshape", mixed, [-1, self.width]), *_dense(checkpoint, f"{name}.o_proj"))

    def convolution(self, x: str, name: str, norm: str) -> str:
        graph, checkpoint, x = self.graph, self.checkpoint, self.norm(x, norm)
        weight, bias = _dense(checkpoint, f"{name}.pointwise_conv1")
        halves = slice(self.width), slice(self.width, None)
        value, gate = (graph.linear(x, weight[half], None if bias is None else bias[half]) for half in halves)
        x = graph.op("Mul", value, graph.op("Sigmoid", gate))

        # Batch norm is folded into the kernel, and only a 2-D convolution gets the runtime's fast layout.
        gain = checkpoint[f"{name}.norm.weight"] / np.sqrt(checkpoint[f"{name}.norm.running_var"] + 1e-5)
        shift = checkpoint[f"{name}.norm.bias"] - checkpoint[f"{name}.norm.running_mean"] * gain
        kernel, bias = _dense(checkpoint, f"{name}.depthwise_conv")
        x = graph.op("Transpose", graph.op("Reshape", x, [1, 1, -1, self.width]), perm=CHANNELS_FIRST)
        x = graph.op(
            "Conv",
            x,
            (kernel * gain[:, None])[:, None, None],
            shift if bias is None else shift + bias * gain,
            group=self.width,
            pads=[0, kernel.shape[1] // 2] * 2,
        )
        x = graph.op("Reshape", graph.op("Transpose", x, perm=CHANNELS_LAST), [-1, self.width])
        return self.linear_after_swish(self.swish(x), *_dense(checkpoint, f"{name}.pointwise_conv2"))


def _export_predictor(checkpoint: Checkpoint, graph: Graph) -> None:
    """One step of the LSTM over the tokens so far. Its state is each layer's hidden and cell rows."""
    depth, width = checkpoint.config["num_decoder_layers"], checkpoint.config["decoder_hidden_size"]
    x = graph.op("Gather", checkpoint["decoder.embedding.weight"], graph.input("token", [1], np.int64))
    before = graph.ops("Split", 2 * depth, graph.input("state", [2 * depth, width]), num_outputs=2 * depth)
    after = []
    for n in range(depth):
        from_input, from_hidden = (
            graph.linear(
                value, checkpoint[f"decoder.lstm.weight_{kind}_l{n}"], checkpoint[f"decoder.lstm.bias_{kind}_l{n}"]
            )
            for kind, value in (("ih", x), ("hh", before[2 * n]))
        )
        enter, forget, news, leave = graph.ops(
            "Split", 4, graph.op("Add", from_input, from_hidden), axis=1, num_outputs=4
        )
        kept = graph.op("Mul", graph.op("Sigmoid", forget), before[2 * n + 1])
        cell = graph.op("Add", kept, graph.op("Mul", graph.op("Sigmoid", enter), graph.op("Tanh", news)))
        x = graph.op("Mul", graph.op("Sigmoid", leave), graph.op("Tanh", cell))
        after += [x, cell]
    graph.output("prediction", graph.linear(x, *_dense(checkpoint, "decoder.decoder_projector")))
    graph.output("next_state", graph.op("Concat", *after, axis=0))
    graph.save()


def _export_joint(checkpoint: Checkpoint, graph: Graph) -> None:
    """Scores of every token, the blank, and then every duration."""
    shape = [1, checkpoint.config["decoder_hidden_size"]]
    joined = graph.op("Relu", graph.op("Add", graph.input("frame", shape), graph.input("prediction", shape)))
    graph.output("logits", graph.linear(joined, *_dense(checkpoint, "joint.head")))
    graph.save()
