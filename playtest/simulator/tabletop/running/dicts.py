"""Dictionaries. Each is a list of three: its keys and its values, in the order in which they were added, and a filter.

How keys are compared depends on their kind, so the caller finds a key's position. That is -1 if it is missing.
The filter is a Bloom filter of one word, with a bit set for each key. It spares most searches for a key that is new.
"""

from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import wrapping_add
from playtest.simulator.tabletop.running import lists
from playtest.simulator.tabletop.running.core import NONE

_FIRST_ROOM, _LAST_BIT = 16, 63
_KEYS, _VALUES, _FILTER = range(lists.HEADER_WORDS, lists.HEADER_WORDS + 3)
ANY_KEY = -1
"""This is the filter of a dictionary that is laid out whole. It rules out no key."""


@inlined
def of_lists(core: Record, key_list: int, value_list: int, key_filter: int) -> int:
    handle = lists.with_length(core, lists.new_list(core, 3), 3)
    core.lists[handle + _KEYS], core.lists[handle + _VALUES] = key_list, value_list
    core.lists[handle + _FILTER] = key_filter
    return handle


@compiled
def new_dict(core: Record) -> int:
    return of_lists(core, lists.new_list(core, _FIRST_ROOM), lists.new_list(core, _FIRST_ROOM), 0)


@inlined
def keys(core: Record, handle: int) -> int:
    return int(core.lists[handle + _KEYS])


@inlined
def values(core: Record, handle: int) -> int:
    return int(core.lists[handle + _VALUES])


@inlined
def may_have(core: Record, handle: int, key: int) -> bool:
    return bool(core.lists[handle + _FILTER] >> (key & _LAST_BIT) & 1)


@inlined
def _let_through(core: Record, handle: int, key: int) -> None:
    core.lists[handle + _FILTER] |= wrapping_add(1 << (key & _LAST_BIT), 0)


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
        _let_through(core, handle, key)
    else:
        lists.set_item(core, values(core, handle), position, value)
    return value


@inlined
def replace(core: Record, handle: int, position: int, key: int, value: int) -> None:
    """Put another key and value at a position. Nothing may have searched the dictionary yet."""
    lists.set_item(core, keys(core, handle), position, key)
    lists.set_item(core, values(core, handle), position, value)
    _let_through(core, handle, key)


@compiled
def delete(core: Record, handle: int, position: int, may_be_missing: bool) -> None:
    if position >= 0 or not may_be_missing:
        lists.delete(core, keys(core, handle), lists.found(position))
        lists.delete(core, values(core, handle), position)


@compiled
def empty(core: Record, handle: int) -> None:
    lists.empty(core, keys(core, handle))
    lists.empty(core, values(core, handle))
