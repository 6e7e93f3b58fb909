"""Markers for compiled functions and their arguments. Nothing here imports numba."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np

Record: TypeAlias = Any
"""A record is one element of a structured array. Its fields come from a dtype, which a type checker cannot see."""

Function = TypeVar("Function", bound=Callable[..., Any])

MARK = "_playtest_call"
_NEVER_MERGED = "noinline"
_CACHE_LINE = 64
_ON_CACHE_LINES = {"alignment": _CACHE_LINE}


def _marked(function: Function, *call_attributes: str) -> Function:
    setattr(function, MARK, call_attributes)
    return function


def compiled(function: Function) -> Function:
    """Mark a function as part of a game or a bot. Within playtest that also makes it trusted: see `is_trusted`."""
    return _marked(function)


def inlined(function: Function) -> Function:
    """Mark a function as `compiled` does, and always inline it into its callers. Use this for the hottest paths."""
    return _marked(function, "alwaysinline")


def rarely(function: Function) -> Function:
    """Mark a function as `compiled` does, but never inline it, so its callers are small, fast and quick to compile."""
    return _marked(function, _NEVER_MERGED)


def is_rare(function: Callable[..., Any]) -> bool:
    return _NEVER_MERGED in getattr(function, MARK, ())


def is_playtests(module_name: str) -> bool:
    return module_name.partition(".")[0] == "playtest"


def is_trusted(function: Callable[..., Any]) -> bool:
    """Return whether this is one of playtest's own marked functions.

    These are compiled without checks, so they cannot allocate or use a negative index.
    """
    # Not `__module__`, which a user's wrapper may copy along with the mark.
    return hasattr(function, MARK) and is_playtests(getattr(function, "__globals__", {}).get("__name__", ""))


def record_type(**fields: Any) -> np.dtype:
    """Return an aligned record dtype. Give each field as a dtype, or as `(dtype, length)` for an array."""
    specs = [(name, kind[0], (kind[1],)) if isinstance(kind, tuple) else (name, kind) for name, kind in fields.items()]
    shadowed = [name for name in fields if hasattr(np.void, name)]
    if shadowed:
        raise TypeError(f"numpy hides record fields named {shadowed}; choose other names")
    record = np.dtype(specs, align=True)
    return on_cache_lines(record) if any(_is_on_cache_lines(record[name]) for name in fields) else record


def _is_on_cache_lines(kind: np.dtype) -> bool:
    return kind.base.metadata == _ON_CACHE_LINES


def _rounded_up(size: int, step: int) -> int:
    return -(-size // step) * step


def on_cache_lines(record: np.dtype) -> np.dtype:
    """Return the record type, padded so that it starts on a cache line inside any other record.

    A vector that straddles two cache lines loads half as fast.
    """
    names, offsets, end = list(record.names or ()), [], 0
    for kind in (record[name] for name in names):
        offsets.append(_rounded_up(end, _CACHE_LINE if _is_on_cache_lines(kind) else kind.alignment))
        end = offsets[-1] + kind.itemsize
    layout: Any = {"names": names, "formats": [record[name] for name in names], "offsets": offsets}
    return np.dtype(layout | {"itemsize": _rounded_up(end, _CACHE_LINE)}, align=True, metadata=_ON_CACHE_LINES)


def offset_of(record: np.dtype, name: str) -> int:
    assert record.fields
    return record.fields[name][1]


@dataclass(frozen=True)
class ReadOnly:
    """A record argument that the function cannot write to."""

    dtype: np.dtype


@dataclass(frozen=True)
class Items:
    """A one-dimensional array argument."""

    dtype: np.dtype
    writable: bool = True


Argument: TypeAlias = np.dtype | ReadOnly | Items | type[int]


def word_count(arguments: Sequence[Argument]) -> int:
    """Count the 64-bit words that an entry takes. A record is its address, and an array is its address and length."""
    return sum(2 if isinstance(argument, Items) else 1 for argument in arguments)


@dataclass(frozen=True, eq=False)
class LateCall:
    """A function calls itself through one of these, as `late(record, (numbers, ...))`.

    numba must know what a function returns before it compiles a call of it. So the function is compiled apart, as an
    entry is, and the two are joined afterwards. Like an entry, the compiled call returns `FAILED` if it raised.
    """

    symbol: str
    function: Callable[..., Any]
    record: np.dtype
    count: int
    """The function takes the record, and then so many whole numbers."""

    def __call__(self, record: Record, numbers: tuple[int, ...]) -> int:
        return int(self.function(record, *numbers))
