"""Whisper cut down to its first question, which language this is: the encoder, and one step of the decoder."""

from pathlib import Path

from wordcue.backends.whisper.config import config_of
from wordcue.backends.whisper.export import Encoder
from wordcue.backends.whisper.tokens import LANGUAGES, Vocabulary
from wordcue.inference.checkpoint import Checkpoint


def export(checkpoint: Checkpoint, folder: Path) -> None:
    vocabulary = Vocabulary(checkpoint.folder)
    graph = Encoder(checkpoint, folder / "language_id.onnx", config_of(checkpoint, vocabulary))
    rows = graph.encode()
    audio, weights = graph.op("Squeeze", rows.states, [0]), graph.op("Reshape", graph.op("Log", rows.sizes), [-1])
    embedding = checkpoint["model.decoder.embed_tokens.weight"]
    x = graph.constant(embedding[[vocabulary.start]] + checkpoint["model.decoder.embed_positions.weight"][0])
    for index in range(graph.config.decoder_layers):
        layer = f"model.decoder.layers.{index}"
        # A lone token attends only to itself.
        value = graph.dense(graph.normed(x, f"{layer}.self_attn_layer_norm"), f"{layer}.self_attn.v_proj")
        x = graph.op("Add", x, graph.dense(value, f"{layer}.self_attn.out_proj"))
        x = graph.feed_forward(graph.read_audio(x, *graph.keys_and_values(audio, index), weights, index)[0], layer)
    choices = embedding[[vocabulary.languages[code] for code in LANGUAGES]]
    graph.output("logits", graph.op("MatMul", graph.normed(x, "model.decoder.layer_norm"), choices.T))
    graph.save()
