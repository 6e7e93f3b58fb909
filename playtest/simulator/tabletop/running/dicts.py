"""Dictionaries. Each is a list of two lists: its keys and its values, in the order in which they were added.

How keys are compared depends on their kind, so the caller finds a key's position. That is -1 if it is missing.
"""

from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.tabletop.running import lists
from playtest.simulator.tabletop.running.core import NONE

_FIRST_ROOM = 16


@compiled
def new_dict(core: Record) -> int:
    handle = lists.new_list(core, 2)
    for _ in range(2):
        lists.append(core, handle, lists.new_list(core, _FIRST_ROOM))
    return handle


@inlined
def keys(core: Record, handle: int) -> int:
    return lists.item(core, handle, 0)


@inlined
def values(core: Record, handle: int) -> int:
    return lists.item(core, handle, 1)


@inlined
def size(core: Record, handle: int) -> int:
    return lists.length(core, keys(core, handle))


@inlined
def size_or_zero(core: Record, handle: int) -> int:
    return 0 if handle == NONE else size(core, handle)


@inlined
def value_at(core: Record, handle: int, position: int) -> int:
    return lists.item(core, values(core, handle), lists.found(position))


@inlined
def count_at(core: Record, handle: int, position: int) -> int:
    return value_at(core, handle, position) if position >= 0 else 0


@inlined
def put(core: Record, handle: int, position: int, key: int, value: int) -> int:
    """Set a key's value, and return the value."""
    if position < 0:
        lists.append(core, keys(core, handle), key)
        lists.append(core, values(core, handle), value)
    else:
        lists.set_item(core, values(core, handle), position, value)
    return value


@compiled
def delete(core: Record, handle: int, position: int, may_be_missing: bool) -> None:
    if position >= 0 or not may_be_missing:
        lists.delete(core, keys(core, handle), lists.found(position))
        lists.delete(core, values(core, handle), position)


@compiled
def empty(core: Record, handle: int) -> None:
    lists.empty(core, keys(core, handle))
    lists.empty(core, values(core, handle))
