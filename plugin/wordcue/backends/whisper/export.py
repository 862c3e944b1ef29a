"""Whisper as three ONNX graphs: the encoder, the keys and values that the decoder reads from it, and a decoder step."""

import json
from collections.abc import Container
from dataclasses import asdict
from pathlib import Path

import numpy as np

from wordcue.backends.whisper.config import CONFIG_FILE, ModelConfig, config_of
from wordcue.backends.whisper.merging import Rows, merge_neighbours
from wordcue.backends.whisper.tokens import TOKENIZER_FILE, Vocabulary
from wordcue.inference.audio import Floats
from wordcue.inference.checkpoint import Checkpoint
from wordcue.inference.graph import RUNTIME_DOMAIN, Graph

MERGING_LAYERS = (10,)  # counted from 1. Merging earlier, or twice, garbled Hindi.
LEAST_PEAK = 1.5  # raising quieter rows further would spend the range on GELU's negative dip


def export(checkpoint: Checkpoint, folder: Path) -> None:
    vocabulary = Vocabulary(checkpoint.folder)
    config = config_of(checkpoint, vocabulary)
    vocabulary.tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
    (folder / CONFIG_FILE).write_text(json.dumps(asdict(config)))
    Encoder(checkpoint, folder / "encoder.onnx", config).build()
    _Memory(checkpoint, folder / "memory.onnx", config).build()
    _Decoder(checkpoint, folder / "decoder.onnx", config).build()
    for table in ("tokens", "positions"):
        np.save(folder / f"{table}.npy", checkpoint[f"model.decoder.embed_{table}.weight"].astype(np.float16))


