"""Lanes: the numbers of a record's array, held in vector registers. `lane_intrinsics` has the compiled twins.

Lanes of one type add, subtract and multiply with each other and with a number, and whole ones shift right. Each lane
is worked out alone, and `total` has a fixed order, so every processor gives the same bits.
"""

from typing import Any, TypeAlias

import numpy as np

Lanes: TypeAlias = Any


def load(array: Any) -> Lanes:
    return np.array(array)


def zeros_like(array: Any) -> Lanes:
    return np.zeros(len(array), array.dtype)


def store(array: Any, lanes: Lanes) -> None:
    """Write the lanes into an array. Whole numbers that are wider than the array's items are truncated."""
    array[:] = lanes


def as_fractions(lanes: Lanes) -> Lanes:
    return lanes.astype("f4")


def clamp(lanes: Lanes, low: float, high: float) -> Lanes:
    return np.clip(lanes, low, high).astype(lanes.dtype)


def where_positive(gate: Lanes, lanes: Lanes) -> Lanes:
    """Return the lanes, with 0 in each one whose gate is not above 0."""
    return lanes * (gate > 0)


def total(lanes: Lanes) -> float:
    """Return the sum of floating-point lanes. The number of lanes must be a power of two."""
    while len(lanes) > 1:
        lanes = lanes[: len(lanes) // 2] + lanes[len(lanes) // 2 :]
    return float(lanes[0])


def pair_products(pair: int, lanes: Lanes) -> Lanes:
    """Return the 32-bit dot product of `pair` with each two neighbouring 16-bit lanes.

    `pair` holds two 16-bit numbers, packed into 32 bits.
    """
    return (lanes.reshape(-1, 2) * np.array([pair], "i4").view("i2").astype("i4")).sum(axis=1, dtype="i4")
