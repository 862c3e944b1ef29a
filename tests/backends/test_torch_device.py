"""A device against the CPU, on random weights. Needs no download. Set WORDCUE_TEST_DEVICE to try a GPU."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.backends.parakeet.tiny import save_tiny_parakeet
from wordcue.backends.parakeet.config import MAX_FRAMES
from wordcue.backends.parakeet.decoding import NO_TOKENS, decode

torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")

from wordcue.backends.parakeet.torch_network import TorchNetwork  # noqa: E402

DEVICE = os.environ.get("WORDCUE_TEST_DEVICE", "cpu")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parakeet")
    model = save_tiny_parakeet(folder, biases=True)
    with torch.no_grad():  # so that the tokens before matter, and blanks are common
        for weight in (*model.decoder.parameters(), model.joint.head.weight):
            weight.normal_(std=0.3)
        model.joint.head.bias[model.config.blank_token_id] += 3
    model.save_pretrained(folder)
    return str(folder)


def test_windows_in_lockstep_get_the_tokens_that_each_gets_alone(folder, monkeypatch):
    monkeypatch.setattr("wordcue.inference.torch_runtime.GPU_DTYPE", torch.float32)  # a close call mustn't tip
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)
    network, reference = TorchNetwork(folder, DEVICE), TorchNetwork(folder, "cpu")
    rng = np.random.default_rng(0)
    for lengths in ((MAX_FRAMES, 1, 0, 57, 20), (0,), (30, 0, 90)):
        calls = [(rng.normal(size=(n, 32)).astype(np.float32), np.arange(9) if n % 2 else NO_TOKENS) for n in lengths]
        for got, call in zip(network._decode._run(calls), calls, strict=True):
            due = decode(reference, *call)
            assert [(t.piece, t.frame, t.frame_count) for t in got] == [(t.piece, t.frame, t.frame_count) for t in due]
            assert [t.probability for t in got] == pytest.approx([t.probability for t in due], abs=1e-3)
    assert len({token.piece for token in got}) > 5


def test_windows_of_any_length_are_encoded_as_on_the_cpu(folder):
    network, reference = TorchNetwork(folder, DEVICE), TorchNetwork(folder, "cpu")
    rng = np.random.default_rng(0)
    clips = [rng.normal(size=n).astype(np.float32) for n in (495_360, 1400, 41_234, 70_001, 300_000, 1400)]
    with ThreadPoolExecutor(len(clips)) as pool:
        results = list(pool.map(lambda clip: network.encode(clip, (1, 2)), clips))
    for clip, got in zip(clips, results, strict=True):
        due = reference.encode(clip, (1, 2))
        for ours, theirs in ((got.frames, due.frames), (got.layers[1], due.layers[1])):
            assert np.linalg.norm(ours - theirs) < 0.02 * np.linalg.norm(theirs)
