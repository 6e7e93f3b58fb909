"""Finding a key in a set or a dictionary.

A short one is searched from its end, which is quicker when it is being filled from a pile whose copies lie together. A
long one that is searched often gets a hash table, which lasts until it loses an item or the turn ends.
"""

from playtest.simulator.engine.streams import derive
from playtest.simulator.jit import Record, inlined, rarely
from playtest.simulator.tabletop.running import dicts
from playtest.simulator.tabletop.running.core import INDEX_ROOM, INDEXES, NONE
from playtest.simulator.tabletop.running.lists import extent, item, length

_SHORT, _FEW_SEARCHES = 24, 3


@inlined
def _is_same(core: Record, one: int, other: int, has_parts: bool) -> bool:
    """Compare two keys. One that `has_parts` is a tuple or a record of plain numbers."""
    if not has_parts or one == other or min(one, other) == NONE:
        return one == other
    mine, theirs = core.lists[extent(core, one)], core.lists[extent(core, other)]
    if len(mine) != len(theirs):
        return False
    for part in range(len(mine)):
        if mine[part] != theirs[part]:
            return False
    return True


@inlined
def _hash(core: Record, key: int, has_parts: bool) -> int:
    if not has_parts or key == NONE:
        return derive(key, 0)
    mixed = 0
    for part in core.lists[extent(core, key)]:
        mixed = derive(mixed, part)
    return mixed


@inlined
def search_from_the_end(core: Record, handle: int, key: int, has_parts: bool) -> int:
    keys = core.lists[extent(core, handle)]
    position = len(keys) - 1
    while position >= 0 and not _is_same(core, keys[position], key, has_parts):
        position -= 1
    return position


@inlined
def _bring_up_to_date(core: Record, index: Record, has_parts: bool) -> None:
    count = length(core, index.handle)
    if 2 * count > index.mask:
        while index.mask < min(4 * count, INDEX_ROOM - 1):
            index.mask = 2 * index.mask + 1
        index.slots[: index.mask + 1] = index.count = 0
    for position in range(index.count, count):
        slot = _hash(core, item(core, index.handle, position), has_parts) & index.mask
        while index.slots[slot]:
            slot = slot + 1 & index.mask
        index.slots[slot] = position + 1
    index.count = count


@rarely
def _find_in_a_long_one(core: Record, handle: int, key: int, has_parts: bool) -> int:
    place = handle % INDEXES
    index = core.indexes[place]
    if not (core.live_indexes >> place & 1 and index.handle == handle):
        core.live_indexes |= 1 << place
        index.handle, index.searches, index.mask = handle, 0, 0
    index.searches += 1
    if index.searches <= _FEW_SEARCHES or 2 * length(core, handle) >= INDEX_ROOM:
        return search_from_the_end(core, handle, key, has_parts)
    _bring_up_to_date(core, index, has_parts)
    slot = _hash(core, key, has_parts) & index.mask
    while index.slots[slot] and not _is_same(core, item(core, handle, index.slots[slot] - 1), key, has_parts):
        slot = slot + 1 & index.mask
    return int(index.slots[slot]) - 1


@inlined
def find(core: Record, handle: int, key: int, has_parts: bool) -> int:
    """Return the position of a key in a list of keys, or -1."""
    if length(core, handle) > _SHORT:
        return _find_in_a_long_one(core, handle, key, has_parts)
    return search_from_the_end(core, handle, key, has_parts)


@inlined
def find_key(core: Record, table: int, key: int) -> int:
    """Return the position of a key that has no parts in a dictionary, or -1."""
    if not dicts.may_have(core, table, key):
        return -1
    return find(core, dicts.keys(core, table), key, False)
