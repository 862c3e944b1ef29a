"""Reading what `torch.save` wrote, without torch.

Such a file is a pickle, which can run code. Like torch's own `weights_only`, this reader builds tensors and plain
containers and refuses all else.
"""

import pickle
import struct
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from wordcue.core.errors import WordcueError

_STORAGE_TYPES: dict[str, Any] = {
    "FloatStorage": np.float32,
    "HalfStorage": np.float16,
    "BFloat16Storage": ml_dtypes.bfloat16,
    "DoubleStorage": np.float64,
    "LongStorage": np.int64,
    "IntStorage": np.int32,
    "BoolStorage": np.bool_,
}
_LOCAL_HEADER = struct.Struct("<26xHH")  # a zip member's, ending in the lengths of its name and extra field


def read_torch_file(path: Path) -> Any:
    """The saved object, with each tensor as a read-only array that is mapped from the file, not loaded."""
    try:
        with zipfile.ZipFile(path) as archive:
            return _WeightsOnly(path, archive).load()
    except OSError as error:
        raise WordcueError(f"{path}: can't be read ({error.strerror}). Check the name and permissions.") from error
    except WordcueError:
        raise
    except Exception as error:  # a broken pickle can raise anything
        raise WordcueError(
            f"{path}: damaged, or not saved by torch 1.6 or later. Download or save it again."
        ) from error


class _WeightsOnly(pickle.Unpickler):
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        name = next(name for name in archive.namelist() if name.endswith("/data.pkl"))
        super().__init__(archive.open(name))
        self._path, self._archive, self._folder = path, archive, name.removesuffix("data.pkl")
        self._bytes = np.memmap(path, np.uint8, "r")

    def find_class(self, module: str, name: str) -> Any:
        if module == "torch" and name in _STORAGE_TYPES:
            return name
        # Fresh functions, as a pickle can set attributes on what it is given.
        match module, name:
            case "collections", "OrderedDict":
                return OrderedDict
            case "torch._utils", "_rebuild_tensor_v2":
                return lambda storage, offset, shape, strides, *_: _view(storage, offset, shape, strides)
            case "torch._utils", "_rebuild_parameter":
                return lambda tensor, *_: tensor
        raise WordcueError(
            f"{self._path}: holds code ({module}.{name}) as well as weights, so it was not opened. "
            "Save the state_dict alone."
        )

    def persistent_load(self, pid: Any) -> NDArray[Any]:
        _, kind, key, _, _ = pid
        member = self._archive.getinfo(f"{self._folder}data/{key}")
        if member.compress_type != zipfile.ZIP_STORED:
            raise ValueError("torch never compresses")
        lengths = _LOCAL_HEADER.unpack_from(self._bytes.data, member.header_offset)
        start = member.header_offset + _LOCAL_HEADER.size + sum(lengths)
        return np.frombuffer(self._bytes[start : start + member.file_size].data, _STORAGE_TYPES[kind])


def _view(storage: NDArray[Any], offset: int, shape: tuple[int, ...], strides: tuple[int, ...]) -> NDArray[Any]:
    size = storage.itemsize  # the constructor checks that the view stays inside its buffer
    return np.ndarray(shape, storage.dtype, storage.view(np.uint8), offset * size, [step * size for step in strides])
