"""Where compiled numbers would differ from Python's, these raise."""

from playtest.simulator.jit import compiled, inlined
from playtest.simulator.tabletop.running.core import NONE

UNSET = NONE - (1 << 20)  # which a fraction can also hold exactly


@inlined
def is_true(number: int) -> bool:
    return number != 0 and number != NONE


@inlined
def once_set(variable: float) -> float:
    if variable == UNSET:
        raise ValueError
    return variable


@compiled
def power(base: int, exponent: int) -> int:
    if exponent < 0 or abs(float(base)) ** exponent >= -NONE:
        raise OverflowError
    return int(base**exponent)


@inlined
def shift_left(number: int, places: int) -> int:
    return number * power(2, places)
