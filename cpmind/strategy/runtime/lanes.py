"""Operations on 64 guesses at once, one to a lane.

They are LLVM vector operations, which become whatever SIMD instructions the processor has. A set
of lanes is a mask: an int64 whose bit i stands for lane i.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function
from numpy.typing import NDArray

from cpmind.strategy.runtime.jit import intrinsic

WIDTH = 64
Lanes = Any


def aligned_bytes(size: int) -> NDArray[np.uint8]:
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


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Return the address of `args[0][args[1]]`."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.gep(array.data, [args[1]])


def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    pointer = context.get_value_type(signature.return_type).as_pointer()
    address = builder.bitcast(_address(context, builder, signature, args), pointer)
    return builder.load(address, align=1)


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
        address = _address(context, builder, signature, args)
        builder.store(args[2], builder.bitcast(address, args[2].type.as_pointer()), align=1)

    return types.none(array, types.int64, lanes), emit


def _fill(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    empty = ir.Constant(context.get_value_type(signature.return_type), ir.Undefined)
    first = builder.insert_element(empty, args[0], ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), WIDTH)(None))


@intrinsic
def bytes_of(_: Any, value: Any) -> Any:
    """Return one byte in every lane."""
    return _BYTES(types.uint8), _fill


@intrinsic
def floats_of(_: Any, value: Any) -> Any:
    return _FLOATS(types.float32), _fill


@intrinsic
def count_equal(_: Any, counts: Any, a: Any, b: Any) -> Any:
    """Add one to the counts of the lanes where a equals b. A count wraps round past 255."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        same = builder.icmp_unsigned("==", args[1], args[2])
        return builder.sub(args[0], builder.sext(same, args[0].type))

    return _BYTES(_BYTES, _BYTES, _BYTES), emit


@intrinsic
def agreed(_: Any, a: Any, b: Any) -> Any:
    """Return the byte that a and b share in each lane, or 255 where they differ."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.or_(args[0], builder.sext(builder.icmp_unsigned("!=", *args), args[0].type))

    return _BYTES(_BYTES, _BYTES), emit


def _comparison(relation: str) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(builder.icmp_unsigned(relation, *args), ir.IntType(WIDTH))

    return types.int64(_BYTES, _BYTES), emit


@intrinsic
def equal(_: Any, a: Any, b: Any) -> Any:
    """Return the mask of the lanes where the bytes are equal."""
    return _comparison("==")


@intrinsic
def above(_: Any, a: Any, b: Any) -> Any:
    return _comparison(">")


@intrinsic
def add_scaled(_: Any, totals: Any, counts: Any, factors: Any) -> Any:
    """Return totals + counts * factors, where the counts are bytes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fadd(args[0], builder.fmul(builder.uitofp(args[1], args[0].type), args[2]))

    return _FLOATS(_FLOATS, _BYTES, _FLOATS), emit


def by_lane(emit: Callable[[Any, Any, Any], Any]) -> Callable[..., Any]:
    """Define an operation on two vectors of one type."""

    def typer(_: Any, a: Any, b: Any) -> Any:
        return a(a, b), lambda context, builder, signature, args: emit(builder, *args)

    return intrinsic(typer)


add = by_lane(lambda builder, a, b: builder.fadd(a, b))
times = by_lane(lambda builder, a, b: builder.fmul(a, b))
either = by_lane(lambda builder, a, b: builder.or_(a, b))
both = by_lane(lambda builder, a, b: builder.and_(a, b))
differing = by_lane(lambda builder, a, b: builder.xor(a, b))


@intrinsic
def first_lane(_: Any, mask: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return types.int64(types.int64), emit


@intrinsic
def bit_count(_: Any, mask: Any) -> Any:
    return types.int64(mask), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def read_afresh(_: Any, address: Any) -> Any:
    """Read a number that another thread may write. A plain read could be hoisted out of a loop."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = builder.inttoptr(args[0], ir.IntType(64).as_pointer())
        return builder.load_atomic(pointer, "monotonic", 8)

    return types.int64(types.int64), emit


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
