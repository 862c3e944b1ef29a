import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from wordcue.core.errors import UsageError, WordcueError
from wordcue.inference.graph import Graph
from wordcue.inference.runtime import EncoderSession, Session, usable_cores


@pytest.fixture
def graph_path(tmp_path):
    graph = Graph(tmp_path / "a.onnx")
    weight = np.random.default_rng(0).normal(size=(256, 256)).astype(np.float32)
    graph.output("y", graph.linear(graph.input("x", ["time", 256]), weight))
    graph.save()
    return tmp_path / "a.onnx"


@pytest.mark.parametrize("cores", ["1", "3"])
def test_each_caller_of_an_encoder_gets_what_one_thread_computes(graph_path, monkeypatch, cores):
    monkeypatch.setenv("WORDCUE_THREADS", cores)
    inputs = [np.random.default_rng(n).normal(size=(50 + n, 256)).astype(np.float32) for n in range(40)]
    encoder, plain = EncoderSession(graph_path), Session(graph_path)
    with ThreadPoolExecutor(6) as pool:
        for x, (y,) in zip(inputs, pool.map(lambda x: encoder("y", x=x), inputs), strict=True):
            np.testing.assert_array_equal(y, plain(x=x)[0])


def test_a_failure_in_the_encoder_reaches_its_caller(graph_path):
    with pytest.raises(RuntimeError, match="256"):
        EncoderSession(graph_path)("y", x=np.zeros((2, 3), np.float32))


def test_a_wrong_number_of_threads_is_named(monkeypatch):
    monkeypatch.setenv("WORDCUE_THREADS", "all")
    with pytest.raises(UsageError, match="WORDCUE_THREADS is 'all'"):
        usable_cores()


def test_the_runtime_keeps_no_telemetry(tmp_path):
    """Left to itself it writes a device id and a queue of events into the home folder."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))}
    code = "import numpy; from wordcue.inference import vad; vad.voice_probabilities(numpy.zeros(9999, 'float32'))"
    subprocess.run([sys.executable, "-c", code], env=env | {"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.iterdir())


def test_a_damaged_graph_names_the_way_out(graph_path):
    graph_path.with_suffix(".weights").write_bytes(b"cut short")
    with pytest.raises(WordcueError, match="wordcue models remove"):
        Session(graph_path)(x=np.zeros((2, 256), np.float32))
