"""Stopping a turn of the author's Python that would never end, or would fill the memory.

It counts steps of loops, lines and calls, and never reads a clock, so a game is refused on every machine or on none.
"""

import builtins
import sys
import types
from collections.abc import Iterator
from typing import Any, Self

from playtest.simulator.errors import PastALimit
from playtest.simulator.files.user_code import is_users
from playtest.simulator.jit import native
from playtest.simulator.tabletop.running.arithmetic import TOO_LARGE
from playtest.simulator.tabletop.running.core import LIST_ROOM
from playtest.simulator.tabletop.running.lists import NO_ROOM
from playtest.simulator.tabletop.running.turns import ENDLESS, MOST_DEPTH, MOST_STEPS

_MOST_CALLS = 2_000_000
"""This limits the calls between two questions. One line may make thousands, as a shuffle does."""
_MOST_LINES = 10 * MOST_STEPS
_FRAMES = 10 * MOST_DEPTH
"""Each call that a function makes of itself may take several of Python's frames."""
_MOST_BITS = 4096
"""This limits a number's size. One that is squared over and over soon takes Python longer than any count of lines."""


class _LongRange:
    """This stands in for a very long range, and raises after too many steps.

    Python's own functions would go through a real range without running a line, so nothing could stop them.
    """

    def __init__(self, numbers: range) -> None:
        self._numbers = numbers

    def __iter__(self) -> Iterator[int]:
        yield from self._numbers[:MOST_STEPS]
        raise PastALimit(ENDLESS)

    def __reversed__(self) -> Iterator[int]:
        return iter(_LongRange(self._numbers[::-1]))

    def __contains__(self, number: object) -> bool:
        return isinstance(number, int) and int(number) in self._numbers


class _RangeType(type):
    """This metaclass makes the rules' `range` stand in for the built-in one, in `isinstance` too."""

    def __call__(cls, *ends: int) -> Any:
        numbers = builtins.range(*ends)
        return _LongRange(numbers) if numbers[LIST_ROOM:] else numbers

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, builtins.range | _LongRange)


class _Range(metaclass=_RangeType):
    pass


def _check_sizes(frame: types.FrameType) -> None:
    """Refuse a variable that has grown too large.

    This runs after every line, since a list that doubles fills the memory in thirty.
    """
    for value in frame.f_locals.values():
        if type(value) in (list, tuple, str) and len(value) > LIST_ROOM:
            raise PastALimit(NO_ROOM)
        if type(value) is int and value.bit_length() > _MOST_BITS:
            raise PastALimit(TOO_LARGE)


class Watchdog:
    """A watchdog traces one turn, from a `with` block round it. It stands aside for a debugger."""

    def __init__(self, rules: types.FunctionType) -> None:
        self._home = rules.__globals__
        self._steps = self._lines = self._calls = 0
        self._reached: dict[int, int] = {}
        """This says how far each function has got, by the id of its code, which is slow to hash."""
        self._is_with_a_bot = False
        self._given_a_range: list[dict[str, Any]] = []

    def __enter__(self) -> Self:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
        self._earlier = sys.gettrace()
        if not self._earlier or isinstance(getattr(self._earlier, "__self__", None), Watchdog):
            sys.settrace(self._on_call)
        return self

    def __exit__(self, *exception: object) -> None:
        sys.settrace(self._earlier)
        for names in self._given_a_range:
            names.pop("range", None)

    def _on_call(self, frame: types.FrameType, event: str, argument: Any) -> Any:
        if self._is_with_a_bot:
            return None
        self._calls += 1
        if self._calls > _MOST_CALLS:
            raise PastALimit(ENDLESS)
        code = frame.f_code
        if code is _CONSULT:
            self._is_with_a_bot, self._calls = True, 0
            return self._on_answer
        if frame.f_globals is not self._home and not is_users(code.co_filename):
            return None
        if "range" not in frame.f_globals:
            frame.f_globals["range"] = _Range
            self._given_a_range.append(frame.f_globals)
        self._reached[id(code)] = 0
        return self._on_line

    def _on_answer(self, frame: types.FrameType, event: str, argument: Any) -> Any:
        self._is_with_a_bot = event != "return"
        return self._on_answer

    def _on_line(self, frame: types.FrameType, event: str, argument: Any) -> Any:
        self._lines += 1
        function, place = id(frame.f_code), frame.f_lasti
        if event == "line" and place <= self._reached[function]:  # a loop has gone round
            self._steps += 1
        self._reached[function] = place
        if self._steps > MOST_STEPS or self._lines > _MOST_LINES:
            raise PastALimit(ENDLESS)
        _check_sizes(frame)
        return self._on_line


_CONSULT = native.consult.__code__
