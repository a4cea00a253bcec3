"""The CPU's prefetch hint, for kernels that know where they will read next."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _prefetch(_typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        signature = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        to_read, keep_close, as_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(function, [address, to_read, keep_close, as_data])

    return types.void(array, types.intp), generate


# In a kernel, `prefetch(array, index)` starts loading that element. Any index is safe.
prefetch: Any = intrinsic(_prefetch)
