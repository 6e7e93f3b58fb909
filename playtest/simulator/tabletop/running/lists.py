"""Lists of whole numbers, which last until the end of the turn. A list is known by where its header lies."""

from playtest.simulator.errors import PastALimit, RuleError
from playtest.simulator.jit import Record, compiled, inlined, rarely, record_type
from playtest.simulator.jit.native import address_of, record_at
from playtest.simulator.tabletop.running.arithmetic import range_length
from playtest.simulator.tabletop.running.checks import given, position_in
from playtest.simulator.tabletop.running.core import LIST_ROOM, NUMBER_BYTES

_HEADER = record_type(count="i8", room="i8", start="i8")
HEADER_WORDS = _HEADER.itemsize // NUMBER_BYTES
NO_ROOM = f"one turn makes lists of over {LIST_ROOM:,} items in all: make fewer, or outside its loops"


def laid_out(values: list[int], place: int) -> list[int]:
    """Return the words of a constant list that is to lie at this place."""
    return [len(values), len(values), place + HEADER_WORDS, *values]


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


@inlined
def item(core: Record, handle: int, index: int) -> int:
    header = _header(core, handle)
    return int(core.lists[header.start + position_in(index, header.count)])


@inlined
def _changeable(core: Record, handle: int) -> Record:
    if handle < core.settings.constants:
        raise PastALimit("a list from outside the rules cannot change: keep what changes in the State")
    return _header(core, handle)


@compiled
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
    handle = new_list(core, min(range_length(start, stop, step), LIST_ROOM))
    for value in range(start, stop, step):
        append(core, handle, value)
    return handle


@compiled
def extend(core: Record, handle: int, other: int) -> None:
    for value in core.lists[extent(core, other)]:
        append(core, handle, value)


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
    start, stop = max(start + count, 0) if start < 0 else start, max(stop + count, 0) if stop < 0 else min(stop, count)
    part = new_list(core, max(stop - start, 0))
    for index in range(start, stop):
        append(core, part, item(core, handle, index))
    return part


@compiled
def backwards(core: Record, handle: int) -> int:
    turned = new_list(core, length(core, handle))
    for index in range(length(core, handle)):
        append(core, turned, item(core, handle, -1 - index))
    return turned


@compiled
def count_of(core: Record, handle: int, value: int) -> int:
    found = 0
    for each in core.lists[extent(core, handle)]:
        found += each == value
    return found


@inlined
def is_among(core: Record, value: int, handle: int) -> bool:
    return count_of(core, handle, value) > 0


@compiled
def are_equal(core: Record, handle: int, other: int) -> bool:
    if length(core, handle) != length(core, other):
        return False
    for index in range(length(core, handle)):
        if item(core, handle, index) != item(core, other, index):
            return False
    return True


@compiled
def index_of(core: Record, handle: int, value: int) -> int:
    for index in range(length(core, handle)):
        if item(core, handle, index) == value:
            return index
    raise RuleError("that is not in the list")


@compiled
def without(core: Record, handle: int, value: int) -> None:
    """Remove from the list the first item that equals the value."""
    values = core.lists[extent(core, handle)]
    for index in range(index_of(core, handle, value), len(values) - 1):
        values[index] = values[index + 1]
    _changeable(core, handle).count -= 1


@compiled
def in_order(core: Record, handle: int, keys: int, sign: int) -> int:
    """Return a new list sorted by rising keys, or by falling ones if `sign` is -1. Equals keep their order."""
    ordered, ranks = extended(core, handle, handle, 0), core.lists[extent(core, keys)]
    if len(ranks) < 2:  # nothing is compared, so a lone None is no fault
        return ordered
    for index in range(len(ranks)):
        place, rank = 0, sign * given(ranks[index])
        for other in range(len(ranks)):
            place += sign * ranks[other] < rank or (sign * ranks[other] == rank and other < index)
        set_item(core, ordered, place, item(core, handle, index))
    return ordered
