"""A job says who plays what. With a game's number, it decides that game completely."""

import functools
import hashlib
import itertools
import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from playtest.simulator.engine.listening import Listener
from playtest.simulator.engine.player import Player
from playtest.simulator.jit import Entry
from playtest.simulator.model.records import BY_SEAT
from playtest.simulator.model.rules import Rules

MAX_SEED = (1 << 63) - 1
MAX_GAMES = 10**12


def digest(description: Any) -> str:
    return hashlib.sha256(json.dumps(description, sort_keys=True, default=repr).encode()).hexdigest()


def new_seed() -> int:
    return secrets.randbelow(10**9)


def fresh_seed(seed: int, purpose: str) -> int:
    """Return a seed whose games have nothing in common with those of `seed`, for checking what they suggested."""
    return int(digest([seed, purpose])[:12], 16)


@functools.cache
def seat_orders(names: tuple[str, ...]) -> np.ndarray:
    """List every distinct way to seat these strategies, as indices into `names`.

    Rotations of one order are adjacent, so that even a short run gives each strategy every seat equally.
    """
    orders: dict[tuple[str, ...], tuple[int, ...]] = {}
    for others in itertools.permutations(range(1, len(names))):
        order = (0, *others)
        for shift in range(len(names)):
            rotated = order[shift:] + order[:shift]
            orders.setdefault(tuple(names[entrant] for entrant in rotated), rotated)
    return np.array(list(orders.values()), "i1")


@dataclass(frozen=True)
class Job:
    rules: Rules
    players: tuple[Player, ...]
    """There is one player for each seat."""
    seed: int
    fixed_seats: bool = False
    paired: bool = False
    """Play each deal once in every seat order."""
    following: bool = False
    """Record who led at the halfway point, and whatever else costs a game a little time."""
    intervention: Mapping[str, Any] = field(default_factory=dict)
    """A study meddles with the set-up through these values, which go into the state's `intervention` record."""
    kernel: Entry | None = None
    """A study may give its own batch loop here, in place of the game's."""
    watcher: Entry | None = None
    """The watcher is called after each answer. It may `branch`, and it returns the answer that is to stand.

    It gets `(state, notes, decision, answer, choice count)`. Its notes are a column of the game's row, and start as
    zeros.
    """
    watches_branches: bool = False
    """The watcher is also called in its own branches. It must not branch again there, and its notes are not kept."""
    critic: Player | None = None
    """This learned player measures the luck of each game, for a `luck` column, and of a watcher's branches."""
    listener: Listener | None = None
    """A job may have this or a watcher. With a listener, a critic measures no luck, but says each seat's chance."""

    def __post_init__(self) -> None:
        for player in self.players:
            if player.check:
                player.check(self.rules)

    @functools.cached_property
    def orders(self) -> np.ndarray:
        """Return the seat orders. `orders[row.seating, seat]` is the index in `players` of the one in that seat."""
        if self.fixed_seats:
            return np.arange(len(self.players), dtype="i1")[None]
        return seat_orders(tuple(player.name for player in self.players))

    @functools.cached_property
    def seated(self) -> np.ndarray:
        """Return the name of the strategy in each seat of each seat order."""
        return np.asarray(np.array([player.name for player in self.players])[self.orders])

    @property
    def imagines(self) -> bool:
        critic_forks = self.critic and self.critic.control_variate and self.critic.control_variate.forks
        return bool(critic_forks) or any(player.stand_in for player in self.players)

    @property
    def further_columns(self) -> dict[str, Any]:
        """Return the columns that this job adds to the game's own, with their types."""
        if self.listener:
            return {"notes": self.listener.notes}
        notes = {"notes": self.watcher.arguments[1]} if self.watcher else {}
        return {**notes, "luck": BY_SEAT["seats"]} if self.critic else notes

    @property
    def games_per_deal(self) -> int:
        return len(self.orders) if self.paired else 1

    @functools.cached_property
    def key(self) -> str:
        return digest(self.identity())

    def identity(self) -> list[Any]:
        players = [player and player.identity() for player in (*self.players, self.critic)]
        entries = [entry and entry.function.__name__ for entry in (self.kernel, self.watcher)]
        if self.listener:
            entries.append(self.listener.entry.function.__name__)
        flags = [self.fixed_seats, self.paired, self.following, *entries]
        deck = self.rules.deck if self.rules.deck_is_edited else None
        return [self.rules.game.name, self.rules.values, deck, players, self.seed, flags, self.intervention]
