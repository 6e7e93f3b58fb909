"""A strategy in the form that the rules can call: a function for each decision, and numbers."""

from __future__ import annotations

import ctypes
import functools
import numbers
import re
import threading
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from playtest.simulator.core import bot_type
from playtest.simulator.errors import PlaytestWarning
from playtest.simulator.game import Decision
from playtest.simulator.jit import Entry, Items, ReadOnly, Record, interpreted
from playtest.simulator.jit.marks import MARK
from playtest.simulator.jit.native import FAILED, PYTHON_CALLS, array_at, record_at
from playtest.simulator.jit.plain import address_of
from playtest.simulator.rules import Rules
from playtest.simulator.usercode import describe_exception, is_users, where_raised

Decide = Callable[[Record, Any, Record], Any]
"""`(view, choices, bot)` to an index into the choices, or to a mask of them."""

_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * 4)
_linking = threading.RLock()
last_failure = threading.local()
"""`text` says why a strategy that ran as Python on this thread last gave no answer."""


@dataclass(frozen=True)
class Behaviour:
    """The function for one decision, and the weights that it knows by name: the first of its player's."""

    function: Decide
    weight_names: tuple[str, ...]

    @property
    def origin(self) -> str:
        code = self.function.__code__
        return f"{code.co_filename}, line {code.co_firstlineno}"


@dataclass(frozen=True)
class Player:
    name: str
    behaviours: tuple[Behaviour, ...]
    weights: Mapping[str, float]
    mistakes: float = 0
    speed: float = 100_000
    """Two-player games a second on one core, roughly. It sizes runs the same way on every machine."""
    workspace: Callable[[Rules, Mapping[str, float]], np.ndarray] | None = None
    """Makes the tables or scratch space at `bot.workspace`, once for each thread."""
    check: Callable[[Rules], None] | None = None
    """Refuses rules that the strategy cannot play."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """The text of each of the user's files that it comes from."""
    parts: str = ""
    """Which functions it is made of: with the weights and sources, this decides how it plays."""
    has_users_code: bool = False

    def identity(self) -> list[Any]:
        return [self.name, self.parts, self.weights, self.mistakes, self.sources]


def _read_only(array: np.ndarray) -> Any:
    frozen = array.view()
    frozen.flags.writeable = False
    return frozen


class Link:
    """The address at which the rules call one behaviour: machine code if it compiles, or else a Python callback."""

    def __init__(self, behaviour: Behaviour, view_type: np.dtype, decision: Decision) -> None:
        self.behaviour = behaviour
        self._view_type, self._choice_type = view_type, decision.choice_type
        self._bot_type = bot_type(np.dtype([(name, "f8") for name in behaviour.weight_names or ("unused",)]))
        self._callback = _CALLBACK(self._from_machine_code)
        self.python_address = int(ctypes.cast(self._callback, ctypes.c_void_p).value or 0)
        PYTHON_CALLS[self.python_address] = self._from_python
        self.address = self.python_address if interpreted() else self._compile()

    def _compile(self) -> int:
        function = self.behaviour.function
        entry = Entry(function, ReadOnly(self._view_type), Items(self._choice_type, writable=False), self._bot_type)
        if hasattr(function, MARK):
            return entry.address
        if entry.fingerprint.outside & {"random", "numpy.random"}:
            self._warn(f"{self.behaviour.origin}: games will not repeat from their seed. Use random_below(bot, n).")
        place, reason = self.behaviour.origin, "it prints"
        if "print" not in entry.fingerprint.outside:
            try:
                return entry.address
            except Exception as error:  # numba reports unsupported code in many ways
                place, reason = _compile_problem(error, place)
        self._warn(
            f"{place}: numba cannot compile {function.__name__} ({reason}), so it runs as Python,"
            " 100 or more times slower and on one core."
        )
        return self.python_address

    @staticmethod
    def _warn(message: str) -> None:
        warnings.warn(message, PlaytestWarning, stacklevel=1)

    def _from_machine_code(self, view: int, choices: int, count: int, bot: int) -> int:
        return self._answer(
            _read_only(array_at(view, self._view_type, 1))[0],
            _read_only(array_at(choices, self._choice_type, count)),
            record_at(bot, self._bot_type),
        )

    def _from_python(self, view: Record, choices: np.ndarray, bot: Record) -> int:
        return self._from_machine_code(address_of(view), choices.ctypes.data, len(choices), address_of(bot))

    def _answer(self, view: Record, choices: Any, bot: Record) -> int:
        try:
            answer = self.behaviour.function(view, choices, bot)
        except BaseException as error:  # nothing may escape into machine code
            last_failure.text = f"raised {describe_exception(error)} ({where_raised(error, self.behaviour.origin)})"
            return FAILED
        if isinstance(answer, numbers.Integral | np.bool_) and abs(int(answer)) < 1 << 62:
            return int(answer)
        last_failure.text = f"returned {repr(answer)[:60]}, which is not a choice's number ({self.behaviour.origin})"
        return FAILED


def _compile_problem(error: Exception, origin: str) -> tuple[str, str]:
    """The user's line that numba objects to, and the first line of its reasons."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    places = re.findall(r'File "([^"]+)", line (\d+)', text) + re.findall(r" at (\S+\.py) \((\d+)\)", text)
    own = [f"{file}, line {line}" for file, line in places if is_users(file) and "numba" not in file]
    reasons = [line.strip() for line in text.splitlines() if line.strip() and "mode pipeline" not in line]
    reason = re.split(r" of type | found for signature|: Cannot determine", reasons[0])[0] if reasons else "unsupported"
    return own[0] if own else origin, reason[:100].rstrip(".:")


_cached_link = functools.cache(Link)


def link(behaviour: Behaviour, view_type: np.dtype, decision: Decision) -> Link:
    with _linking:
        return _cached_link(behaviour, view_type, decision)
