import numpy as np
import pytest

from wordcue.core.errors import WordcueError
from wordcue.inference.torch_files import read_torch_file

torch = pytest.importorskip("torch")


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
def test_reads_what_torch_saved(tmp_path, dtype):
    layer = torch.nn.Linear(5, 3).to(getattr(torch, dtype))
    torch.save({"n": 3, "state": layer.state_dict(), "view": layer.weight.T[1:], "bias": layer.bias}, tmp_path / "a.pt")
    saved = read_torch_file(tmp_path / "a.pt")
    weight = layer.weight.detach().float().numpy()
    assert saved["n"] == 3
    np.testing.assert_array_equal(saved["state"]["weight"].astype(np.float32), weight)
    np.testing.assert_array_equal(saved["view"].astype(np.float32), weight.T[1:])
    np.testing.assert_array_equal(saved["bias"], saved["state"]["bias"])


def test_a_whole_module_is_refused(tmp_path):
    torch.save(torch.nn.Linear(2, 2), tmp_path / "a.pt")
    with pytest.raises(WordcueError, match=r"a\.pt: holds code \(torch\.nn"):
        read_torch_file(tmp_path / "a.pt")


def test_a_broken_download_is_named(tmp_path):
    torch.save({"weight": torch.ones(100)}, tmp_path / "a.pt")
    (tmp_path / "a.pt").write_bytes((tmp_path / "a.pt").read_bytes()[:300])
    with pytest.raises(WordcueError, match=r"a\.pt: damaged"):
        read_torch_file(tmp_path / "a.pt")
