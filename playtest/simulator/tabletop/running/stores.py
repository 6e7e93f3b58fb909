"""The State's lists, sets and dictionaries.

Between turns each lies flat in a *store*, where forks copy it and bots read it. When a turn first uses one, it is
opened as an ordinary list, set or dictionary, so it behaves just as Python's own do. All that are open are put away
again before anyone looks: before a question, and when the turn or the game ends.
"""

from playtest.simulator.engine.log import log
from playtest.simulator.errors import PastALimit, RuleError
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import lowest_bit
from playtest.simulator.tabletop.running import dicts
from playtest.simulator.tabletop.running.checks import seat_or_none
from playtest.simulator.tabletop.running.codes import Event, Form, Sight, Sort
from playtest.simulator.tabletop.running.core import EVERYONE, MAX_STORED, NONE
from playtest.simulator.tabletop.running.lists import append, empty, extend, extent, first_gap, item, length, new_list
from playtest.simulator.tabletop.running.look_ahead import look_at_field
from playtest.simulator.tabletop.running.numbers import seen_by
from playtest.simulator.tabletop.running.observation import pile_bit

FACE_DOWN = -1
"""In an event, this stands for a card that not everyone knows."""
TOO_FULL = f"a list, set or dictionary in the State holds at most {MAX_STORED:,} numbers, counting each part of an item"
SHARED = "two fields hold the very same list, set or dictionary: give one a copy, with list(...), set(...) or dict(...)"


@inlined
def has_values(shape: Record) -> bool:
    return bool(shape.width > shape.key_width)


@inlined
def seen_of(shape: Record) -> int:
    return seen_by(shape, shape.owner)


@compiled
def _unpacked(core: Record, store: Record, start: int, width: int, has_parts: bool) -> int:
    if not has_parts:
        return int(store.numbers[start])
    parts = new_list(core, width)
    for number in store.numbers[start : start + width]:
        append(core, parts, number)
    return parts


@compiled
def _fill(core: Record, place: int) -> None:
    """Make an open collection hold just what its store does."""
    store, shape, handle = core.stores[place], core.settings.stores[place], core.opened[place]
    if shape.form == Form.ONE:
        core.opened[place] = _unpacked(core, store, 0, shape.width, shape.key_has_parts) if store.count else NONE
        return
    if has_values(shape):
        dicts.empty(core, handle)
    else:
        empty(core, handle)
    for start in range(0, store.count, shape.width):
        key = _unpacked(core, store, start, shape.key_width, shape.key_has_parts)
        if has_values(shape):
            width = shape.width - shape.key_width
            dicts.put(
                core, handle, -1, key, _unpacked(core, store, start + shape.key_width, width, shape.value_has_parts)
            )
        else:
            append(core, handle, key)


@inlined
def replace(core: Record, place: int, handle: int) -> None:
    core.opened[place] = handle
    core.open_stores |= pile_bit(place)


@rarely
def _open(core: Record, place: int) -> None:
    is_table = has_values(core.settings.stores[place])
    replace(core, place, dicts.new_dict(core) if is_table else new_list(core, core.stores[place].count + 4))
    _fill(core, place)


@inlined
def look_at(core: Record, place: int) -> None:
    look_at_field(core, seen_of(core.settings.stores[place]))


@inlined
def opened(core: Record, place: int) -> int:
    """Return the collection that stands for a store in this turn."""
    look_at(core, place)
    if not core.open_stores & pile_bit(place):
        _open(core, place)
    return int(core.opened[place])


@compiled
def by_seat(core: Record, first: int) -> int:
    handle = new_list(core, core.session.players)
    for seat in range(core.session.players):
        append(core, handle, opened(core, first + seat))
    return handle


@inlined
def _comes_before(core: Record, one: int, other: int, width: int) -> bool:
    for part in range(width):
        if core.lists[one + part] != core.lists[other + part]:
            return bool(core.lists[one + part] < core.lists[other + part])
    return False


