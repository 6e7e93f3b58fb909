"""Everything that a game from outside the package needs: docs/low-level-kit.md. All of these names are public."""

from playtest.simulator.engine.guards import ask, ask_subset, write_result
from playtest.simulator.engine.log import log
from playtest.simulator.engine.session import Luck, luck
from playtest.simulator.engine.streams import STREAM, derive, random_below, random_fraction
from playtest.simulator.errors import InputError
from playtest.simulator.jit import Record, compiled, record_type
from playtest.simulator.jit.native import array_at
from playtest.simulator.model.declaration import Decision, Game, Lever, ordinal
from playtest.simulator.model.options import BySeat, Switch, Whole, Word
from playtest.simulator.model.records import MAX_PLAYERS, NOBODY, SESSION, row_type
from playtest.simulator.model.rules import Rules
from playtest.strategies.roster import RANDOM, Roster, Strategy, Weight

__all__ = [
    "MAX_PLAYERS",
    "NOBODY",
    "RANDOM",
    "SESSION",
    "STREAM",
    "BySeat",
    "Decision",
    "Game",
    "InputError",
    "Lever",
    "Luck",
    "Record",
    "Roster",
    "Rules",
    "Strategy",
    "Switch",
    "Weight",
    "Whole",
    "Word",
    "array_at",
    "ask",
    "ask_subset",
    "compiled",
    "derive",
    "log",
    "luck",
    "ordinal",
    "random_below",
    "random_fraction",
    "record_type",
    "row_type",
    "write_result",
]
