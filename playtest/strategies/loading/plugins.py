"""Reading a user's strategy file."""

import inspect
import keyword
import types
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from playtest.simulator.engine.player import Decide
from playtest.simulator.errors import InputError, suggest
from playtest.simulator.files.text_files import located
from playtest.simulator.files.user_code import import_file, origin_of
from playtest.simulator.model.declaration import Game
from playtest.simulator.model.options import real_number

MAX_OWN_WEIGHTS = 32


@dataclass(frozen=True)
class Plugin:
    origin: str
    decisions: dict[str, Decide]
    sources: dict[str, str]
    base: str | None = None
    weights: dict[str, float] = field(default_factory=dict)


def _decision_named(game: Game, name: str) -> str | None:
    """Return the longest decision that a function's name begins with. Failing that, `play` makes the first."""
    matching = [each.name for each in game.decisions if f"{name}_".startswith(f"{each.name}_")]
    if matching:
        return max(matching, key=len)
    return game.decisions[0].name if name == "play" else None


def _decision_for(game: Game, name: str, function: types.FunctionType) -> str:
    """Return the decision that a function makes. Its name says which, unless the game has only one."""
    with located(origin_of(function)):
        if len(inspect.signature(function).parameters) != 3 or function.__code__.co_argcount != 3:
            raise InputError(f"{name} must take three arguments: (view, choices, bot).")
        decision = _decision_named(game, name) if len(game.decisions) > 1 else game.decisions[0].name
        if decision is None:
            names = ", ".join(each.name for each in game.decisions)
            raise InputError(f"start the name of {name} with the decision that it makes: {names}.")
    return decision


def plugin_from_function(game: Game, function: types.FunctionType) -> Plugin:
    decision = _decision_for(game, function.__name__, function)
    return Plugin(function.__name__, {decision: function}, {})


def _weights(raw: Any) -> dict[str, float]:
    if not isinstance(raw, dict) or len(raw) > MAX_OWN_WEIGHTS:
        raise InputError(f'WEIGHTS must be a dictionary of up to {MAX_OWN_WEIGHTS} numbers, such as {{"greed": 1.5}}.')
    for name in raw:
        plain = isinstance(name, str) and name.isidentifier() and name == name.lower() and not keyword.iskeyword(name)
        if not plain or hasattr(np.void, name) or name == "mistakes":
            raise InputError(f"'{name}' cannot name a weight: use another lower-case word, such as my_greed.")
    return {name: real_number(name, value, -1e9, 1e9) for name, value in raw.items()}


def plugin_from_file(game: Game, path: Path, name: str | None) -> Plugin:
    """Load the named function of a file or, with no name, all the functions that bear the name of a decision."""
    code = import_file(path)
    unwrapped = {key: getattr(value, "py_func", value) for key, value in vars(code.module).items()}
    functions = {key: value for key, value in unwrapped.items() if isinstance(value, types.FunctionType)}
    written_here = [key for key, value in functions.items() if value.__module__ == code.module.__name__]
    decisions = [each.name for each in game.decisions]
    if name and name not in functions:
        raise InputError(f"{path} has no function '{name}': {suggest(name, written_here)}")
    chosen = [name] if name else [key for key in ("play", *decisions) if key in functions]
    if not chosen:
        raise InputError(f"{path} has no function named {' or '.join(decisions[:3])}: pick one as {path}:function.")
    with located(str(path)):
        weights = _weights(getattr(code.module, "WEIGHTS", {}))
    base = getattr(code.module, "BASE", None)
    return Plugin(
        f"{path}:{name}" if name else str(path),
        {_decision_for(game, key, functions[key]): functions[key] for key in chosen},
        code.sources,
        None if base is None else str(base),
        weights,
    )
