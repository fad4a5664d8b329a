"""Operations on 64 guesses at once, one to a lane.

They are LLVM vector operations, which become whatever SIMD instructions the processor has. A set
of lanes is a mask: an int64 whose bit i stands for lane i.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function
from numpy.typing import NDArray

WIDTH = 64
Lanes = Any
Bytes = NDArray[np.uint8]
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


def aligned_bytes(size: int) -> Bytes:
    """A vector that straddles two cache lines takes twice as long to load."""
    room = np.zeros(size + WIDTH, np.uint8)
    return room[-room.ctypes.data % WIDTH :][:size]


class _Vector(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"Lanes({element})")


@extending.register_model(_Vector)
class _VectorModel(extending.models.PrimitiveModel):
    def __init__(self, models: Any, vector: _Vector) -> None:
        element = models.lookup(vector.element).get_value_type()
        super().__init__(models, vector, ir.VectorType(element, WIDTH))  # type: ignore[no-untyped-call]


_BYTES, _FLOATS = _Vector(types.uint8), _Vector(types.float32)
_INDEX = ir.IntType(32)


def _operation(signature: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Define an operation by a function that gets LLVM's builder and then the arguments."""

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(emit)  # numba counts its parameters
        def typer(*_: Any) -> Any:
            return signature, lambda context, builder, _, args: emit(builder, *args)

        return intrinsic(typer)

    return define


def _by_lane(emit: Callable[[Any, Any, Any], Any]) -> Callable[..., Any]:
    """Define an operation on two vectors of one type."""

    def typer(_: Any, a: Any, b: Any) -> Any:
        return a(a, b), lambda context, builder, signature, args: emit(builder, *args)

    return intrinsic(typer)


def _call(builder: Any, name: str, *args: Any, result: Any = None) -> Any:
    kind = ir.FunctionType(result or args[0].type, [each.type for each in args])
    declare: Any = get_or_insert_function
    return builder.call(declare(builder.module, kind, f"llvm.{name}"), args)


def _named(name: str) -> Callable[..., Any]:
    return _by_lane(lambda builder, a, b: _call(builder, f"{name}.v{WIDTH}i8", a, b))


add = _by_lane(lambda builder, a, b: builder.fadd(a, b))
times = _by_lane(lambda builder, a, b: builder.fmul(a, b))
either = _by_lane(lambda builder, a, b: builder.or_(a, b))
both = _by_lane(lambda builder, a, b: builder.and_(a, b))
differing = _by_lane(lambda builder, a, b: builder.xor(a, b))
plus = _by_lane(lambda builder, a, b: builder.add(a, b))
minus = _by_lane(lambda builder, a, b: builder.sub(a, b))
least = _named("umin")
plus_up_to_255 = _named("uadd.sat")
minus_down_to_0 = _named("usub.sat")


def _pointer(context: Any, builder: Any, signature: Any, args: Any, to: Any) -> Any:
    """Return the address of `args[0][args[1]]`, as a pointer to some type."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.bitcast(builder.gep(array.data, [args[1]]), to.as_pointer())


def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    vector = context.get_value_type(signature.return_type)
    return builder.load(_pointer(context, builder, signature, args, vector), align=1)


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """Return the bytes of a flat array from `start` on."""
    return _BYTES(array, types.int64), _load


@intrinsic
def load_floats(_: Any, array: Any, start: Any) -> Any:
    return _FLOATS(array, types.int64), _load


@intrinsic
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    """Write the bits of the lanes into a flat array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _pointer(context, builder, signature, args, args[2].type), align=1)

    return types.none(array, types.int64, lanes), emit


