"""The ONNX graphs against transformers' definition of the network."""

import numpy as np
import pytest

from tests.backends.parakeet.tiny import save_tiny_parakeet
from wordcue.backends.parakeet import export
from wordcue.backends.parakeet.features import log_mel
from wordcue.backends.parakeet.idle_neurons import resting_values
from wordcue.backends.parakeet.network import OnnxNetwork
from wordcue.inference.graph import quantise

torch = pytest.importorskip("torch")


@pytest.fixture(autouse=True)
def private_store(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDCUE_MODELS", str(tmp_path / "store"))


def noise(seconds):
    return np.random.default_rng(0).normal(0, 0.1, int(16_000 * seconds)).astype(np.float32)


def error(ours, theirs):
    theirs = theirs.detach().numpy().reshape(ours.shape)
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs - theirs.mean())


def encoder_error(model, network, seconds):
    encoded = network.encode(noise(seconds))
    return error(encoded.frames, model.encoder_projector(model.encoder(torch.tensor(encoded.mel[None]))[0]))


@pytest.mark.parametrize("biases", [False, True])
def test_the_graphs_compute_what_transformers_does(tmp_path, biases):
    model = save_tiny_parakeet(tmp_path / "model", biases=biases)
    network = OnnxNetwork(str(tmp_path / "model"))
    for seconds in (0.05, 2.57, 30):
        assert encoder_error(model, network, seconds) < 0.08

    state, tokens = None, [network.config.blank, 3, 17]
    for token in tokens:
        prediction, state = network.predict(token, state)
    expected = model.decoder(torch.tensor([tokens]))[0, -1]
    assert error(prediction, expected) < 0.03
    frame = noise(1)[:32] * 10
    assert error(network.join(frame, prediction), model.joint(expected, torch.tensor(frame))) < 0.03


def test_an_idle_neuron_is_replaced_by_its_resting_value(tmp_path, monkeypatch):
    model = save_tiny_parakeet(tmp_path / "model", biases=True)
    resting = np.where(np.arange(128) % 2, np.nan, 2).astype(np.float32)
    monkeypatch.setattr(export, "resting_values", lambda _: {"encoder.layers.1.feed_forward2": resting})
    network = OnnxNetwork(str(tmp_path / "model"))
    assert encoder_error(model, network, 2) > 0.2
    second = model.encoder.layers[1].feed_forward2.linear2
    second.register_forward_pre_hook(lambda _, inputs: torch.where(torch.tensor(resting).isnan(), inputs[0], 2))
    assert encoder_error(model, network, 2) < 0.08


def test_other_models_keep_all_their_neurons():
    assert resting_values("another encoder") == {}


def test_features_are_those_of_transformers():
    pytest.importorskip("librosa")
    from transformers import ParakeetFeatureExtractor

    audio = noise(3.003) * np.linspace(0, 1, 48_048, dtype=np.float32)
    theirs = ParakeetFeatureExtractor(feature_size=128)(audio, sampling_rate=16_000)
    assert np.allclose(log_mel(audio, 128), theirs.input_features[theirs.attention_mask.bool()], atol=2e-3)


def test_no_pair_of_int8_products_can_overflow_sixteen_bits():
    weight = np.random.default_rng(0).standard_t(3, (200, 64)).astype(np.float32)
    steps, scale = quantise(weight)
    assert 255 * np.abs(steps.astype(int).reshape(200, 32, 2).sum(axis=2)).max() < 2**15
    assert np.all(np.abs(steps * scale[:, None] - weight) <= 0.501 * scale[:, None])
