"""Sets and dictionaries: the few things that the translator does for them itself. `library.py` has the rest."""

import ast
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from playtest.simulator.tabletop.translating.comparisons import position
from playtest.simulator.tabletop.translating.kinds import (
    NOTHING,
    NUMBER,
    UNKNOWN,
    Is,
    Kind,
    Untranslatable,
    Value,
    joined,
    list_of,
)
from playtest.simulator.tabletop.translating.scope import Scope
from playtest.simulator.tabletop.translating.sequences import NEW_LIST, changed


def new_set(cls: type = set) -> Value:
    return Value(NEW_LIST, Kind(Is.SET, item=UNKNOWN, cls=cls))


def new_dictionary(cls: type = dict) -> Value:
    return Value(
        "dicts.new_dict(core)", Kind(Is.DICT, item=NUMBER if cls is Counter else UNKNOWN, key=UNKNOWN, cls=cls)
    )


def new_default_dictionary(scope: Scope, node: ast.AST, factory: Any) -> Value:
    if factory not in (int, list, set):
        raise Untranslatable("a defaultdict compiles only with int, list or set: use a dictionary and setdefault")
    item = NUMBER if factory is int else scope.made_at(node, list_of(UNKNOWN) if factory is list else new_set().kind)
    kind = Kind(Is.DICT, item=item, key=UNKNOWN, cls=defaultdict, functions=frozenset([factory]))
    return Value(new_dictionary().code, kind)


def _at_a_key(scope: Scope, owner: Value, key: Value, lines: Sequence[str], *more: str) -> str:
    """Return a call of a new function, whose lines can use `owner`, `key`, its `position` and perhaps a `value`."""
    found = position(scope, Value("owner", owner.present.kind), Value("key", key.kind))
    name = scope.program.define(["owner", "key", *("value" for _ in more)], [f"position = {found}", *lines])
    return f"{name}({', '.join(['core', owner.present.code, key.stored, *more])})"


def look_up(scope: Scope, table: Value, key: Value) -> Value:
    lines = [f"return dicts.{'count_at' if table.kind.cls is Counter else 'value_at'}(core, owner, position)"]
    if table.kind.cls is defaultdict:
        changed(scope, table, key=key.kind)
        missing = "0" if int in table.kind.functions else NEW_LIST
        lines.insert(0, f"if position < 0: return dicts.put(core, owner, position, key, {missing})")
    kind = joined(table.item, NUMBER) if table.kind.cls is Counter else table.item
    return Value(_at_a_key(scope, table, key, lines), kind)


def put(scope: Scope, table: Value, key: Value, value: Value) -> str:
    changed(scope, table, value.kind, key.kind)
    return _at_a_key(scope, table, key, ["return dicts.put(core, owner, position, key, value)"], value.stored)


def count_in(scope: Scope, counts: Value, key: Value, amount: str) -> str:
    changed(scope, counts, NUMBER, key.kind)
    line = "return dicts.put(core, owner, position, key, dicts.count_at(core, owner, position) + value)"
    return _at_a_key(scope, counts, key, [line], amount)


def delete_key(scope: Scope, table: Value, key: Value) -> str:
    changed(scope, table)
    return _at_a_key(scope, table, key, [f"dicts.delete(core, owner, position, {table.kind.cls is Counter})"])


def add_to_set(scope: Scope, items: Value, value: Value) -> Value:
    changed(scope, items, value.kind)
    return Value.of_a_call(_at_a_key(scope, items, value, ["lists.add_if_new(core, owner, position, key)"]), NOTHING)


def remove_from_set(scope: Scope, items: Value, value: Value) -> Value:
    changed(scope, items)
    return Value.of_a_call(
        _at_a_key(scope, items, value, ["lists.delete(core, owner, lists.found(position))"]), NOTHING
    )