def _in_every_lane(builder: Any, value: Any) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, WIDTH), ir.Undefined)
    first = builder.insert_element(empty, value, _INDEX(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(_INDEX, WIDTH)(None))


bytes_of = _operation(_BYTES(types.uint8))(_in_every_lane)
floats_of = _operation(_FLOATS(types.float32))(_in_every_lane)


@_operation(_BYTES(_BYTES, _BYTES, _BYTES))
def count_equal(builder: Any, counts: Any, a: Any, b: Any) -> Any:
    """Add one to the counts of the lanes where a equals b. A count wraps round past 255."""
    return builder.sub(counts, builder.sext(builder.icmp_unsigned("==", a, b), counts.type))


@_operation(_BYTES(_BYTES, _BYTES))
def agreed(builder: Any, a: Any, b: Any) -> Any:
    """Return the byte that a and b share in each lane, or 255 where they differ."""
    return builder.or_(a, builder.sext(builder.icmp_unsigned("!=", a, b), a.type))


@_operation(types.int64(_BYTES, _BYTES))
def equal(builder: Any, a: Any, b: Any) -> Any:
    """Return the mask of the lanes where the bytes are equal."""
    return builder.bitcast(builder.icmp_unsigned("==", a, b), ir.IntType(WIDTH))


@_operation(types.int64(_BYTES, _BYTES))
def above(builder: Any, a: Any, b: Any) -> Any:
    return builder.bitcast(builder.icmp_unsigned(">", a, b), ir.IntType(WIDTH))


@_operation(_FLOATS(_FLOATS, _BYTES, _FLOATS))
def add_scaled(builder: Any, totals: Any, counts: Any, factors: Any) -> Any:
    return builder.fadd(totals, builder.fmul(builder.uitofp(counts, totals.type), factors))


@_operation(_BYTES(_BYTES))
def count_bits(builder: Any, lanes: Any) -> Any:
    return _call(builder, f"ctpop.v{WIDTH}i8", lanes)


@_operation(types.int32(_BYTES))
def sum_of(builder: Any, lanes: Any) -> Any:
    wide = builder.zext(lanes, ir.VectorType(_INDEX, WIDTH))
    return _call(builder, f"vector.reduce.add.v{WIDTH}i32", wide, result=_INDEX)


@_operation(types.int64(types.int64))
def first_lane(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, ir.IntType(1)(0))


@_operation(types.int64(types.int64))
def bit_count(builder: Any, mask: Any) -> Any:
    return builder.ctpop(mask)


@_operation(types.int64(types.int64))
def read_afresh(builder: Any, address: Any) -> Any:
    """Read a number that another thread may write. A plain read could be hoisted out of a loop."""
    pointer = builder.inttoptr(address, ir.IntType(64).as_pointer())
    return builder.load_atomic(pointer, "monotonic", 8)


@intrinsic
def look_up(_: Any, entries: Any, start: Any, lanes: Any) -> Any:
    """Return `entries[start + lane]` for lanes below 16."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sixteen = ir.VectorType(ir.IntType(8), 16)
        table = builder.load(_pointer(context, builder, signature, args, sixteen), align=1)
        shuffles = "+avx2" in context.codegen().magic_tuple()[2].split(",")
        return (_by_shuffle if shuffles else _by_element)(builder, table, args[2])

    return lanes(entries, types.int64, lanes), emit


def _by_shuffle(builder: Any, table: Any, lanes: Any) -> Any:
    """LLVM has no portable name for this instruction, and does not find it by itself."""

    def pick(a: Any, b: Any, indices: range) -> Any:
        return builder.shuffle_vector(a, b, ir.VectorType(_INDEX, len(indices))(list(indices)))

    twice = pick(table, table, range(32))
    halves = (pick(lanes, lanes, range(start, start + 32)) for start in (0, 32))
    low, high = (_call(builder, "x86.avx2.pshuf.b", twice, half) for half in halves)
    return pick(low, high, range(WIDTH))


def _by_element(builder: Any, table: Any, lanes: Any) -> Any:
    found = lanes
    for lane in map(_INDEX, range(WIDTH)):
        entry = builder.extract_element(table, builder.extract_element(lanes, lane))
        found = builder.insert_element(found, entry, lane)
    return found
