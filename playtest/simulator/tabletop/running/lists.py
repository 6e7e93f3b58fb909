"""Lists of whole numbers, which last until the end of the turn. A list is known by where its header lies."""

from collections.abc import Sequence

from playtest.simulator.errors import PastALimit, RuleError
from playtest.simulator.jit import Record, compiled, inlined, rarely, record_type
from playtest.simulator.jit.native import address_of, record_at
from playtest.simulator.tabletop.running.arithmetic import range_length
from playtest.simulator.tabletop.running.checks import given, position_in
from playtest.simulator.tabletop.running.core import INDEXES, LIST_ROOM, NONE, NUMBER_BYTES

_HEADER = record_type(count="i8", room="i8", start="i8")
HEADER_WORDS = _HEADER.itemsize // NUMBER_BYTES
NO_ROOM = f"one turn makes lists of over {LIST_ROOM:,} items in all: make fewer, or outside its loops"


def laid_out(values: list[int], place: int) -> list[int]:
    """Return the words of a constant list that is to lie at this place."""
    return [len(values), len(values), place + HEADER_WORDS, *values]


@inlined
def constant(core: Record, place: int) -> int:
    """Return a number that lies among the constant lists."""
    return int(core.lists[place])


@inlined
def _header(core: Record, handle: int) -> Record:
    return record_at(address_of(core.lists) + handle * NUMBER_BYTES, _HEADER)


@inlined
def _reserve(core: Record, words: int) -> int:
    if words > LIST_ROOM - core.lists_used:
        raise PastALimit(NO_ROOM)
    core.lists_used += words
    return int(core.lists_used - words)


@inlined
def new_list(core: Record, room: int) -> int:
    handle = _reserve(core, HEADER_WORDS + room)
    header = _header(core, handle)
    header.count, header.room, header.start = 0, room, handle + HEADER_WORDS
    return handle


@inlined
def with_length(core: Record, handle: int, count: int) -> int:
    """Set the length of a list that was filled in place, within its room, and return the list."""
    _header(core, handle).count = count
    return handle


@inlined
def length(core: Record, handle: int) -> int:
    return int(_header(core, handle).count)


@inlined
def extent(core: Record, handle: int) -> slice:
    """Return the slice of `core.lists` that holds the list's items."""
    header = _header(core, handle)
    return slice(header.start, header.start + header.count)


def from_python(core: Record, values: Sequence[int]) -> int:
    handle = with_length(core, new_list(core, len(values)), len(values))
    core.lists[extent(core, handle)] = values
    return handle


@inlined
def item(core: Record, handle: int, index: int) -> int:
    header = _header(core, handle)
    return int(core.lists[header.start + position_in(index, header.count)])


@inlined
def _changeable(core: Record, handle: int) -> Record:
    if handle < core.settings.constants:
        raise PastALimit("a list from outside the rules cannot change: keep what changes in the State")
    return _header(core, handle)


@inlined
def set_item(core: Record, handle: int, index: int, value: int) -> None:
    header = _changeable(core, handle)
    core.lists[header.start + position_in(index, header.count)] = value


@rarely
def _grow(core: Record, handle: int) -> None:
    header = _changeable(core, handle)
    header.room = 2 * header.room + 4
    start = _reserve(core, header.room)
    for index in range(header.count):
        core.lists[start + index] = core.lists[header.start + index]
    header.start = start


@inlined
def append(core: Record, handle: int, value: int) -> int:
    """Add a value to the end of a list, and return the list."""
    header = _header(core, handle)
    if header.count == header.room:
        _grow(core, handle)
    core.lists[header.start + header.count] = value
    header.count += 1
    return handle


@inlined
def append_if(core: Record, handle: int, value: int, is_wanted: bool) -> None:
    """Append the value if it is wanted.

    Where there is room, this takes no branch on `is_wanted`, which the processor could seldom predict.
    """
    header = _header(core, handle)
    if header.count < header.room:
        core.lists[header.start + header.count] = value
        header.count += is_wanted
    elif is_wanted:
        append(core, handle, value)


