"""The compiled twins of `native`. Both back ends use them, so they keep to numba's public API."""

import inspect
import operator
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types, version_info
from numba.core.cgutils import create_struct_proxy, get_or_insert_function
from numba.extending import intrinsic, lower_builtin, lower_cast, overload, type_callable

from playtest.simulator.jit import labels, native

BIT = ir.IntType(1)
WORD = ir.IntType(64)
BYTE = ir.IntType(8)
LANE = ir.IntType(32)
MASK = ir.IntType(native.COUNTS)
COUNTS = ir.VectorType(BYTE, native.COUNTS)


def widened(kind: Any) -> Any:
    """Return int64 for any integer, enum or integer literal type, so that a function compiles only once."""
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer | types.IntEnumMember) else kind


def teach(function: Callable[..., Any], result: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Make a Python function callable from compiled code, given its result type and its code."""

    def typer(*arguments: Any) -> Any:
        kinds = tuple(widened(kind) for kind in arguments)
        return result(*kinds)(*kinds)

    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    parameters = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in names]
    typer.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    type_callable(function)(lambda context: typer)
    lower_builtin(function, types.VarArg(types.Any))(emit)


def _word_operation(function: Callable[..., int], emit: Callable[..., Any]) -> None:
    teach(function, lambda *_: types.int64, lambda context, builder, sig, args: emit(builder, *args))


def _multiply_high(builder: Any, word: Any, factor: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(word, wide), builder.zext(factor, wide))
    return builder.trunc(builder.lshr(product, wide(64)), WORD)


def make_array(context: Any, builder: Any, kind: Any, address: Any, length: Any) -> Any:
    array = create_struct_proxy(kind)(context, builder)
    item = WORD(1 if kind.dtype == types.boolean else kind.dtype.bitwidth // 8)
    array.data = builder.inttoptr(address, array.data.type)
    array.nitems, array.itemsize = length, item
    array.shape = builder.insert_value(array.shape, length, 0)
    array.strides = builder.insert_value(array.strides, item, 0)
    return array._getvalue()


def data_of(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return create_struct_proxy(kind)(context, builder, value=array).data


def _array_at(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    address, _, length = args
    return make_array(context, builder, sig.return_type, address, length)


def _record_at(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.inttoptr(args[0], context.get_value_type(sig.return_type))


def _address_of(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    (kind,), (value,) = sig.args, args
    return builder.ptrtoint(data_of(context, builder, kind, value) if isinstance(kind, types.Array) else value, WORD)


def _copy(builder: Any, target: Any, source: Any, size: Any, manner: str = "memcpy") -> None:
    copy = builder.module.declare_intrinsic(f"llvm.{manner}", [target.type, source.type, WORD])
    builder.call(copy, [target, source, size, BIT(0)])


def _copy_record(context: Any, builder: Any, sig: Any, args: Any) -> None:
    target, source = (builder.bitcast(record, BYTE.as_pointer()) for record in args)
    _copy(builder, target, source, WORD(min(kind.size for kind in sig.args)))


def _copy_bytes(context: Any, builder: Any, sig: Any, args: Any) -> None:
    target, source = (builder.inttoptr(address, BYTE.as_pointer()) for address in args[:2])
    _copy(builder, target, source, args[2], "memmove")


def _clear(context: Any, builder: Any, sig: Any, args: Any) -> None:
    target = builder.bitcast(args[0], BYTE.as_pointer())
    fill = builder.module.declare_intrinsic("llvm.memset", [target.type, WORD])
    builder.call(fill, [target, BYTE(0), WORD(sig.args[0].size), BIT(0)])


def _words(context: Any, builder: Any, kinds: Any, given: Any) -> list[Any]:
    """Unpack a tuple of numbers into 64-bit words."""
    return [context.cast(builder, builder.extract_value(given, at), kind, types.int64) for at, kind in enumerate(kinds)]


def _call(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    address, words = args[0], _words(context, builder, sig.args[1], args[1])
    return builder.call(builder.inttoptr(address, ir.FunctionType(WORD, [WORD] * len(words)).as_pointer()), words)


def call_by_symbol(symbol: str) -> Any:
    """Return the compiled form of a `LateCall`, which calls an entry that will be linked in under this name."""
    llvm.add_symbol(symbol, 1)  # the public back end loads each module alone, though it never runs one so

    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        numbers = _words(context, builder, sig.args[1], args[1])
        entry = get_or_insert_function(builder.module, ir.FunctionType(WORD, [WORD] * (1 + len(numbers))), symbol)
        return builder.call(entry, [builder.ptrtoint(args[0], WORD), *numbers])

    return intrinsic(lambda context, record, numbers: (types.int64(record, numbers), emit))


def _consult(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    answer = _call(context, builder, sig, args)
    answer.set_metadata(labels.CONSULT, builder.module.add_metadata([]))
    return answer


def _vectors(context: Any, builder: Any, sig: Any, args: Any) -> list[Any]:
    """Return a pointer to each array argument, cast so that the array loads as one vector."""
    pairs = [(kind, value) for kind, value in zip(sig.args, args, strict=True) if isinstance(kind, types.Array)]
    return [builder.bitcast(data_of(context, builder, kind, array), COUNTS.as_pointer()) for kind, array in pairs]


def _mask(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    counts, *removed = (builder.load(vector, align=1) for vector in _vectors(context, builder, sig, args))
    left = builder.sub(counts, removed[0]) if removed else counts
    first = builder.insert_element(COUNTS(ir.Undefined), builder.trunc(args[-1], BYTE), LANE(0))
    right = builder.shuffle_vector(first, first, ir.VectorType(LANE, native.COUNTS)(None))
    return builder.zext(builder.bitcast(builder.icmp_signed(">=", left, right), MASK), WORD)


def _set_where(context: Any, builder: Any, sig: Any, args: Any) -> None:
    (values,) = _vectors(context, builder, sig, args)
    _, mask, word = args
    fresh = builder.bitcast(builder.insert_element(ir.VectorType(WORD, 2)(None), word, LANE(0)), COUNTS)
    chosen = builder.bitcast(builder.trunc(mask, MASK), ir.VectorType(BIT, native.COUNTS))
    blended = builder.select(chosen, fresh, builder.load(values, align=1))
    # The fence costs nothing, and keeps LLVM from using a masked store, which stalls the next read.
    builder.fence("release", "singlethread")
    builder.store(blended, values, align=1)


def _copy_counts(context: Any, builder: Any, sig: Any, args: Any) -> None:
    target, source = _vectors(context, builder, sig, args)
    builder.store(builder.load(source, align=1), target, align=1)


def _move_counts(context: Any, builder: Any, sig: Any, args: Any) -> None:
    source, target, counts = _vectors(context, builder, sig, args)
    moved = builder.load(counts, align=1)
    builder.store(builder.sub(builder.load(source, align=1), moved), source, align=1)
    builder.store(builder.add(builder.load(target, align=1), moved), target, align=1)


_word_operation(native.wrapping_add, lambda builder, left, right: builder.add(left, right))
_word_operation(native.wrapping_multiply, lambda builder, left, right: builder.mul(left, right))
_word_operation(native.multiply_high, _multiply_high)
_word_operation(native.shift_right, lambda builder, word, places: builder.lshr(word, places))
_word_operation(native.count_bits, lambda builder, mask: builder.ctpop(mask))
_word_operation(native.lowest_bit, lambda builder, mask: builder.cttz(mask, BIT(0)))
teach(native.array_at, lambda address, kind, length: types.Array(kind.dtype, 1, "C"), _array_at)
teach(native.record_at, lambda address, kind: kind.dtype, _record_at)
teach(native.copy_record, lambda *_: types.none, _copy_record)
teach(native.address_of, lambda *_: types.int64, _address_of)
teach(native.copy_bytes, lambda *_: types.none, _copy_bytes)
teach(native.clear, lambda *_: types.none, _clear)
teach(native.call, lambda *_: types.int64, _call)
teach(native.consult, lambda *_: types.int64, _consult)
teach(native.mask_at_least, lambda *_: types.int64, _mask)
teach(native.mask_left, lambda *_: types.int64, _mask)
teach(native.set_where, lambda *_: types.none, _set_where)
teach(native.copy_counts, lambda *_: types.none, _copy_counts)
teach(native.move_counts, lambda *_: types.none, _move_counts)


@lower_cast(types.IntEnumMember, types.Float)
def _enum_as_number(context: Any, builder: Any, enum: Any, number: Any, value: Any) -> Any:
    """Cast an enum member to a float. numba accepts a comparison between the two, but has no code for it."""
    return context.cast(builder, value, enum.dtype, number)


def _is_enum_index(array: Any, index: Any) -> bool:
    return isinstance(array, types.Array) and isinstance(index, types.IntEnumMember)


def _get_by_enum(array: Any, index: Any) -> Any:
    return (lambda array, index: array[index.value]) if _is_enum_index(array, index) else None


def _set_by_enum(array: Any, index: Any, item: Any) -> Any:
    def assign(array: Any, index: Any, item: Any) -> None:
        array[index.value] = item

    return assign if _is_enum_index(array, index) else None


if version_info.short < (0, 68):  # older releases may not take an enum as an index
    overload(operator.getitem, jit_options={"boundscheck": True}, strict=False)(_get_by_enum)
    overload(operator.setitem, jit_options={"boundscheck": True}, strict=False)(_set_by_enum)