class _Layers(Graph):
    def __init__(self, checkpoint: Checkpoint, path: Path, config: ModelConfig) -> None:
        super().__init__(path)
        self.checkpoint, self.config = checkpoint, config
        self.head_width = config.width // config.attention_heads

    def weights(self, name: str, scale: float = 1) -> tuple[Floats, Floats]:
        weight, bias = self.checkpoint[f"{name}.weight"], self.checkpoint.get(f"{name}.bias")
        return weight * scale, np.zeros(len(weight), np.float32) if bias is None else bias * scale

    def dense(self, x: str, name: str, scale: float = 1) -> str:
        return self.linear(x, *self.weights(name, scale))

    def normed(self, x: str, name: str) -> str:
        return self.layer_norm(x, *self.weights(name))

    def query_key_value(self, x: str, layer: str, query_scale: float = 1) -> list[str]:
        """One product for the three."""
        name = f"{layer}.self_attn"
        parts = (
            self.weights(f"{name}.q_proj", query_scale),
            self.weights(f"{name}.k_proj"),
            self.weights(f"{name}.v_proj"),
        )
        weight, bias = (np.concatenate(each) for each in zip(*parts, strict=True))
        joined = self.linear(self.normed(x, f"{name}_layer_norm"), weight, bias)
        return self.ops("Split", 3, joined, axis=-1, num_outputs=3)

    def feed_forward(self, x: str, layer: str) -> str:
        hidden = self.op("Gelu", self.dense(self.normed(x, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
        # All rows share one int8 scale, and a few frames here are hundreds of times the rest: level them first.
        peaks = self.op("Max", self.op("ReduceMax", hidden, [-1]), LEAST_PEAK)
        weight, bias = self.weights(f"{layer}.fc2")
        levelled = self.linear(self.op("Mul", hidden, self.op("Reciprocal", peaks)), weight)
        return self.op("Add", x, self.op("Add", self.op("Mul", levelled, peaks), bias))

    def by_head(self, x: str, *, keys: bool = False) -> str:
        """(time, width) to (heads, time, head width), with the last two swapped for keys."""
        split = self.op("Reshape", x, [-1, self.config.attention_heads, self.head_width])
        return self.op("Transpose", split, perm=[1, 2, 0] if keys else [1, 0, 2])

    def keys_and_values(self, features: str, index: int) -> tuple[str, str]:
        """What a layer of the decoder reads of the audio."""
        name = f"model.decoder.layers.{index}.encoder_attn"
        keys, values = (self.dense(features, f"{name}.{part}_proj") for part in "kv")
        return self.by_head(keys, keys=True), self.by_head(values)

    def read_audio(self, x: str, keys: str, values: str, log_sizes: str, index: int) -> tuple[str, str]:
        name = f"model.decoder.layers.{index}.encoder_attn"
        query = self.dense(self.normed(x, f"{name}_layer_norm"), f"{name}.q_proj", self.head_width**-0.5)
        attention = self.op("Softmax", self.op("Add", self.op("MatMul", self.by_head(query), keys), log_sizes))
        return self.mix(x, attention, values, name), attention

    def mix(self, x: str, attention: str, values: str, name: str) -> str:
        mixed = self.op("Transpose", self.op("MatMul", attention, values), perm=[1, 0, 2])
        return self.op("Add", x, self.dense(self.op("Reshape", mixed, [-1, self.config.width]), f"{name}.out_proj"))


class Encoder(_Layers):
    def build(self) -> None:
        rows = self.encode(MERGING_LAYERS if self.config.merges_frames else ())
        self.output("features", rows.states)
        self.output("owners", rows.owners, np.int64)
        self.save()

    def encode(self, merging_layers: Container[int] = ()) -> Rows:
        x = self.op("Transpose", self.input("mel", [1, "mel_frames", self.config.mel_bands]), perm=[0, 2, 1])
        for name, stride in (("conv1", 1), ("conv2", 2)):
            x = self.op("Conv", x, *self.weights(f"model.encoder.{name}"), pads=[1, 1], strides=[stride])
            x = self.op("Gelu", x)
        table = self.checkpoint["model.encoder.embed_positions.weight"]
        positions = self.op("Gather", table, self.input("positions", ["rows"], np.int64))
        x = self.op("Add", self.op("Transpose", x, perm=[0, 2, 1]), positions)
        rows = Rows(x, self.input("sizes", [1, "rows", 1]), self.input("first_owners", ["frames"], np.int64))
        may_merge = self.input("may_merge", [])
        for index in range(self.checkpoint.config["encoder_layers"]):
            layer = f"model.encoder.layers.{index}"
            query, keys, values = self.query_key_value(rows.states, layer)
            mixed = self.dense(self._attend(query, keys, values, rows.sizes), f"{layer}.self_attn.out_proj")
            rows = rows._replace(states=self.feed_forward(self.op("Add", rows.states, mixed), layer))
            if index + 1 in merging_layers:
                rows = merge_neighbours(self, rows, keys, may_merge)
        return rows._replace(states=self.normed(rows.states, "model.encoder.layer_norm"))

    def _attend(self, query: str, keys: str, values: str, sizes: str) -> str:
        """The fast kernel takes no bias, so the rows' sizes go in as one more channel of each head."""
        heads = self.checkpoint.config["encoder_attention_heads"]
        head_width = self.config.width // heads
        log_sizes = self.op("Expand", self.op("Unsqueeze", self.op("Log", sizes), [3]), [1, 1, heads, 1])
        by_head = [self.op("Reshape", each, [1, -1, heads, head_width]) for each in (query, keys)]
        widened = (
            self.op("Pad", by_head[0], [0, 1], head_width**0.5, [3]),
            self.op("Concat", by_head[1], log_sizes, axis=3),
        )
        query, keys = (self.op("Reshape", each, [1, -1, heads * (head_width + 1)]) for each in widened)
        scale = head_width**-0.5
        return self.op("MultiHeadAttention", query, keys, values, num_heads=heads, scale=scale, domain=RUNTIME_DOMAIN)


class _Memory(_Layers):
    def build(self) -> None:
        features = self.input("features", ["frames", self.config.width])
        for index in range(self.config.decoder_layers):
            keys, values = self.keys_and_values(features, index)
            self.output(f"audio_keys{index}", keys)
            self.output(f"audio_values{index}", values)
        self.save()


class _Decoder(_Layers):
    def build(self) -> None:
        x = self.input("embedded", ["tokens", self.config.width])
        mask = self.input("mask", ["tokens", "all_tokens"])
        log_sizes = self.input("log_sizes", ["frames"])
        heads, followed = self.config.attention_heads, []
        for index in range(self.config.decoder_layers):
            keys = self.input(f"audio_keys{index}", [heads, self.head_width, "frames"])
            values = self.input(f"audio_values{index}", [heads, "frames", self.head_width])
            x, attention = self.read_audio(self._read_text(x, mask, index), keys, values, log_sizes, index)
            x = self.feed_forward(x, f"model.decoder.layers.{index}")
            if aligned := [head for layer, head in self.config.alignment_heads if layer == index]:
                followed.append(self.op("Gather", attention, aligned))
        tied = "proj_out.weight" not in self.checkpoint
        unembed = self.checkpoint["model.decoder.embed_tokens.weight" if tied else "proj_out.weight"]
        self.output("logits", self.linear(self.normed(x, "model.decoder.layer_norm"), unembed))
        self.output("attention", self.op("Transpose", self.op("Concat", *followed, axis=0), perm=[1, 0, 2]))
        self.save()

    def _read_text(self, x: str, mask: str, index: int) -> str:
        layer = f"model.decoder.layers.{index}"
        query, *new = map(self.by_head, self.query_key_value(x, layer, self.head_width**-0.5))
        cached = []
        for name, value in zip((f"keys{index}", f"values{index}"), new, strict=True):
            past = self.input(name, [self.config.attention_heads, "past_tokens", self.head_width])
            cached.append(self.op("Concat", past, value, axis=1))
            self.output(f"all_{name}", cached[-1])
        scores = self.op("FusedMatMul", query, cached[0], transB=1, domain=RUNTIME_DOMAIN)
        return self.mix(x, self.op("Softmax", self.op("Add", scores, mask)), cached[1], f"{layer}.self_attn")
