"""Constants in a user's strategy that only make sense under some rules, such as the name of a card."""

import types
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from playtest.simulator.files.text_files import located
from playtest.simulator.jit.fingerprint import names_in, values_in_cells
from playtest.simulator.jit.marks import is_trusted
from playtest.simulator.model.rules import Rules


def constants_to_check(functions: Iterable[Any]) -> tuple[Any, ...]:
    """Return the values with a `check_rules` method, among those that the functions and their helpers use."""
    waiting, seen = list(functions), dict[int, Any]()
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, tuple | list):
            waiting += value
        elif isinstance(value, types.FunctionType):
            names = () if is_trusted(value) else sorted(names_in(value.__code__) & value.__globals__.keys())
            waiting += [*values_in_cells(value), *(value.__globals__[name] for name in names)]
    return tuple(value for value in seen.values() if hasattr(type(value), "check_rules"))


@dataclass(frozen=True)
class ConstantsCheck:
    """This serves as a player's `check`: it runs the earlier check, and then checks each constant against the rules."""

    origin: str
    constants: tuple[Any, ...]
    earlier: Any

    def __call__(self, rules: Rules) -> None:
        if self.earlier:
            self.earlier(rules)
        with located(self.origin):
            for constant in self.constants:
                constant.check_rules(rules)
