"""Exponentials and logarithms that give the same bits on every machine.

Each system's C library rounds its own differently. That is enough to break a tie another way, and so to change a game.
"""

import math
from decimal import Decimal

import numpy as np

from playtest.simulator.jit import compiled, inlined

LIMIT = 60
"""`exp` takes anything further from 0 as this far."""

_STEPS = 64
_WHOLES = np.array([float(Decimal(power).exp()) for power in range(-LIMIT, LIMIT + 1)])
_PARTS = np.array([float((Decimal(step) / _STEPS).exp()) for step in range(_STEPS)])
_LOGS = np.array([0, *(float(Decimal(number).ln()) for number in range(1, 2 * _STEPS + 1))])


@inlined
def exp(power: float) -> float:
    shifted = min(max(power, -1.0 * LIMIT), 1.0 * LIMIT) + LIMIT
    steps = int(shifted * _STEPS)
    rest = shifted - steps * (1 / _STEPS)
    series = 1 + rest * (1 + rest * (1 / 2 + rest * (1 / 6 + rest * (1 / 24 + rest * (1 / 120)))))
    return float(_WHOLES[steps // _STEPS] * _PARTS[steps % _STEPS] * series)


@compiled
def log(number: float) -> float:
    """Return the natural logarithm of a finite number above 0."""
    if number <= 2 * _STEPS and number == math.floor(number):
        return float(_LOGS[int(number)])
    scaled, doublings = number * 1.0, 0
    while scaled < _STEPS:
        scaled, doublings = scaled * 2, doublings + 1
    while scaled > 2 * _STEPS:
        scaled, doublings = scaled / 2, doublings - 1
    whole = int(scaled)
    gap = (scaled - whole) / (scaled + whole)
    return float(_LOGS[whole] - doublings * _LOGS[2] + 2 * gap * (1 + gap * gap * (1 / 3 + gap * gap / 5)))
