"""Checks on the seats, numbers and positions that the rules use. Each returns its value, or raises."""

from playtest.simulator.errors import PastALimit, RuleError
from playtest.simulator.jit import Record, inlined
from playtest.simulator.tabletop.running.core import NONE


@inlined
def as_seat(core: Record, seat: int) -> int:
    if not 0 <= seat < core.session.players:
        raise RuleError("there is no such seat: seats count from 0, up to one less than s.players")
    return seat


@inlined
def seat_in_play(core: Record, seat: int) -> int:
    if core.out >> as_seat(core, seat) & 1:
        raise RuleError("that seat has been knocked out, so it can neither choose nor win")
    return seat


@inlined
def seat_or_none(core: Record, seat: int) -> int:
    return seat if seat == NONE else as_seat(core, seat)


@inlined
def given(number: int) -> int:
    if number == NONE:
        raise RuleError("this is None, where a number is needed")
    return number


@inlined
def position_in(index: int, count: int) -> int:
    """Check an index and return its position from the start. As in Python, a negative one counts from the end."""
    if not -count <= index < count:
        raise RuleError("there is nothing at that position: positions count from 0")
    return index + count if index < 0 else index


@inlined
def require_a_column(is_there: bool) -> None:
    if not is_there:
        raise PastALimit("getattr compiles only for a column of whole numbers: read any other with a dot")