@compiled
def _sort_entries(core: Record, numbers: int, width: int) -> None:
    """Sort a set's entries, so that it is stored alike however it came to be."""
    span = extent(core, numbers)
    gap = first_gap(length(core, numbers) // width)
    while gap:
        step = gap * width
        for entry in range(span.start + step, span.stop, width):
            while entry - step >= span.start and _comes_before(core, entry, entry - step, width):
                for at in range(entry, entry + width):
                    core.lists[at], core.lists[at - step] = core.lists[at - step], core.lists[at]
                entry -= step
        gap //= 3


@rarely
def _tell_of(core: Record, place: int) -> None:
    store, shape = core.stores[place], core.settings.stores[place]
    for index in range(store.count):
        number = store.numbers[index]
        if shape.sorts[index % shape.width] == Sort.CARD and number != NONE:
            number = core.cards[number].kind if core.cards[number].known == EVERYONE else FACE_DOWN
        log(core.session, Event.STORED_NUMBER, 0, number, place)
    log(core.session, Event.STORED, 0, 0, place)


@inlined
def _checked(core: Record, shape: Record, part: int, number: int) -> int:
    if number == NONE:
        if not shape.may_be_none[part]:
            raise RuleError("None is put in a collection of the State whose type does not allow it")
        return number
    if shape.sorts[part] == Sort.FLAG:
        return int(number != 0)
    return seat_or_none(core, number) if shape.sorts[part] == Sort.SEAT else number


@compiled
def keep(core: Record, place: int, numbers: int) -> None:
    """Write a list of numbers into a store."""
    store, shape, count = core.stores[place], core.settings.stores[place], 0
    if length(core, numbers) > MAX_STORED:
        raise PastALimit(TOO_FULL)
    if shape.form == Form.SET:
        _sort_entries(core, numbers, shape.width)
    has_changed = False
    for start in range(0, length(core, numbers), shape.width):
        if shape.form == Form.PER_CARD and not item(core, numbers, start + 1):
            continue
        for part in range(shape.width):
            number = _checked(core, shape, part, item(core, numbers, start + part))
            has_changed |= store.numbers[count] != number
            store.numbers[count] = number
            count += 1
    has_changed |= store.count != count
    store.count = count
    if has_changed and core.session.events:
        _tell_of(core, place)


@compiled
def _pack(core: Record, numbers: int, value: int, width: int, has_parts: bool) -> None:
    if not has_parts:
        append(core, numbers, value)
    elif value == NONE or length(core, value) != width:
        raise RuleError("an item of a collection in the State does not have the parts that its type says")
    else:
        extend(core, numbers, value)


@compiled
def _packed(core: Record, place: int) -> int:
    shape, handle = core.settings.stores[place], core.opened[place]
    numbers = new_list(core, core.stores[place].count + 2 * shape.width)
    if shape.form == Form.ONE:
        if handle != NONE:
            _pack(core, numbers, handle, shape.width, shape.key_has_parts)
        return numbers
    keys = dicts.keys(core, handle) if has_values(shape) else handle
    for index in range(length(core, keys)):
        _pack(core, numbers, item(core, keys, index), shape.key_width, shape.key_has_parts)
        if has_values(shape):
            value = dicts.value_at(core, handle, index)
            _pack(core, numbers, value, shape.width - shape.key_width, shape.value_has_parts)
    return numbers


@inlined
def _is_open_elsewhere(core: Record, place: int, others: int) -> bool:
    while others:
        other = lowest_bit(others)
        if core.opened[other] == core.opened[place] and core.settings.stores[other].form != Form.ONE:
            return True
        others ^= pile_bit(other)
    return False


@compiled
def put_away(core: Record, is_turn_over: bool) -> None:
    """Write every open collection into its store. Two that are one and the same would part when the turn is over."""
    left, room_used = core.open_stores, core.lists_used
    while left:
        place = lowest_bit(left)
        left ^= pile_bit(place)
        if is_turn_over and core.settings.stores[place].form != Form.ONE and _is_open_elsewhere(core, place, left):
            raise RuleError(SHARED)
        keep(core, place, _packed(core, place))
        core.lists_used = room_used


@compiled
def take_out_again(core: Record) -> None:
    """After a question, allow for the secret collections that the rules may still hold in their variables."""
    for place in range(core.settings.store_count):
        if core.open_stores & pile_bit(place) and core.settings.stores[place].sight != Sight.PUBLIC:
            look_at(core, place)
            if core.is_dealt_afresh:
                _fill(core, place)
    core.is_dealt_afresh = False


@inlined
def overwrite(core: Record, store: Record, numbers: int) -> None:
    store.count = length(core, numbers)
    for index in range(store.count):
        store.numbers[index] = item(core, numbers, index)


@inlined
def reset_stores(core: Record) -> None:
    for place in range(core.settings.store_count):
        overwrite(core, core.stores[place], core.settings.stores[place].initial)


@inlined
def is_known_to(core: Record, store: Record, shape: Record, start: int, seat: int) -> bool:
    """Say whether a seat knows every card in the entry that begins at `start`. If not, it is not shown the entry."""
    for part in range(shape.width):
        token = store.numbers[start + part]
        if shape.sorts[part] == Sort.CARD and token != NONE and not core.cards[token].known >> seat & 1:
            return False
    return True
