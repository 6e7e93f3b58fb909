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
    """Wider whole numbers are cut to the array's."""
    array[:] = lanes


def as_fractions(lanes: Lanes) -> Lanes:
    return lanes.astype("f4")


def clamp(lanes: Lanes, low: float, high: float) -> Lanes:
    return np.clip(lanes, low, high).astype(lanes.dtype)


def where_positive(gate: Lanes, lanes: Lanes) -> Lanes:
    """0 in each lane whose gate is not above 0."""
    return lanes * (gate > 0)


def total(lanes: Lanes) -> float:
    """Of fractions, whose number is a power of two."""
    while len(lanes) > 1:
        lanes = lanes[: len(lanes) // 2] + lanes[len(lanes) // 2 :]
    return float(lanes[0])


def pair_products(pair: int, lanes: Lanes) -> Lanes:
    """Given two 16-bit numbers in one of 32 bits: for each two 16-bit lanes, the 32-bit sum of their products."""
    return (lanes.reshape(-1, 2) * np.array([pair], "i4").view("i2").astype("i4")).sum(axis=1, dtype="i4")
