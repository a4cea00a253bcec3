"""The one way that this project compiles a hot loop."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` with Numba on its first call, and keep the result on disk.

    A kernel releases the GIL, so it runs in parallel on Python threads (`clustering.threads`).
    Numba's own `parallel=True` is avoided because a process that forks after using it hangs.
    Division by zero follows NumPy and does not raise, which lets loops be vectorised.
    """
    return cast(Callable[P, R], numba.njit(cache=True, nogil=True, error_model="numpy")(function))
