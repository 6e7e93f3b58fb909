"""Records and arrays for code that runs as Python.

Compiled code widens every number to 64 bits, but numpy would do the same sums in the field's own width and overflow.
These hand out Python numbers, so that a function gives one answer either way.
"""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np


class PlainRecord:
    __slots__ = ("__dict__", "_record")
    _record: np.void

    def __init__(self, record: np.void) -> None:
        object.__setattr__(self, "_record", record)

    def __getattr__(self, name: str) -> Any:
        try:
            value: Any = self._record.dtype if name == "dtype" else self._record[name]
        except (ValueError, KeyError, IndexError):
            raise AttributeError(f"there is no field '{name}'") from None
        if type(value) is np.int64:  # by far the commonest
            return int(value)
        if isinstance(value, np.void | np.ndarray):  # a window on the same memory, which can be kept
            return vars(self).setdefault(name, plain(value))
        return value if name == "dtype" else value.item()

    @functools.cached_property
    def _address(self) -> int:
        return int(raw(self).ctypes.data)

    def __setattr__(self, name: str, value: Any) -> None:
        self._record[name] = value._record if isinstance(value, PlainRecord) else value

    __getitem__ = __getattr__
    __setitem__ = __setattr__


class PlainArray(np.ndarray):
    def __getitem__(self, index: Any) -> Any:
        if type(index) is not int or self.ndim > 1:
            return plain(super().__getitem__(index))
        if not self.dtype.names:
            return self.item(index)
        records = vars(self).setdefault("_records", {})  # each is a window on the same memory, which can be kept
        if index not in records:
            records[index] = PlainRecord(super().__getitem__(index))
        return records[index]

    @functools.cached_property
    def _address(self) -> int:
        return int(self.ctypes.data)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))


def plain(value: Any) -> Any:
    if isinstance(value, np.void):
        return PlainRecord(value)
    return value.view(PlainArray) if isinstance(value, np.ndarray) else value.item()


def raw(value: Any) -> np.ndarray:
    """Return an array over the memory of a record or an array."""
    inner = value._record if isinstance(value, PlainRecord) else value
    return inner if isinstance(inner, np.ndarray) else np.frombuffer(inner, "u1")
