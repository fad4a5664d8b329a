"""More operations on the bytes of 64 guesses at once, beside those of kernels/lanes.py."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function

from cpmind.strategy.kernels.jit import intrinsic
from cpmind.strategy.kernels.lanes import WIDTH, by_lane

_INDEX = ir.IntType(32)


def _call(builder: Any, name: str, *args: Any) -> Any:
    kind = ir.FunctionType(args[0].type, [each.type for each in args])
    declare: Any = get_or_insert_function
    return builder.call(declare(builder.module, kind, name), args)


def _named(name: str) -> Callable[..., Any]:
    return by_lane(lambda builder, a, b: _call(builder, f"llvm.{name}.v{WIDTH}i8", a, b))


minus = by_lane(lambda builder, a, b: builder.sub(a, b))
least = _named("umin")
plus_up_to_255 = _named("uadd.sat")
minus_down_to_0 = _named("usub.sat")


@intrinsic
def count_bits(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(builder, f"llvm.ctpop.v{WIDTH}i8", args[0])

    return lanes(lanes), emit


@intrinsic
def look_up(_: Any, entries: Any, start: Any, lanes: Any) -> Any:
    """Return `entries[start + lane]` for lanes below 16."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, args[0])
        sixteen = ir.VectorType(ir.IntType(8), 16).as_pointer()
        table = builder.load(builder.bitcast(builder.gep(array.data, [args[1]]), sixteen), align=1)
        shuffles = "+avx2" in context.codegen().magic_tuple()[2].split(",")
        return (_by_shuffle if shuffles else _by_element)(builder, table, args[2])

    return lanes(entries, types.int64, lanes), emit


def _by_shuffle(builder: Any, table: Any, lanes: Any) -> Any:
    """LLVM has no portable name for this instruction, and does not find it by itself."""

    def pick(a: Any, b: Any, indices: range) -> Any:
        return builder.shuffle_vector(a, b, ir.VectorType(_INDEX, len(indices))(list(indices)))

    twice = pick(table, table, range(32))
    halves = (pick(lanes, lanes, range(start, start + 32)) for start in (0, 32))
    low, high = (_call(builder, "llvm.x86.avx2.pshuf.b", twice, half) for half in halves)
    return pick(low, high, range(WIDTH))


def _by_element(builder: Any, table: Any, lanes: Any) -> Any:
    found = lanes
    for lane in map(_INDEX, range(WIDTH)):
        entry = builder.extract_element(table, builder.extract_element(lanes, lane))
        found = builder.insert_element(found, entry, lane)
    return found
