"""Refusing a game whose declaration cannot work, as it is loaded."""

import re
import types
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from playtest.simulator.errors import InputError, suggest
from playtest.simulator.files.names import objection_to
from playtest.simulator.model.declaration import CUT_SHORT, Decision, Game, Lever
from playtest.simulator.model.options import BySeat, Option
from playtest.simulator.model.records import MAX_DECISIONS, MAX_PLAYERS, SESSION, row_type

_KEYS_OF_A_RULES_FILE = ("format", "game", "deck", "targets")
_LAST_ENDING = np.iinfo(row_type()["ending"]).max


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise InputError(complaint)


def require_distinct(what: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        require(count == 1, f"two {what} are named '{name}': rename one.")


def require_known(what: str, names: Iterable[str], known: Iterable[str]) -> None:
    valid = list(known)
    for name in names:
        if name not in valid:
            raise InputError(f"{what} '{name}', which is not declared: {suggest(str(name), valid)}")


def require_tuple(what: str, items: Any, kind: type) -> None:
    fits = isinstance(items, tuple | list) and all(isinstance(item, kind) for item in items)
    require(fits, f"{what} must be a tuple of {kind.__name__}: a lone one needs a comma after it.")


def is_function(value: Any) -> bool:
    return isinstance(getattr(value, "py_func", value), types.FunctionType)


def _fields(record: Any) -> dict[str, np.dtype]:
    return {name: record[name] for name in record.names or ()} if isinstance(record, np.dtype) else {}


def _check_players(game: Game) -> None:
    counts = list(game.player_counts)
    require(
        counts and counts == list(range(max(counts[0], 1), min(counts[-1], MAX_PLAYERS) + 1)),
        f"player_counts must be a range without gaps, within 1 to {MAX_PLAYERS} players, such as range(2, 5).",
    )
    require(game.default_players in counts, f"default_players must be from {counts[0]} to {counts[-1]}.")


def _check_options(game: Game) -> None:
    require_tuple("options", game.options, Option)
    require_distinct("options", ["players", *(option.name for option in game.options)])
    for option in game.options:
        typed = re.sub(r"[-.=]", "_", option.name.strip().lower())
        require(typed not in _KEYS_OF_A_RULES_FILE, f"an option cannot be named {typed}, which a rules file uses.")
        require(option.name == typed, f"the option '{option.name}' could not be set: name it '{typed}'.")
        for value in (option.default, *option.readings):
            option.parse(value)
    by_seat = [option.name for option in game.options if isinstance(option, BySeat)]
    require_known("a lever names the BySeat option", [lever.option for lever in game.levers], by_seat)
    require_known("a lever needs the option", [each.needs for each in game.levers if each.needs], game.option_by_name)


def _check_decisions(game: Game) -> None:
    require(
        len(game.decisions) <= MAX_DECISIONS,
        f"a game has at most {MAX_DECISIONS} decisions, not {len(game.decisions)}: let similar ones share one.",
    )
    require_distinct("decisions", [decision.name for decision in game.decisions])
    for decision in game.decisions:
        require(
            isinstance(decision.choice_type, np.dtype),
            f"the choices of '{decision.name}' need a record_type, or a numpy type such as np.dtype('i1').",
        )


def _check_endings(game: Game) -> None:
    require(
        game.endings and all(isinstance(code, int) and 1 <= code <= _LAST_ENDING for code in game.endings),
        f"number the endings from 1 to {_LAST_ENDING}: 0 stands for a game that is under way.",
    )
    require_distinct("endings", game.endings.values())
    require_tuple("winnerless", game.winnerless, str)
    require_known("winnerless names the ending", game.winnerless, {*game.endings.values(), CUT_SHORT})


def _check_records(game: Game) -> None:
    state, row = _fields(game.state_type), _fields(game.row_type)
    require(
        "session" in state and state["session"] == SESSION, "state_type must be a record_type with session=SESSION."
    )
    require("visible" in state, "state_type needs visible, the record_type that bots see.")
    seat = _fields(state["visible"]).get("seat")
    require(seat is not None and seat.kind in "iu", 'visible must be a record_type with seat="i8", for who decides.')
    require(_fields(row_type()).items() <= row.items(), "row_type must be made by row_type(...).")
    for name, column in row.items():
        require(
            (not column.base.names or (column.names and not game.is_users_own_program))  # which only a study reads
            and len(column.shape) < 2
            and all(n >= game.player_counts[-1] for n in column.shape),
            f"the column '{name}' must be a number, or an array of MAX_PLAYERS with one for each seat.",
        )


def check_game(game: Game) -> Game:
    require_tuple("decisions", game.decisions, Decision)
    require_tuple("levers", game.levers, Lever)
    require(not objection_to(f"{game.name}-report"), f"the name '{game.name}' must also suit a file: use letters.")
    _check_players(game)
    _check_options(game)
    _check_decisions(game)
    _check_endings(game)
    _check_records(game)
    require(is_function(game.set_up) and is_function(game.play_into), "set_up and play_into must be functions.")
    require(game.seconds_per_turn > 0, "seconds_per_turn must be above 0.")
    return game
