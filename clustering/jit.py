"""The one way that this project compiles a hot loop."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np
from numba.core import event
from numba.extending import intrinsic

from clustering import kernel_cache
from clustering.dispatching import Helper, Kernel

P = ParamSpec("P")
R = TypeVar("R")


class FirstCompilation(event.Listener):
    """A listener to Numba's "numba:compile" that calls `action` once."""

    def __init__(self, action: Callable[[], object]) -> None:
        self._actions = [action]

    def on_start(self, event: event.Event) -> None:
        while self._actions:
            self._actions.pop()()

    def on_end(self, event: event.Event) -> None:
        pass


# It is logged, so that a program can explain the wait.
_NOTICE = partial(
    logging.getLogger(__name__).info, "Compiling kernels, once for this installation…"
)
event.register("numba:compile", FirstCompilation(_NOTICE))


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` with Numba on its first call, and keep the result on disk.

    A kernel releases the GIL, so it runs in parallel on Python threads (`clustering.threads`).
    Numba's own `parallel=True` is avoided because a process that forks after using it hangs.
    """
    name, source = function.__qualname__, function.__code__.co_filename
    # Numba names its files after the function, wherever it chooses to keep them.
    function.__qualname__ = f"{name}.{kernel_cache.key_of(source)}"
    compiled = Kernel(function)
    compiled.enable_caching()
    function.__qualname__ = vars(compiled)["__qualname__"] = name
    kernel_cache.remove_outdated(source, compiled.stats.cache_path)
    return cast(Callable[P, R], compiled)


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a small helper that only kernels call, and that allocates nothing.

    It is merged into its callers and counts no references to the arrays it is given, which
    would otherwise cost more than the work of most helpers.
    """
    return cast(Callable[P, R], Helper(function, forceinline=True, _nrt=False))


# For kernels: Numba's `int(x)` keeps a narrow or unsigned type, which later arithmetic would
# overflow or turn into a float.
widened = cast(Callable[[Any], int], np.int64)
# For kernels: an index that cannot be negative, which spares the code for counting from the end.
unsigned = cast(Callable[[Any], int], np.uint64)


def _borrow(_typing_context: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        view = context.make_array(array)(context, builder, arguments[0])
        view.meminfo = view.meminfo.type(None)
        return view._getvalue()

    return array(array), generate


# For kernels: a view of one of their arguments that counts no references, so that threads do not
# fight over the count. It must not be returned to Python.
borrowed: Any = intrinsic(_borrow)


def _count_bits(_typing_context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, values: builder.ctpop(values[0])


# For kernels: the processor's own instruction, which Numba does not expose.
count_bits: Any = intrinsic(_count_bits)
