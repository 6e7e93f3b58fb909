"""Arithmetic that gives Python's answer or raises, where a machine would wrap round or lose digits."""

import math
import sys

from playtest.simulator.errors import PastALimit
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import address_of
from playtest.simulator.tabletop.running.core import NONE, fraction_slot, slot

UNSET = NONE - (1 << 20)  # which a fraction can also hold exactly
WHOLE_BITS, FRACTION_BITS = 62, 53
WHOLE_LIMIT = 1 << WHOLE_BITS
_FRACTION_LIMIT = 1 << FRACTION_BITS
_SAFE_FACTOR_BITS = WHOLE_BITS // 2
_SUM_IS_COMPENSATED = sys.version_info >= (3, 12)
TOO_LARGE = f"this number is too large: whole numbers must stay below 2 ** {WHOLE_BITS}"
_INEXACT = f"this number is too large to be exact: sums with fractions in them must stay below 2 ** {FRACTION_BITS}"


@inlined
def is_true(number: int) -> bool:
    return number != 0 and number != NONE


@inlined
def flag_or_none(number: int) -> int:
    return NONE if number == NONE else int(number != 0)


@inlined
def or_else(number: int, if_none: int) -> int:
    return if_none if number == NONE else number


@inlined
def if_unset(number: int, otherwise: int) -> int:
    return otherwise if number == UNSET else number


@inlined
def once_set(variable: float) -> float:
    if variable == UNSET:
        raise ValueError
    return variable


@inlined
def checked(number: int) -> int:
    """Return the number, or raise if it is past the limit.

    The sum or difference of two numbers within the limit still fits a machine word, so it can be tested here.
    """
    if not -WHOLE_LIMIT < number < WHOLE_LIMIT:
        raise PastALimit(TOO_LARGE)
    return number


@inlined
def product(one: int, other: int) -> int:
    if (abs(one) | abs(other)) >> _SAFE_FACTOR_BITS:
        if abs(float(one) * float(other)) > 1.5 * WHOLE_LIMIT:  # rough, but anything less cannot wrap round
            raise PastALimit(TOO_LARGE)
        return checked(one * other)
    return one * other


@compiled
def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise PastALimit("a whole number's power cannot be negative: write 1 / x ** n, or 2.0 in place of 2")
    if abs(base) <= 1 and exponent > 2:  # only whether it is odd matters
        exponent = 2 - exponent % 2
    result = 1
    for _ in range(exponent):
        result = product(result, base)
    return result


@inlined
def shift_left(number: int, places: int) -> int:
    if places < 0:
        raise ValueError
    return product(number, 1 << min(places, WHOLE_BITS))


@inlined
def shift_right(number: int, places: int) -> int:
    if places < 0:
        raise ValueError
    return number >> min(places, WHOLE_BITS)


@inlined
def as_fraction(number: int) -> float:
    if abs(number) > _FRACTION_LIMIT and int(float(number)) != number:
        raise PastALimit(_INEXACT)
    return float(number)


@inlined
def checked_fraction(fraction: float) -> float:
    """Return the fraction, or raise if it is too large to be exact.

    Python may be holding a whole number where compiled rules hold a fraction, and then loses no digits.
    """
    if not (abs(fraction) < _FRACTION_LIMIT or math.isinf(fraction)):
        raise PastALimit(_INEXACT)
    return fraction


@inlined
def add_fraction(total: float, lost: float, fraction: float) -> tuple[float, float]:
    """Add to a total as this Python's `sum` does. From 3.12 that is Neumaier's method, which keeps what is `lost`."""
    new = checked_fraction(total + fraction)
    if _SUM_IS_COMPENSATED and not math.isinf(new):
        lost += (total - new) + fraction if abs(total) >= abs(fraction) else (fraction - new) + total
    return new, lost


@inlined
def rank_of_fraction(core: Record, fraction: float) -> int:
    """Return a whole number that sorts as the fraction does. The bits of a positive one do so already."""
    start = address_of(core.scratch) - address_of(core)
    fraction_slot(core, start, 0).value = abs(fraction)
    bits = int(slot(core, start, 0).value)
    if fraction >= 0:
        return bits
    return -bits if -bits > NONE else -bits - 1


@compiled
def fraction_power(base: float, exponent: float) -> float:
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    if base < 0 and exponent % 1:
        raise PastALimit("a negative number's power must be whole")
    if base and not exponent * math.log2(abs(base)) < FRACTION_BITS:
        raise PastALimit(_INEXACT)
    return float(base**exponent)


@inlined
def roundable(fraction: float) -> float:
    if not abs(fraction) < WHOLE_LIMIT:
        raise PastALimit(TOO_LARGE)
    return fraction


@inlined
def range_length(start: int, stop: int, step: int) -> int:
    if step == 0:
        raise ValueError
    distance = stop - start if step > 0 else start - stop
    return (distance - 1) // abs(step) + 1 if distance > 0 else 0


@inlined
def is_in_range(number: int, start: int, stop: int, step: int) -> bool:
    count = range_length(start, stop, step)
    return (number - start) % step == 0 and 0 <= (number - start) // step < count
