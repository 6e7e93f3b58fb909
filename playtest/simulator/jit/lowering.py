"""The compiled twins of `native`, and the read-only record type that strategies receive."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.datamodel import models
from numba.core.imputils import lower_builtin, lower_cast, lower_setattr_generic
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import register_model
from numba.np import arrayobj

from playtest.simulator.jit import native

WORD = ir.IntType(64)
BYTE = ir.IntType(8)
LANE = ir.IntType(32)
MASK = ir.IntType(native.COUNTS)
COUNTS = ir.VectorType(BYTE, native.COUNTS)


def widened(kind: Any) -> Any:
    """Every integer, enum and literal argument becomes int64, so that a function compiles once."""
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer | types.IntEnumMember) else kind


def teach(function: Callable[..., Any], result: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Make a Python function callable from compiled code, given its result type and its code."""

    class Typing(AbstractTemplate):
        def generic(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            if keywords:
                raise errors.TypingError(f"call {function.__name__} without keyword arguments")
            kinds = tuple(widened(kind) for kind in args)
            return signature(result(*kinds), *kinds)

    Typing.key = function
    infer_global(function, types.Function(Typing))
    lower_builtin(function, types.VarArg(types.Any))(emit)


def _word_operation(function: Callable[..., int], emit: Callable[..., Any]) -> None:
    teach(function, lambda *_: types.int64, lambda context, builder, sig, args: emit(builder, *args))


def _multiply_high(builder: Any, word: Any, factor: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(word, wide), builder.zext(factor, wide))
    return builder.trunc(builder.lshr(product, wide(64)), WORD)


def make_array(context: Any, builder: Any, kind: Any, address: Any, length: Any) -> Any:
    array = context.make_array(kind)(context, builder)
    item = WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    data = builder.inttoptr(address, array.data.type)
    context.populate_array(array, data=data, shape=[length], strides=[item], itemsize=item, meminfo=None)
    return array._getvalue()


def _array_at(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    address, _, length = args
    return make_array(context, builder, sig.return_type, address, length)


def _record_at(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.inttoptr(args[0], context.get_value_type(sig.return_type))


def _copy_record(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    target, source = (builder.bitcast(record, BYTE.as_pointer()) for record in args)
    cgutils.raw_memcpy(builder, target, source, WORD(min(kind.size for kind in sig.args)), 1)
    return context.get_dummy_value()


def _clear(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], WORD(sig.args[0].size), 0)
    return context.get_dummy_value()


def _call(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    address, view, choices, count, bot = args
    data = context.make_array(sig.args[2])(context, builder, choices).data
    words = [builder.ptrtoint(view, WORD), builder.ptrtoint(data, WORD), count, builder.ptrtoint(bot, WORD)]
    return builder.call(builder.inttoptr(address, ir.FunctionType(WORD, [WORD] * 4).as_pointer()), words)


def _vectors(context: Any, builder: Any, sig: Any, args: Any) -> list[Any]:
    """A pointer to each array argument as one vector."""
    pairs = [(kind, value) for kind, value in zip(sig.args, args, strict=True) if isinstance(kind, types.Array)]
    arrays = [context.make_array(kind)(context, builder, value) for kind, value in pairs]
    return [builder.bitcast(array.data, COUNTS.as_pointer()) for array in arrays]


def _mask(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    counts, *removed = (builder.load(vector, align=1) for vector in _vectors(context, builder, sig, args))
    left = builder.sub(counts, removed[0]) if removed else counts
    first = builder.insert_element(COUNTS(ir.Undefined), builder.trunc(args[-1], BYTE), LANE(0))
    right = builder.shuffle_vector(first, first, ir.VectorType(LANE, native.COUNTS)(None))
    return builder.zext(builder.bitcast(builder.icmp_signed(">=", left, right), MASK), WORD)


def _set_where(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    (values,) = _vectors(context, builder, sig, args)
    _, mask, low, high = args
    words = builder.insert_element(ir.VectorType(WORD, 2)(ir.Undefined), low, LANE(0))
    fresh = builder.bitcast(builder.insert_element(words, high, LANE(1)), COUNTS)
    chosen = builder.bitcast(builder.trunc(mask, MASK), ir.VectorType(ir.IntType(1), native.COUNTS))
    blended = builder.select(chosen, fresh, builder.load(values, align=1))
    # The fence costs nothing, and keeps LLVM from using a masked store, which stalls the next read.
    builder.fence("release", "singlethread")
    builder.store(blended, values, align=1)
    return context.get_dummy_value()


def _copy_counts(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    target, source = _vectors(context, builder, sig, args)
    builder.store(builder.load(source, align=1), target, align=1)
    return context.get_dummy_value()


def _move_counts(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    source, target, counts = _vectors(context, builder, sig, args)
    moved = builder.load(counts, align=1)
    builder.store(builder.sub(builder.load(source, align=1), moved), source, align=1)
    builder.store(builder.add(builder.load(target, align=1), moved), target, align=1)
    return context.get_dummy_value()


_word_operation(native.wrapping_add, lambda builder, left, right: builder.add(left, right))
_word_operation(native.wrapping_multiply, lambda builder, left, right: builder.mul(left, right))
_word_operation(native.multiply_high, _multiply_high)
_word_operation(native.shift_right, lambda builder, word, places: builder.lshr(word, places))
_word_operation(native.count_bits, lambda builder, mask: builder.ctpop(mask))
_word_operation(native.lowest_bit, lambda builder, mask: builder.cttz(mask, cgutils.false_bit))
teach(native.array_at, lambda address, kind, length: types.Array(kind.dtype, 1, "C"), _array_at)
teach(native.record_at, lambda address, kind: kind.dtype, _record_at)
teach(native.copy_record, lambda *_: types.none, _copy_record)
teach(native.clear, lambda *_: types.none, _clear)
teach(native.call, lambda *_: types.int64, _call)
teach(native.mask_at_least, lambda *_: types.int64, _mask)
teach(native.mask_left, lambda *_: types.int64, _mask)
teach(native.set_where, lambda *_: types.none, _set_where)
teach(native.copy_counts, lambda *_: types.none, _copy_counts)
teach(native.move_counts, lambda *_: types.none, _move_counts)


def _index_from_start_only(operation: Callable[..., Any], stock: Callable[..., Any], *value: Any) -> None:
    """Marked code never counts from the end, so its record fields can skip numba's test for a negative index."""

    @lower_builtin(operation, types.NestedArray, types.Integer, *value)
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        if not context.enable_nrt:
            args = [args[0], context.cast(builder, args[1], sig.args[1], types.intp), *args[2:]]
            sig = signature(sig.return_type, sig.args[0], types.uintp, *sig.args[2:])
        return stock(context, builder, sig, args)


_index_from_start_only(operator.getitem, arrayobj.getitem_arraynd_intp)
_index_from_start_only(operator.setitem, arrayobj.setitem_array, types.Any)


@lower_cast(types.IntEnumMember, types.Float)
def _enum_as_number(context: Any, builder: Any, enum: Any, number: Any, value: Any) -> Any:
    """numba accepts a comparison between the two, but has no code for it."""
    return context.cast(builder, value, enum.dtype, number)


class ReadOnlyRecord(types.Record):
    def __init__(self, record: Any) -> None:
        fields = [
            (name, {"type": read_only(field.type), "offset": field.offset}) for name, field in record.fields.items()
        ]
        super().__init__(fields, record.size, record.aligned)
        self.name = f"readonly {record.name}"


class ReadOnlyNestedArray(types.NestedArray):
    def __init__(self, array: Any) -> None:
        super().__init__(read_only(array.dtype), array.shape)
        self.mutable = False
        self.name = f"readonly {array.name}"


register_model(ReadOnlyRecord)(models.RecordModel)
register_model(ReadOnlyNestedArray)(models.NestedArrayModel)


def read_only(kind: Any) -> Any:
    if isinstance(kind, types.Record):
        return ReadOnlyRecord(kind)
    return ReadOnlyNestedArray(kind) if isinstance(kind, types.NestedArray) else kind


@lower_setattr_generic(ReadOnlyRecord)
def _refuse_writing(context: Any, builder: Any, sig: Any, args: Any, attribute: str) -> None:
    raise errors.NumbaTypeError(f"'{attribute}' is read-only")
