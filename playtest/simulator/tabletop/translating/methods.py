"""The methods of lists, sets and dictionaries. Most are in `library.py`, and the few that it is built on are here."""

import ast
import dataclasses
from collections import Counter
from collections.abc import Callable
from typing import Any

from playtest.simulator.tabletop.translating import containers, library
from playtest.simulator.tabletop.translating.comparisons import position
from playtest.simulator.tabletop.translating.kinds import (
    KEYS,
    NOTHING,
    NUMBER,
    Is,
    Kind,
    ListForm,
    Untranslatable,
    Value,
    list_of,
)
from playtest.simulator.tabletop.translating.python_calls import in_sorted_order
from playtest.simulator.tabletop.translating.scope import Scope
from playtest.simulator.tabletop.translating.sequences import as_list, changed


def _append(scope: Scope, items: Value, value: Value) -> Value:
    return Value.of_a_call(f"lists.append(core, {changed(scope, items, value.kind)}, {value.stored})", NOTHING)


def _index(scope: Scope, items: Value, value: Value) -> Value:
    return Value(f"lists.found({position(scope, items, value)})", NUMBER)


def _clear(scope: Scope, owner: Value) -> Value:
    module = "dicts" if owner.kind.what == Is.DICT else "lists"
    return Value.of_a_call(f"{module}.empty(core, {changed(scope, owner)})", NOTHING)


def _keys(scope: Scope, table: Value) -> Value:
    keys = as_list(table)
    return Value(keys.code, dataclasses.replace(keys.kind, cls=KEYS))


def _values(scope: Scope, table: Value) -> Value:
    return Value(f"dicts.values(core, {table.present.code})", list_of(table.item, ListForm.OTHER))


_OWN: dict[Is, dict[str, Any]] = {
    Is.LIST: {"append": _append, "index": _index, "clear": _clear},
    Is.SET: {"add": containers.add_to_set, "remove": containers.remove_from_set, "clear": _clear},
    Is.DICT: {"keys": _keys, "values": _values, "clear": _clear},
}


def own_method(kind: Kind, name: str) -> Callable[..., Value] | None:
    """Return the handler of a method that the translator provides itself. It takes the scope, and then values."""
    return _OWN.get(kind.what, {"index": _index}).get(name)


def library_method(kind: Kind, name: str, arguments: int) -> Any:
    """Return the library's function for a method that is called with so many arguments, or None."""
    if kind.what == Is.DICT:
        name = "pop_or" if (name, arguments) == ("pop", 2) else name
        return getattr(library.Counters if kind.cls is Counter else library.Dictionaries, name, None)
    return getattr({Is.LIST: library.Lists, Is.SET: library.Sets}.get(kind.what, library.Sequences), name, None)


def sort_in_place(scope: Scope, owner: ast.expr, **options: ast.expr) -> Value:
    if not isinstance(owner, ast.Name):
        raise Untranslatable("sort compiles only after a list's name: use sorted(...)")
    ordered = in_sorted_order(scope, owner, **options)
    return scope.call_library(library.replace_items, scope.value(owner), ordered)
