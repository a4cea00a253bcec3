"""NumPy arrays as bytes, for the database."""

from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import ArrayLike, NDArray

Arrays = dict[str, NDArray[Any]]


class _Array(NamedTuple):
    dtype: Any
    shape: tuple[int, ...]
    data: memoryview


def pack(**arrays: ArrayLike) -> bytes:
    """Not `np.savez`, whose checksums and headers cost more than the reading."""
    packed = {}
    for name, values in arrays.items():
        array = np.asarray(values)
        packed[name] = _Array(
            dtype_to_descr(array.dtype), array.shape, array.ravel().view("u1").data
        )
    return msgspec.msgpack.encode(packed)


def unpack(data: bytes) -> Arrays:
    """Copies, because a kernel would be compiled again for a read-only array."""
    packed = msgspec.msgpack.decode(data, type=dict[str, _Array])
    return {
        name: np.frombuffer(bytearray(values), descr_to_dtype(dtype)).reshape(shape)
        for name, (dtype, shape, values) in packed.items()
    }
