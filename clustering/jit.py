"""The one way that this project compiles a hot loop."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numpy as np

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` with Numba on its first call, and keep the result on disk.

    A kernel releases the GIL, so it runs in parallel on Python threads (`clustering.threads`).
    Numba's own `parallel=True` is avoided because a process that forks after using it hangs.
    Division by zero follows NumPy and does not raise, which lets loops be vectorised.
    """
    return cast(Callable[P, R], numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a small helper that only kernels call, and that allocates nothing.

    It is merged into its callers and counts no references to the arrays it is given, which
    would otherwise cost more than the work of most helpers.
    """
    options: dict[str, Any] = {
        "forceinline": True,
        "_nrt": False,
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
    }
    return cast(Callable[P, R], numba.njit(error_model="numpy", **options)(function))


# For kernels: Numba's `int(x)` keeps a narrow or unsigned type, which later arithmetic would
# overflow or turn into a float.
widened = cast(Callable[[Any], int], np.int64)
