"""Numba's dispatchers, spared the work that makes a first start slow.

Left alone, Numba compiles a function again for each constant that a kernel passes to it. It also
optimises and assembles each one by itself, and then once more inside every caller.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

# Division by zero follows NumPy and does not raise, which lets loops be vectorised.
_OPTIONS = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class Kernel(CPUDispatcher):
    """A function that Python calls. Other kernels see it as a `Helper`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, targetoptions=_OPTIONS | {"nogil": True})

    @cached_property
    def _helper(self) -> "Helper":
        return Helper(self.py_func)

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self._helper)


class Helper(CPUDispatcher):
    """A function that only kernels call, so it has no machine code of its own."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        super().__init__(
            function,
            targetoptions=_OPTIONS | options | {"no_cpython_wrapper": True},
            pipeline_class=_HelperCompiler,
        )

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


class _HelperCompiler(Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _HelperLibrary(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)


class _HelperLibrary(JITCodeLibrary):
    """It is left unoptimised until it is part of a kernel."""

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._final_module.data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # keeps a copy for the callers
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"  # LLVM assembles no such function
        super()._finalize_final_module()
