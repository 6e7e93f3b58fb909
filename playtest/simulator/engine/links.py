"""From a function to the address at which the rules call it."""

from __future__ import annotations

import functools
import numbers
import re
import threading
import warnings
from typing import Any

import numpy as np

from playtest.simulator.engine.bot_faults import faults_of
from playtest.simulator.engine.player import Behaviour
from playtest.simulator.errors import PlaytestWarning, StrategyError, remark, together
from playtest.simulator.files.user_code import describe_exception, is_users, where_raised
from playtest.simulator.jit import CompileError, Entry, Items, ReadOnly, Record, interpreted
from playtest.simulator.jit.callbacks import Callback
from playtest.simulator.jit.marks import is_trusted
from playtest.simulator.jit.native import FAILED, array_at, record_at
from playtest.simulator.jit.reach import Reach
from playtest.simulator.model.declaration import Decision, Game
from playtest.simulator.model.records import bot_type

_STRATEGY_WORDS = 4  # the view, the choices, their count and the bot
_links: dict[tuple[Any, ...], Link] = {}
"""Links are kept for good, because engines hold their addresses."""
_linking = threading.RLock()
last_failure = threading.local()
"""`text` says why a strategy that ran as Python on this thread last gave no answer."""


def compile_problem(entry: Entry, origin: str) -> tuple[str, str] | None:
    """Compile a user's code. If numba cannot, give the line that it objects to and the first of its reasons."""
    for text in Reach.of(entry.function).remarks(origin):
        remark(text)
    if "print" in entry.fingerprint.outside:
        return origin, "it prints"
    try:
        _ = entry.address
    except CompileError as error:
        text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    else:
        return None
    # numba tells of the innermost function first, under a heading for each of its callers.
    places = re.findall(r'File "([^"<]+)", line (\d+)', text) + re.findall(r" at (\S+\.py) \((\d+)\)", text)
    own = [f"{file}, line {line}" for file, line in places if is_users(file)]
    innermost = text.rpartition("mode pipeline")[2].partition("\n")[2] if "mode pipeline" in text else text
    first_line = innermost.strip().partition("\n")[0] or "unsupported"
    reason = re.split(r" of type | found for signature|: Cannot determine", first_line)[0]
    return own[0] if own else origin, reason[:100].rstrip(".:")


def _read_only(array: np.ndarray) -> Any:
    frozen = array.view()
    frozen.flags.writeable = False
    return frozen


class Link:
    """A link holds the address at which the rules call one behaviour.

    That is machine code if the behaviour compiles, or else a Python callback.
    """

    def __init__(self, behaviour: Behaviour, view_type: np.dtype, decision: Decision) -> None:
        self.behaviour = behaviour
        self._view_type, self._choice_type = view_type, decision.choice_type
        self.bot_type = bot_type(np.dtype([(name, "f8") for name in behaviour.weight_names or ("unused",)]))
        self._callback = Callback(self._from_machine_code, _STRATEGY_WORDS)
        self.python_address = self._callback.address
        self._entry = Entry(
            behaviour.function, ReadOnly(view_type), Items(self._choice_type, writable=False), self.bot_type
        )

    @functools.cached_property
    def address(self) -> int:
        return self.entry.address if self.entry else self.python_address

    @functools.cached_property
    def entry(self) -> Entry | None:
        """Return the compiled entry, or None if the function runs as Python. A user's is compiled here, to find out."""
        function = self.behaviour.function
        if interpreted():
            return None
        if is_trusted(function):
            return self._entry
        faults = faults_of(function, self._view_type, self._choice_type, self.bot_type)
        problem = compile_problem(self._entry, self.behaviour.origin)
        if faults.mistakes and (problem or faults.compares_with_text):
            raise StrategyError(together([*faults.mistakes, *(faults.slowing if problem else [])]))
        if problem is None:
            return self._entry
        place, reason = problem
        slowly = "runs as Python, 100 or more times slower and on one core."
        text = f"{place}: numba cannot compile {function.__name__} ({reason}), so it {slowly}"
        if faults.slowing:
            text = f"{together(faults.slowing)}\nSo {function.__name__} {slowly}"
        warnings.warn(text, PlaytestWarning, stacklevel=1)
        return None

    def _from_machine_code(self, view: int, choices: int, count: int, bot: int) -> int:
        return self._answer(
            _read_only(array_at(view, self._view_type, 1))[0],
            _read_only(array_at(choices, self._choice_type, count)),
            record_at(bot, self.bot_type),
        )

    def _answer(self, view: Record, choices: Any, bot: Record) -> int:
        try:
            answer = self.behaviour.function(view, choices, bot)
        except BaseException as error:  # a strategy may even call exit()
            last_failure.text = f"raised {describe_exception(error)} ({where_raised(error, self.behaviour.origin)})"
            return FAILED
        if isinstance(answer, numbers.Integral | np.bool_) and abs(int(answer)) < 1 << 62:
            return int(answer)
        last_failure.text = f"returned {repr(answer)[:60]}, which is not a choice's number ({self.behaviour.origin})"
        return FAILED


def link(behaviour: Behaviour, game: Game, decision: int) -> Link:
    shared = game.generated.shared_view if game.generated and is_trusted(behaviour.function) else None
    view_type = game.state_type["visible"] if shared is None else shared
    with _linking:
        key = behaviour, behaviour.version, view_type, game.decisions[decision]
        if key not in _links:
            _links[key] = Link(behaviour, view_type, game.decisions[decision])
        return _links[key]
