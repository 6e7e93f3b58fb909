"""Machine operations that compiled code needs, as they behave in Python. `intrinsics` has their compiled twins."""

import ctypes
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from playtest.simulator.jit.marks import Record
from playtest.simulator.jit.plain import PlainArray, PlainRecord, plain, raw

FAILED = -(1 << 63)
"""An entry returns this when its function raised."""

_WORD = (1 << 64) - 1

PYTHON_ENTRIES: dict[int, Callable[..., int]] = {}
"""While compiling is switched off, this maps each made-up address to the Python function that it stands for."""


def entry_type(words: int) -> Any:
    return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * words)


def _signed(value: int) -> int:
    value &= _WORD
    return value - (1 << 64) if value >> 63 else value


def wrapping_add(left: int, right: int) -> int:
    return _signed(int(left) + int(right))


def wrapping_multiply(left: int, right: int) -> int:
    return _signed(int(left) * int(right))


def multiply_high(word: int, factor: int) -> int:
    """Return the top 64 bits of the unsigned product."""
    return (int(word) & _WORD) * int(factor) >> 64


def shift_right(word: int, places: int) -> int:
    """Shift in zeros, whatever the sign."""
    return _signed((int(word) & _WORD) >> int(places))


def count_bits(mask: int) -> int:
    return (int(mask) & _WORD).bit_count()


def lowest_bit(mask: int) -> int:
    """Return the position of the lowest set bit, or 64 if no bit is set."""
    return count_bits((int(mask) & -int(mask)) - 1)


def array_at(address: int, dtype: np.dtype, length: int) -> Any:
    """Return the array that lies at an address. Its owner must keep the memory alive."""
    buffer = (ctypes.c_char * (int(length) * dtype.itemsize)).from_address(int(address))
    return plain(np.frombuffer(memoryview(buffer), dtype))


def record_at(address: int, dtype: np.dtype) -> Record:
    return _window_at(int(address), dtype)


@functools.lru_cache(maxsize=1 << 14)
def _window_at(address: int, dtype: np.dtype) -> Record:
    """Return a record that holds no memory of its own, and so is as good for whatever lies there later."""
    return array_at(address, dtype, 1)[0]


def copy_record(target: Record, source: Record) -> None:
    for name in source.dtype.names:
        target[name] = source[name]


def clear(record: Record) -> None:
    """Set every field to zero."""
    copy_record(record, np.zeros(1, record.dtype)[0])


def address_of(record_or_array: Any) -> int:
    if isinstance(record_or_array, PlainRecord | PlainArray):
        return record_or_array._address
    memory = raw(record_or_array)
    # The interface spells out every field, which is slow for a large record, but only an array has `ctypes`.
    return int(memory.ctypes.data if isinstance(memory, np.ndarray) else memory.__array_interface__["data"][0])


def copy_bytes(target: int, source: int, size: int) -> None:
    """Copy some bytes. The two places may overlap."""
    ctypes.memmove(int(target), int(source), int(size))


def call(address: int, words: tuple[int, ...]) -> int:
    """Call the entry at an address. It may take fewer words than it is given."""
    if address in PYTHON_ENTRIES:
        return PYTHON_ENTRIES[address](*words)
    return int(entry_type(len(words))(int(address))(*map(int, words)))


def consult(address: int, words: tuple[int, ...]) -> int:
    """Call an entry as `call` does, at a place where `linking` may put a direct call instead."""
    return call(address, words)


COUNTS = 16
"""The int8 arrays below have this length, which a processor handles in one step."""


def mask_at_least(counts: Any, least: int) -> int:
    """Return a mask in which bit i is set where `counts[i] >= least`. `least` may be up to 127."""
    return sum(1 << index for index, count in enumerate(counts.tolist()) if count >= least)


def set_where(values: Any, mask: int, word: int) -> None:
    """Where bit i of the mask is set, `values[i]` becomes byte i of the word, lowest first."""
    for index in range(COUNTS):
        if mask >> index & 1:
            values[index] = int(word) >> 8 * index & 0x7F


def mask_left(counts: Any, removed: Any, least: int) -> int:
    """Return `mask_at_least` of the counts that are left once `removed` is taken away."""
    return mask_at_least(counts - removed, least)


def copy_counts(target: Any, source: Any) -> None:
    target[:] = source


def move_counts(source: Any, target: Any, counts: Any) -> None:
    source -= counts
    target += counts
