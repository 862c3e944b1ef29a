"""The int8 graphs against transformers, and checkpoints as people publish them."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file

from tests.backends.whisper.text import tokens_of
from wordcue.backends.whisper import export
from wordcue.backends.whisper.config import config_of
from wordcue.backends.whisper.decoding import EncoderPass
from wordcue.backends.whisper.features import log_mel
from wordcue.backends.whisper.merging import row_edges
from wordcue.backends.whisper.onnx_network import OnnxNetwork
from wordcue.backends.whisper.tokens import Vocabulary
from wordcue.core.errors import WordcueError
from wordcue.inference.checkpoint import Checkpoint

TEXT = " Good captions arrive with the first word, and leave when you have read them."


def likeness(ours, theirs):
    return np.corrcoef(np.ravel(ours), np.ravel(theirs))[0, 1]


def test_every_stage_matches_transformers(tiny, tiny_folder, speech):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    model = transformers.WhisperForConditionalGeneration.from_pretrained(tiny_folder, attn_implementation="eager")
    tokens = [*tiny.vocabulary.prompt("en"), *tokens_of(tiny, TEXT)]
    mel = log_mel(speech, 80)
    with torch.no_grad():
        truth = model(torch.tensor(mel.T[None]), decoder_input_ids=torch.tensor([tokens]), output_attentions=True)
    attention = np.stack(
        [truth.cross_attentions[layer][0, head] for layer, head in tiny.config.alignment_heads], axis=1
    )

    encoded = tiny.encode(mel)
    encoded.step([*tokens[:4], 100, 200], 0)  # to be forgotten
    steps = [encoded.step([token], position) for position, token in enumerate(tokens[4:], 4)]
    logits = np.concatenate([step.logits for step in steps])
    assert likeness(encoded.features, truth.encoder_last_hidden_state.numpy()) > 0.98
    assert likeness(np.concatenate([step.attention for step in steps]), attention[4:]) > 0.97
    assert np.mean(logits.argmax(axis=1) == truth.logits[0, 4:].argmax(axis=1).numpy()) > 0.9
    assert likeness(encoded.step(tokens, 0).logits[4:], logits) > 0.97


@pytest.mark.parametrize("frames", [1, 400, 1250, 1480, 1500])
def test_the_rows_stand_for_every_frame_once_and_audio_keeps_its_own(frames):
    edges = row_edges(frames)
    assert edges[: frames + 1].tolist() == list(range(frames + 1)) and edges[-1] == 1500
    assert np.diff(edges).min() >= 1 and len(edges) <= frames + 300


def test_merged_frames_leave_the_text_alone_and_each_frame_its_features(tiny_folder, speech, tmp_path, monkeypatch):
    monkeypatch.setenv("WORDCUE_MODELS", str(tmp_path))
    monkeypatch.setattr(export, "MERGING_LAYERS", (3,))
    monkeypatch.setattr(export, "config_of", lambda *both: replace(config_of(*both), merges_frames=True))
    network = OnnxNetwork(str(tiny_folder))
    whole, merged = network.encode(log_mel(speech, 80)), EncoderPass(network, speech)
    frames = len(merged.features)
    assert len(np.unique(whole.features, axis=0)) == 1500
    assert 0.6 * frames < len(np.unique(merged.features, axis=0)) < 0.75 * frames
    assert likeness(merged.features, whole.features[:frames]) > 0.9
    hypothesis = merged.decode(network.vocabulary.prompt("en"))
    assert "captions arrive with the first word" in network.vocabulary.decode(hypothesis.tokens)
    assert hypothesis.attention.shape[2] == frames


@pytest.mark.parametrize("bands", [80, 128])
def test_the_spectrogram_matches_transformers(speech, bands):
    extractor = pytest.importorskip("transformers").WhisperFeatureExtractor(feature_size=bands)
    truth = extractor(speech, sampling_rate=16_000, return_tensors="np").input_features[0]
    np.testing.assert_allclose(log_mel(speech, bands).T, truth, atol=2e-3)


def test_audio_past_the_window_is_never_cut_silently():
    with pytest.raises(ValueError, match="don't fit"):
        log_mel(np.zeros(31 * 16_000, np.float32), 80)


def test_an_old_fine_tune_loads_from_torch_shards_without_tokenizer_json(
    tiny, tiny_folder, speech, tmp_path, monkeypatch
):
    torch = pytest.importorskip("torch")
    monkeypatch.setenv("WORDCUE_MODELS", str(tmp_path / "store"))
    for name in ("vocab.json", "merges.txt", "added_tokens.json"):
        shutil.copy(tiny_folder / name, tmp_path)
    config = json.loads((tiny_folder / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | {"forced_decoder_ids": [[1, 50276]]}))
    weights = [(name, torch.tensor(each).half()) for name, each in load_file(tiny_folder / "model.safetensors").items()]
    for shard in (0, 1):
        torch.save(dict(weights[shard::2]), tmp_path / f"pytorch_model-0000{shard + 1}-of-00002.bin")

    tuned = OnnxNetwork(str(tmp_path))
    assert (tuned.config.language, tuned.config.fingerprint) == ("hi", tiny.config.fingerprint)
    assert tokens_of(tuned, f"{TEXT} नमस्ते") == tokens_of(tiny, f"{TEXT} नमस्ते")
    assert tuned.vocabulary.prompt("hi") == tiny.vocabulary.prompt("hi")
    mel = log_mel(speech[:32_000], 80, 2000)
    ours, theirs = (network.encode(mel).step(tiny.vocabulary.prompt("en"), 0) for network in (tuned, tiny))
    np.testing.assert_array_equal(ours.logits, theirs.logits)
    assert ours.attention.shape == (4, 12, 100)  # with no heads listed, all those of the upper layers


def test_a_checkpoint_without_a_tokenizer_is_one_clear_line(tiny_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("WORDCUE_MODELS", str(tmp_path / "store"))
    shutil.copy(tiny_folder / "config.json", tmp_path)
    with pytest.raises(WordcueError, match=r"tokenizer\.json"):
        OnnxNetwork(str(tmp_path))


@pytest.mark.parametrize(
    ("generation", "language"),
    [({"language": "Hindi"}, "hi"), ({"language": "<|ja|>"}, "ja"), ({"language": "<|en|>"}, None), ({}, None)],
)
def test_a_fine_tunes_language_is_its_default(tiny_folder, tmp_path, generation, language):
    for name in ("config.json", "model.safetensors"):
        (tmp_path / name).symlink_to(tiny_folder / name)
    (tmp_path / "generation_config.json").write_text(json.dumps(generation))
    assert config_of(Checkpoint(tmp_path), Vocabulary(tiny_folder)).language == language
