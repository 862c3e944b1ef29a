import subprocess
import sys

import pytest

from wordcue import Transcriber
from wordcue.core.errors import MissingExtraError, UsageError
from wordcue.inference import devices
from wordcue.inference.devices import DeviceError, load_on


@pytest.fixture
def driver(tmp_path, monkeypatch):
    """A sign of a GPU, whatever the machine."""
    monkeypatch.setattr(devices, "DRIVER_FILES", (tmp_path,))
    monkeypatch.setattr(devices.platform, "machine", lambda: "x86_64")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


@pytest.fixture
def extra(monkeypatch):
    monkeypatch.setattr(devices, "find_spec", lambda _: True)


def load(device, on_gpu=lambda name: name):
    return load_on(device, on_gpu, lambda: "onnx")


def test_auto_takes_a_gpu_unless_it_is_hidden(driver, extra, monkeypatch):
    assert [load(device) for device in ("auto", "cpu", "cuda:1")] == [("cuda", ()), ("onnx", ()), ("cuda:1", ())]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert load("auto") == ("onnx", ())


def test_without_the_extra_auto_is_silent_and_a_name_gives_the_install_command(driver, monkeypatch):
    monkeypatch.setattr(devices, "find_spec", lambda _: None)
    assert load("auto") == ("onnx", ())
    with pytest.raises(MissingExtraError, match=r"--device cuda .*pip install"):
        load("cuda")


def test_an_unknown_device_is_wrong_usage():
    with pytest.raises(UsageError, match="auto, cpu, cuda, mps"):
        load("gpu")


def test_a_torch_that_does_not_import_is_one_line(driver, extra):
    def broken(_):
        raise OSError("libcudnn.so.9: cannot open shared object file\nand more")

    problem = "The GPU (cuda) can't be used: libcudnn.so.9: cannot open shared object file."
    assert load("auto", broken) == ("onnx", (f"{problem} The CPU was used instead.",))


@pytest.mark.parametrize("model", ["openai/whisper-tiny", None])
def test_a_gpu_that_torch_cannot_use_is_a_notice_under_auto_and_an_error_by_name(driver, sample, model):
    pytest.importorskip("transformers")
    if pytest.importorskip("torch").cuda.is_available():
        pytest.skip("needs a machine without a GPU")
    with pytest.raises(DeviceError, match=r"^The GPU \(cuda\) can't be used: .* Use --device cpu\.$"):
        Transcriber(model=model, device="cuda").load()
    transcript = Transcriber(model=model).transcribe(sample, cache=False)
    assert transcript.text.startswith("Good captions")
    assert sum(notice.endswith("The CPU was used instead.") for notice in transcript.notices) == 1


def test_with_no_sign_of_a_gpu_torch_is_not_imported():
    if devices._sign_of_gpu():
        pytest.skip("needs a machine without a GPU")
    code = "import sys, wordcue; wordcue.Transcriber().load(); assert not {'torch', 'transformers'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
