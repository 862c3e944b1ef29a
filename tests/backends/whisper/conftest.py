import numpy as np
import pytest

from wordcue.backends import Setup
from wordcue.backends.whisper import WhisperBackend
from wordcue.backends.whisper.onnx_network import OnnxNetwork
from wordcue.inference.download import download
from wordcue.media.audio import read_audio
from wordcue.media.source import Source


@pytest.fixture(scope="session")
def speech(sample):
    return np.concatenate(list(read_audio(Source(sample))))


@pytest.fixture(scope="session")
def tiny():
    return OnnxNetwork("openai/whisper-tiny")


@pytest.fixture(scope="session")
def tiny_folder():
    return download("openai/whisper-tiny", lambda _: None)


@pytest.fixture(scope="session")
def base():
    """The smallest model with a head of its own."""
    return WhisperBackend(Setup("openai/whisper-base", "cpu"))
