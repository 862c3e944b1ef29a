"""A Parakeet checkpoint with random weights, small enough to prepare in no time."""

import json

import pytest

PIECES = ["<unk>", *(space + letter for space in ("", "▁") for letter in "abcdefghijklmn"), ",", ".", "▁"]


def save_tiny_parakeet(folder, *, biases=False):
    """Returns transformers' model."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    torch.manual_seed(0)
    encoder = {
        "hidden_size": 64,
        "intermediate_size": 128,
        "num_attention_heads": 2,
        "num_hidden_layers": 2,
        "num_mel_bins": 128,
        "subsampling_conv_channels": 16,
        "initializer_range": 0.15,
        "attention_bias": biases,
        "convolution_bias": biases,
        "scale_input": biases,
    }
    config = transformers.ParakeetTDTConfig(
        encoder_config=encoder, vocab_size=len(PIECES) + 1, blank_token_id=len(PIECES), decoder_hidden_size=32
    )
    model = transformers.ParakeetForTDT(config).eval()
    for name, tensor in model.state_dict().items():
        if "norm" in name or "bias" in name:  # they start as ones and zeros, which would hide a mistake
            tensor += (0.3 * torch.rand(tensor.shape)).to(tensor.dtype)
    model.save_pretrained(folder)
    (folder / "tokenizer.json").write_text(json.dumps({"model": {"vocab": {p: n for n, p in enumerate(PIECES)}}}))
    return model
