"""A strategy in the form that the rules can call: a function for each decision, and numbers."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from playtest.simulator.files.user_code import origin_of
from playtest.simulator.jit import Entry, Record
from playtest.simulator.jit.marks import is_trusted
from playtest.simulator.jit.reach import Reach
from playtest.simulator.model.rules import Rules

DEFAULT_TOLERANCE = 0.02
"""A gap in a win rate matters if it is larger than this, unless the user says otherwise."""
SEARCH_SPEED = 20_000
"""A bot that plays fewer games a second than this counts as a search bot, as does a learned one."""

Workspace = Callable[[Rules, Mapping[str, float]], np.ndarray]
"""Such a function makes a bot's tables or scratch space, given the rules and its weights."""
Decide = Callable[[Record, Any, Record], Any]
"""Such a function takes `(view, choices, bot)`, and returns an index into the choices or a mask of them."""


@dataclass(frozen=True)
class Behaviour:
    """A behaviour is the function for one decision, with the weights that it knows by name.

    Those are the first of its player's weights.
    """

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
        """Return a digest that changes when a user's function does, or a helper, a global or the data in one."""
        return self.reach.digest


@dataclass(frozen=True)
class Preparation:
    """This is what a result should say and keep about the work that a player did before it could play."""

    note: str = ""
    """Each line is said once, however many players have it."""
    files: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class RivalGain:
    """This is what one rival takes from a table of a learned player, beyond a fair share.

    It is a win rate or, for payouts, a share of the most that can be paid.
    """

    name: str
    estimate: float
    low: float
    high: float

    def is_over(self, tolerance: float) -> bool:
        """Say whether the rival is surely ahead, and seems to be so by more than the tolerance."""
        return self.low > 0 and self.estimate > tolerance


@dataclass(frozen=True)
class BotCheck:
    """A learned player counts as the best only if it holds against every rival of its check."""

    players: int
    tolerance: float
    rivals: tuple[RivalGain, ...]

    @property
    def winners(self) -> list[RivalGain]:
        """List the rivals that beat it, the strongest first."""
        ahead = [rival for rival in self.rivals if rival.is_over(self.tolerance)]
        return sorted(ahead, key=lambda rival: -rival.estimate)

    @property
    def passed(self) -> bool:
        return not self.winners


@dataclass(frozen=True)
class ControlVariate:
    """This is how a learned player measures luck when it serves as a critic."""

    entry: Entry
    """It adds to `session.luck`, given the state, the player's workspace and each event's four numbers."""
    outlook: Entry | None
    """It fills in each seat's chance, given the state as a turn or round begins and the player's workspace."""
    slowing: float
    """The player's own games take this many times as long when their luck is measured."""
    worth: tuple[float, ...]
    """One measured game counts for about this many plain ones.

    The entries are for two players, three, and so on, and the last repeats.
    """
    forks: bool = False
    """It measures luck by playing on in forks."""


@dataclass(frozen=True)
class Player:
    name: str
    behaviours: tuple[Behaviour, ...]
    weights: Mapping[str, float]
    mistakes: float = 0
    speed: float = 100_000
    """It plays roughly this many two-player games a second on one core. This sizes runs alike on every machine."""
    workspace: Workspace | None = None
    """It makes the tables or scratch space at `bot.workspace`, once for each thread."""
    check: Callable[[Rules], None] | None = None
    """It refuses rules that the strategy cannot play."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """This holds the text of each of the user's files that the strategy comes from."""
    parts: str = ""
    """This names the functions that it is made of. With their versions and the weights, it decides how it plays."""
    has_users_code: bool = False
    stand_in: tuple[Behaviour, ...] = ()
    """If the player searches, every seat plays by these behaviours in the games that it imagines."""
    control_variate: ControlVariate | None = None
    """Only a learned player has one."""
    prepare: Callable[[Rules, int | None], Preparation] | None = None
    """It does the slow work that must come before the player plays some rules, on the given number of threads."""
    must_train: Callable[[Rules], bool] | None = None
    """It says whether that work means training, should the cache not have its result."""
    examine: Callable[[Rules, Sequence[Player], float, int | None], BotCheck] | None = None
    """It checks a learned player, given the rules, any further rivals, the tolerance and the number of threads.

    A player that fails may train on, so call this before it plays those rules.
    """
    practise: Callable[[Sequence[Rules], int | None], Workspace | None] | None = None
    """It trains on some variations of one set of rules, and returns the `workspace` with which to play them all.

    It returns None if the usual one will do.
    """
    has_twins: bool = False
    """It plays from two networks that were trained apart. `twin_of` says which of them plays a deal."""
    counted_speed: float | None = None
    """This is `speed` as found by counting the work of a user's own functions. If known, it sizes runs instead."""

    @property
    def is_learned(self) -> bool:
        return self.control_variate is not None

    @property
    def searches(self) -> bool:
        return self.speed < SEARCH_SPEED or self.is_learned

    def identity(self) -> list[Any]:
        versions = [behaviour.version for behaviour in self.behaviours]
        return [self.name, self.parts, self.weights, self.mistakes, self.sources, versions]
