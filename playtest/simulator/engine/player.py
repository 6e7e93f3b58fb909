"""A strategy in the form that the rules can call: a function for each decision, and numbers."""

from __future__ import annotations

import ctypes
import functools
import numbers
import threading
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from playtest.simulator.engine.session import bot_type
from playtest.simulator.errors import PlaytestWarning
from playtest.simulator.files.user_code import compile_problem, describe_exception, origin_of, where_raised
from playtest.simulator.jit import Entry, Items, ReadOnly, Record, interpreted
from playtest.simulator.jit.fingerprint import Fingerprint
from playtest.simulator.jit.marks import is_trusted
from playtest.simulator.jit.native import FAILED, STRATEGY_ENTRY, array_at, record_at
from playtest.simulator.model.declaration import Decision
from playtest.simulator.model.rules import Rules

Decide = Callable[[Record, Any, Record], Any]
"""`(view, choices, bot)` to an index into the choices, or to a mask of them."""

_links: dict[tuple[Any, ...], Link] = {}
"""For good: engines hold their addresses."""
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
        return origin_of(self.function)

    @functools.cached_property
    def version(self) -> str:
        """Tells a user's function from itself after a change to a helper, a global or the data in one."""
        return "" if is_trusted(self.function) else Fingerprint(self.function).digest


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
    """Which functions it is made of: with their versions and the weights, this decides how it plays."""
    has_users_code: bool = False

    def identity(self) -> list[Any]:
        versions = [behaviour.version for behaviour in self.behaviours]
        return [self.name, self.parts, self.weights, self.mistakes, self.sources, versions]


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
        self._callback = STRATEGY_ENTRY(self._from_machine_code)
        self.python_address = int(ctypes.cast(self._callback, ctypes.c_void_p).value or 0)
        self.address = self.python_address if interpreted() else self._compile()

    def _compile(self) -> int:
        function = self.behaviour.function
        entry = Entry(function, ReadOnly(self._view_type), Items(self._choice_type, writable=False), self._bot_type)
        problem = None if is_trusted(function) else compile_problem(entry, self.behaviour.origin)
        if problem is None:
            return entry.address
        place, reason = problem
        warnings.warn(
            f"{place}: numba cannot compile {function.__name__} ({reason}), so it runs as Python,"
            " 100 or more times slower and on one core.",
            PlaytestWarning,
            stacklevel=1,
        )
        return self.python_address

    def _from_machine_code(self, view: int, choices: int, count: int, bot: int) -> int:
        return self._answer(
            _read_only(array_at(view, self._view_type, 1))[0],
            _read_only(array_at(choices, self._choice_type, count)),
            record_at(bot, self._bot_type),
        )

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


def link(behaviour: Behaviour, view_type: np.dtype, decision: Decision) -> Link:
    with _linking:
        key = behaviour, behaviour.version, view_type, decision
        if key not in _links:
            _links[key] = Link(behaviour, view_type, decision)
        return _links[key]
