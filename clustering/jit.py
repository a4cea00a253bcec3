"""The one way that this project compiles a hot loop."""

import logging
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba.core import event

P = ParamSpec("P")
R = TypeVar("R")


class _CompileNotice(event.Listener):
    """Logs the first compilation in a process, so that a program can explain the wait."""

    said = False

    def on_start(self, event: event.Event) -> None:
        if not self.said:
            self.said = True
            logging.getLogger(__name__).info("Compiling kernels, once for this installation…")

    def on_end(self, event: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())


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
