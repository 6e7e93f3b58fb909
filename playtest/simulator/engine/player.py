"""A strategy in the form that the rules can call: a function for each decision, and numbers."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from playtest.simulator.files.user_code import origin_of
from playtest.simulator.jit import Entry, Record
from playtest.simulator.jit.marks import is_trusted
from playtest.simulator.jit.reach import Reach
from playtest.simulator.model.rules import Rules

SEARCH_SPEED = 20_000
"""A bot slower than this many games a second is a search bot, as is a learned one."""

Decide = Callable[[Record, Any, Record], Any]
"""`(view, choices, bot)` to an index into the choices, or to a mask of them."""


@dataclass(frozen=True)
class Behaviour:
    """The function for one decision, and the weights that it knows by name: the first of its player's."""

    function: Decide
    weight_names: tuple[str, ...]

    @property
    def origin(self) -> str:
        return origin_of(self.function)

    @functools.cached_property
    def reach(self) -> Reach:
        is_fixed = is_trusted(self.function) and not self.function.__closure__
        return Reach() if is_fixed else Reach.of(self.function)

    @property
    def version(self) -> str:
        """Tells a user's function from itself after a change to a helper, a global or the data in one."""
        return self.reach.digest


@dataclass(frozen=True)
class Preparation:
    """What a result should say and keep about the work that a player did before it could play."""

    note: str = ""
    files: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class ControlVariate:
    """How a player measures luck."""

    entry: Entry
    """Adds to `session.luck`, given the state, the player's workspace and each event's four numbers."""
    outlook: Entry | None
    """Given the state as a turn or round begins, and the player's workspace, fills in each seat's chance."""
    slowing: float
    """How many times as long the player's own games take when they are judged."""
    worth: tuple[float, ...]
    """About how many plain games one of those then counts for: with two players, three, and so on. The last repeats."""

    @property
    def measures_luck(self) -> bool:
        """One that saves no games only closes each game's samples, for training."""
        return max(self.worth) > 1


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
    stand_in: tuple[Behaviour, ...] = ()
    """If it searches: how every seat plays in the games that it imagines."""
    control_variate: ControlVariate | None = None
    """Only a learned player has one."""
    prepare: Callable[[Rules, int | None], Preparation] | None = None
    """Slow work that must be done before it plays some rules, on this many threads."""
    must_train: Callable[[Rules], bool] | None = None
    """Whether that work is a training, unless the cache has its result."""
    counted_speed: float | None = None
    """As `speed`, from counting the work of a user's own functions. Runs are sized by this if it is known."""

    @property
    def is_learned(self) -> bool:
        return self.control_variate is not None

    @property
    def searches(self) -> bool:
        return self.speed < SEARCH_SPEED or self.is_learned

    def identity(self) -> list[Any]:
        versions = [behaviour.version for behaviour in self.behaviours]
        return [self.name, self.parts, self.weights, self.mistakes, self.sources, versions]
