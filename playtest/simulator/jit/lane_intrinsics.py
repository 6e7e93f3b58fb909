"""The compiled twins of `lanes`."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from playtest.simulator.jit import lanes
from playtest.simulator.jit.intrinsics import LANE, data_of, teach
from playtest.simulator.jit.machine_code import processor

_USUAL_PAIRS = 8
_PAIR_INSTRUCTIONS = (("+avx2", 8, "llvm.x86.avx2.pmadd.wd"), ("+avx512bw", 16, "llvm.x86.avx512.pmaddw.d.512"))


class LanesType(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count, self.is_whole = dtype, count, isinstance(dtype, types.Integer)
        super().__init__(f"{count} lanes of {dtype}")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.count))


def _like(array: Any, *_: Any) -> LanesType:
    return LanesType(array.dtype, array.shape[0])


def _pointer(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return builder.bitcast(data_of(context, builder, kind, array), context.get_value_type(_like(kind)).as_pointer())


def _pick(builder: Any, vector: Any, places: Any, other: Any = None) -> Any:
    return builder.shuffle_vector(vector, other or vector, ir.VectorType(LANE, len(places))(list(places)))


def _spread(builder: Any, number: Any, count: int) -> Any:
    return _pick(builder, builder.insert_element(ir.VectorType(number.type, 1)(None), number, LANE(0)), [0] * count)


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any, wanted: LanesType) -> Any:
    return value if kind == wanted else _spread(builder, context.cast(builder, value, kind, wanted.dtype), wanted.count)


def _store(context: Any, builder: Any, sig: Any, args: Any) -> None:
    target, value = _pointer(context, builder, sig.args[0], args[0]), args[1]
    if _like(sig.args[0]) != sig.args[1]:
        value = builder.trunc(value, context.get_value_type(_like(sig.args[0])))
    builder.store(value, target, align=1)


def _beyond(builder: Any, kind: LanesType, comparison: str, left: Any, right: Any) -> Any:
    return (builder.icmp_signed if kind.is_whole else builder.fcmp_ordered)(comparison, left, right)


def _clamp(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    value, kind = args[0], sig.return_type
    for comparison, limit, limit_kind in zip("><", args[1:], sig.args[1:], strict=True):
        bound = _as_lanes(context, builder, limit, limit_kind, kind)
        value = builder.select(_beyond(builder, kind, comparison, value, bound), value, bound)
    return value


def _where_positive(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    gate, value = args
    return builder.select(_beyond(builder, sig.args[0], ">", gate, gate.type(None)), value, value.type(None))


def _total(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    value, count = args[0], sig.args[0].count
    while count := count // 2:
        value = builder.fadd(_pick(builder, value, range(count)), _pick(builder, value, range(count, 2 * count)))
    return context.cast(builder, builder.extract_element(value, LANE(0)), sig.args[0].dtype, types.float64)


def _pair_instructions() -> dict[int, str]:
    """Return this processor's multiply-and-add instructions, keyed by the number of pairs that each multiplies."""
    features = processor()[1].split(",")
    return {pairs: name for feature, pairs, name in _PAIR_INSTRUCTIONS if feature in features}


def _multiply_pairs(builder: Any, left: Any, right: Any) -> Any:
    sums = ir.VectorType(LANE, left.type.count // 2)
    if instruction := _pair_instructions().get(sums.count):  # LLVM does not reliably find these by itself
        signature = ir.FunctionType(sums, [left.type, right.type])
        return builder.call(builder.module.declare_intrinsic(instruction, (), signature), [left, right])
    halves = (range(first, left.type.count, 2) for first in (0, 1))
    return builder.add(
        *(builder.mul(*(builder.sext(_pick(builder, side, half), sums) for side in (left, right))) for half in halves)
    )


def _pair_products(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    count = sig.return_type.count
    at_once = max((each for each in _pair_instructions() if each <= count), default=_USUAL_PAIRS)
    pairs = _spread(builder, builder.trunc(args[0], LANE), at_once)
    left = builder.bitcast(pairs, ir.VectorType(args[1].type.element, 2 * at_once))
    rights = [_pick(builder, args[1], range(2 * start, 2 * (start + at_once))) for start in range(0, count, at_once)]
    parts = [_multiply_pairs(builder, left, right) for right in rights]
    while len(parts) > 1:
        joined = range(2 * parts[0].type.count)
        parts = [_pick(builder, low, joined, high) for low, high in zip(parts[::2], parts[1::2], strict=True)]
    return parts[0]


def _arithmetic(operation: Callable[..., Any], for_wholes: str, for_fractions: str) -> None:
    def typer(left: Any, right: Any) -> Any:
        return left if isinstance(left, LanesType) and (right == left or isinstance(right, types.Number)) else None

    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        right = _as_lanes(context, builder, args[1], sig.args[1], sig.return_type)
        return getattr(builder, for_wholes if sig.return_type.is_whole else for_fractions)(args[0], right)

    type_callable(operation)(lambda context: typer)
    lower_builtin(operation, LanesType, types.Any)(emit)


_arithmetic(operator.add, "add", "fadd")
_arithmetic(operator.sub, "sub", "fsub")
_arithmetic(operator.mul, "mul", "fmul")
_arithmetic(operator.rshift, "ashr", "")
teach(
    lanes.load,
    _like,
    lambda context, builder, sig, args: builder.load(_pointer(context, builder, *sig.args, *args), align=1),
)
teach(lanes.zeros_like, _like, lambda context, builder, sig, args: context.get_value_type(sig.return_type)(None))
teach(lanes.store, lambda *_: types.none, _store)
teach(
    lanes.as_fractions,
    lambda kind: LanesType(types.float32, kind.count),
    lambda context, builder, sig, args: builder.sitofp(args[0], context.get_value_type(sig.return_type)),
)
teach(lanes.clamp, lambda kind, *_: kind, _clamp)
teach(lanes.where_positive, lambda gate, kind: kind, _where_positive)
teach(lanes.total, lambda kind: types.float64, _total)
teach(lanes.pair_products, lambda pair, kind: LanesType(types.int32, kind.count // 2), _pair_products)
