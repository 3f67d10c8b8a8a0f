"""A numba type for one cache line of floats, so that kernels use vector instructions for certain.

numba leaves loops this short scalar. LLVM maps `Lanes` to whatever the processor has: one AVX-512
register, two of AVX2 or four of NEON. A flat array has a single lane, so the same kernels
also serve a lone query from far less memory. The functions here can be called only from kernels.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

LINE_BYTES = 64
_FUSED = ("contract",)  # lets a multiplication and an addition become one instruction


def zero_lanes(rows: int, dtype: DTypeLike) -> NDArray[Any]:
    """Zeros with a column for each lane, and each row on a cache line of its own."""
    memory = np.zeros((rows + 1) * LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % LINE_BYTES
    return memory[start : start + rows * LINE_BYTES].reshape(rows, LINE_BYTES).view(dtype)


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, array: Any) -> None:
        self.dtype = array.dtype
        self.width = 1 if array.ndim == 1 else LINE_BYTES * 8 // array.dtype.bitwidth
        super().__init__(f"Lanes({self.dtype}, {self.width})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        number = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, lanes.width))


def _instruction(define: Callable[..., Any]) -> Callable[..., Any]:
    """`define` maps argument types to a signature and to a function that emits the code."""
    compiled: Callable[..., Any] = intrinsic(define)
    return compiled


def _row_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array_type, row_type = signature.args[:2]
    data = context.make_array(array_type)(context, builder, arguments[0]).data
    vector = context.get_value_type(Lanes(array_type))
    row = context.cast(builder, arguments[1], row_type, types.intp)
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [row])


@_instruction
def load(_: Any, array: Any, row: Any) -> Any:
    """`array[row]`, for an array from `zero_lanes`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row_pointer(context, builder, signature, arguments), align=4)

    return Lanes(array)(array, row), emit


@_instruction
def store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    """`array[row] = lanes`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row_pointer(context, builder, signature, arguments), align=4)

    return types.void(array, row, Lanes(array)), emit


@_instruction
def spread(_: Any, number: Any, like: Any) -> Any:
    """The number in every lane, at the precision and width of the array `like`."""
    lanes = Lanes(like)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        empty = context.get_value_type(lanes)(ir.Undefined)
        first = builder.insert_element(empty, arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(
            first, empty, ir.VectorType(ir.IntType(32), lanes.width)(None)
        )

    return lanes(like.dtype, like), emit


@_instruction
def sqrt(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = f"llvm.sqrt.v{lanes.width}f{lanes.dtype.bitwidth}"
        kind = ir.FunctionType(arguments[0].type, [arguments[0].type])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)

    return lanes(lanes), emit


@_instruction
def where_above(_: Any, first: Any, second: Any, then: Any, otherwise: Any) -> Any:
    """`np.where(first > second, then, otherwise)`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments[:2]), *arguments[2:])

    return first(first, first, first, first), emit


@_instruction
def any_above(_: Any, first: Any, second: Any) -> Any:
    """Whether the first is larger than the second in any lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", *arguments), ir.IntType(first.width))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(first, second), emit


def _define_operator(function: Callable[..., Any], instruction: str) -> None:
    def result_type(first: Any, second: Any) -> Lanes | None:
        return first if isinstance(first, Lanes) and first == second else None

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments, flags=_FUSED)

    type_callable(function)(lambda context: result_type)
    lower_builtin(function, Lanes, Lanes)(emit)


_define_operator(operator.add, "fadd")
_define_operator(operator.iadd, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