@compiled
def counting(core: Record, start: int, stop: int, step: int) -> int:
    count = min(range_length(start, stop, step), LIST_ROOM)
    handle = new_list(core, count)
    for index in range(count):
        core.lists[handle + HEADER_WORDS + index] = start + index * step
    return with_length(core, handle, count)


@compiled
def extend(core: Record, handle: int, other: int) -> int:
    """Add another list's items to the end of a list, and return the list."""
    for value in core.lists[extent(core, other)]:
        append(core, handle, value)
    return handle


@compiled
def extended(core: Record, handle: int, other: int, times: int) -> int:
    """Return a new list with the items of the first, and then those of the other so many times."""
    times = min(max(times, 0), LIST_ROOM) if length(core, other) else 0
    both = new_list(core, length(core, handle) + length(core, other) * times)
    for part in range(1 + times):
        extend(core, both, other if part else handle)
    return both


@compiled
def sliced(core: Record, handle: int, start: int, stop: int) -> int:
    count = length(core, handle)
    start = max(start + count, 0) if start < 0 else start
    stop = max(stop + count, 0) if stop < 0 else min(stop, count)
    first, count = _header(core, handle).start + start, max(stop - start, 0)
    part = new_list(core, count)
    for index in range(count):
        core.lists[part + HEADER_WORDS + index] = core.lists[first + index]
    return with_length(core, part, count)


@compiled
def backwards(core: Record, handle: int) -> int:
    turned = new_list(core, length(core, handle))
    for index in range(length(core, handle)):
        append(core, turned, item(core, handle, -1 - index))
    return turned


@inlined
def length_or_zero(core: Record, handle: int) -> int:
    return 0 if handle == NONE else length(core, handle)


@inlined
def find(core: Record, handle: int, value: int) -> int:
    """Return the position of the first item that equals the value, or -1."""
    items = core.lists[extent(core, handle)]
    for index in range(len(items)):
        if items[index] == value:
            return index
    return -1


@inlined
def found(position: int) -> int:
    if position < 0:
        raise RuleError("that is not in the list")
    return position


@inlined
def _drop_its_index(core: Record, handle: int) -> None:
    if core.live_indexes and core.indexes[handle % INDEXES].handle == handle:
        core.live_indexes &= ~(1 << handle % INDEXES)


@compiled
def delete(core: Record, handle: int, index: int) -> None:
    _drop_its_index(core, handle)
    header, values = _changeable(core, handle), core.lists[extent(core, handle)]
    for later in range(position_in(index, header.count), header.count - 1):
        values[later] = values[later + 1]
    header.count -= 1


@inlined
def empty(core: Record, handle: int) -> None:
    _drop_its_index(core, handle)
    _changeable(core, handle).count = 0


@inlined
def add_if_new(core: Record, handle: int, position: int, value: int) -> None:
    """Add a value to a set, given where it was found there."""
    if position < 0:
        append(core, handle, value)


@inlined
def still_has(core: Record, handle: int, count: int) -> bool:
    """Check, as Python does, that a set or a dictionary keeps its size while a loop goes through it."""
    if length(core, handle) != count:
        raise ValueError
    return True


@inlined
def first_gap(count: int) -> int:
    """Return the first gap of a Shell sort, which sorts by insertion at ever smaller gaps, each a third of the last."""
    gap = 1
    while gap < count // 4:
        gap = 3 * gap + 1
    return gap


@compiled
def in_order(core: Record, handle: int, keys: int, sign: int) -> int:
    """Return a new list sorted by rising keys, or by falling ones if `sign` is -1. Equals keep their order."""
    ranks, ordered = core.lists[extent(core, keys)], counting(core, 0, length(core, keys), 1)
    order, gap = core.lists[extent(core, ordered)], first_gap(len(ranks))
    while gap:
        for index in range(gap, len(order)):  # a lone None is compared with nothing, so it is no fault
            moving, at = order[index], index
            rank = sign * given(ranks[moving])
            while at >= gap and (rank, moving) < (sign * given(ranks[order[at - gap]]), order[at - gap]):
                order[at] = order[at - gap]
                at -= gap
            order[at] = moving
        gap //= 3
    for index in range(len(order)):
        order[index] = item(core, handle, order[index])
    return ordered
