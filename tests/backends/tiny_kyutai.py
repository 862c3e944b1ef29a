"""A Kyutai model with random weights, small enough to run in a test, in the files that the real ones have."""

import copy
import io
import json

DELAY_S, PREFIX_S = 0.5, 0.2
PIECES = 48


def write_tiny_kyutai(folder):
    import sentencepiece
    import torch
    from moshi.models import loaders
    from safetensors.torch import save_file

    torch.manual_seed(0)
    codec = copy.deepcopy(loaders._mimi_config)
    codec["seanet"] |= {"dimension": 16, "n_filters": 2}
    codec["quantizer"] |= {"dimension": 8, "n_q": 2, "bins": 32, "input_dimension": 16, "output_dimension": 16}
    codec["transformer"] |= {"d_model": 16, "num_heads": 2, "num_layers": 1, "dim_feedforward": 32}
    codec["transformer"] |= {"input_dimension": 16, "output_dimensions": [16]}
    model = loaders._lm_kwargs | {"dim": 16, "num_heads": 2, "num_layers": 1, "context": 50, "text_card": PIECES}
    model |= {"n_q": 2, "dep_q": 0, "card": 32, "delays": [0, 0, 0]}

    codec_weights = loaders.get_mimi(None, codec, num_codebooks=2).state_dict()
    for name, weight in codec_weights.items():
        if name.endswith("embedding_sum"):  # all zeros until trained, which would give every sound the same code
            weight.normal_(std=0.01)
        elif name.endswith("bias"):
            weight.zero_()
    save_file(codec_weights, folder / "codec.safetensors")
    save_file(loaders.get_moshi_lm(None, model).state_dict(), folder / "model.safetensors")

    tokenizer = io.BytesIO()
    text = "the quick brown fox jumps over a lazy dog, and then we all go home to our tea."
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([text] * 10),
        model_writer=tokenizer,
        model_type="bpe",
        vocab_size=PIECES,
        pad_id=3,
        minloglevel=2,
    )
    (folder / "tokenizer.model").write_bytes(tokenizer.getvalue())
    (folder / "codec.json").write_text(json.dumps(codec))
    names = {"mimi_name": "codec.safetensors", "mimi_config_name": "codec.json", "tokenizer_name": "tokenizer.model"}
    timing = {"audio_delay_seconds": DELAY_S, "audio_silence_prefix_seconds": PREFIX_S}
    (folder / "config.json").write_text(json.dumps(model | names | {"model_type": "stt", "stt_config": timing}))
    return folder
