"""An entry's arguments and result as numba types, among them the read-only record that strategies receive."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numba import TypingError, from_dtype, types
from numba.extending import lower_setattr_generic, models, register_model

from playtest.simulator.jit import lane_intrinsics  # noqa: F401 - both back ends need it taught to numba
from playtest.simulator.jit.intrinsics import make_array
from playtest.simulator.jit.marks import Argument, Items, ReadOnly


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
    raise TypingError(f"'{attribute}' is read-only")


def numba_type(argument: Argument) -> Any:
    if isinstance(argument, Items):
        item = from_dtype(argument.dtype)
        return types.Array(item if argument.writable else read_only(item), 1, "C", readonly=not argument.writable)
    if isinstance(argument, ReadOnly):
        return read_only(from_dtype(argument.dtype))
    return from_dtype(argument) if isinstance(argument, np.dtype) else types.int64


def unpacked(context: Any, builder: Any, kinds: Sequence[Any], words: Iterable[Any]) -> list[Any]:
    """Emit the code that turns an entry's 64-bit words into its function's arguments, and return those arguments."""
    remaining = iter(words)

    def take(kind: Any) -> Any:
        if isinstance(kind, types.Array):
            return make_array(context, builder, kind, next(remaining), next(remaining))
        if isinstance(kind, types.Record):
            return builder.inttoptr(next(remaining), context.get_value_type(kind))
        return next(remaining)

    return [take(kind) for kind in kinds]


def whole_result(returned: Any) -> Any:
    """Return the type of an entry's result when it is not None, and refuse any type but a whole number."""
    whole = returned.type if isinstance(returned, types.Optional) else returned
    if not isinstance(whole, types.Integer | types.Boolean | types.IntEnumMember):
        raise TypingError(f"it returns {returned}, not a whole number")
    return whole
