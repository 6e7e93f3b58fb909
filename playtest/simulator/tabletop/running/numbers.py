"""The fields of a State that are not piles: numbers, words, seats, grids and dice.

A function that takes a `field` gets its place among them. A field that the seats share has the one seat 0.
"""

from playtest.simulator.engine.log import log
from playtest.simulator.engine.streams import random_below
from playtest.simulator.errors import RuleError
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.tabletop.running.core import (
    EVERYONE,
    NONE,
    Event,
    Halt,
    Sight,
    halt_a_probe,
    look,
    position_in,
    slot,
)
from playtest.simulator.tabletop.running.lists import append, extent, new_list

INDEX_BITS = 16
"""A CHANGE's detail is the field, and then in this many bits the position within it."""


@inlined
def seen_by(field: Record, seat: int) -> int:
    return EVERYONE if field.sight == Sight.PUBLIC else 1 << seat if field.sight == Sight.PRIVATE else 0


@inlined
def slot_in(core: Record, field: Record, seat: int, index: int) -> Record:
    return slot(core, field.start, seat * field.width + index)


@inlined
def read(core: Record, field: int, seat: int, index: int) -> int:
    about = core.settings.fields[field]
    look(core, seen_by(about, seat))
    return int(slot_in(core, about, seat, position_in(index, about.width)).value)


@inlined
def store(core: Record, cell: Record, field: int, seat: int, index: int, value: int) -> None:
    if core.session.events and cell.value != value:
        log(core.session, Event.CHANGE, seat, value, field << INDEX_BITS | index)
    cell.value = value


@inlined
def write(core: Record, field: int, seat: int, index: int, value: int) -> None:
    about = core.settings.fields[field]
    index = position_in(index, about.width)
    store(core, slot_in(core, about, seat, index), field, seat, index, value)


@compiled
def by_seat(core: Record, field: int) -> int:
    """As a list."""
    handle = new_list(core, core.session.players)
    for seat in range(core.session.players):
        append(core, handle, read(core, field, seat, 0))
    return handle


@compiled
def contents(core: Record, field: int, seat: int) -> int:
    """Of a grid or some dice, as a list."""
    handle = new_list(core, core.settings.fields[field].width)
    for index in range(core.settings.fields[field].width):
        append(core, handle, read(core, field, seat, index))
    return handle


@inlined
def _roll_die(core: Record, field: int, seat: int, index: int) -> None:
    about = core.settings.fields[field]
    if core.probe & seen_by(about, seat):
        halt_a_probe(core, Halt.CHANCE)
    face = 1 + random_below(core.luck, about.sides)
    slot_in(core, about, seat, index).value = face
    log(core.session, Event.CHANGE, seat, face, field << INDEX_BITS | index)


@compiled
def roll_all(core: Record, field: int, seat: int) -> None:
    for index in range(core.settings.fields[field].width):
        _roll_die(core, field, seat, index)


@compiled
def reroll(core: Record, field: int, seat: int, faces: int) -> None:
    """One die for each of a list of faces."""
    shown = core.lists[extent(core, contents(core, field, seat))]
    for face in core.lists[extent(core, faces)]:
        index = 0
        while index < len(shown) and shown[index] != face:
            index += 1
        if index == len(shown):
            raise RuleError("no die is left that shows one of these faces")
        shown[index] = NONE
    for index in range(len(shown)):
        if shown[index] == NONE:
            _roll_die(core, field, seat, index)


@inlined
def cell_at(core: Record, field: int, row: int, column: int) -> int:
    about = core.settings.fields[field]
    return int(position_in(row, about.width // about.columns) * about.columns + position_in(column, about.columns))


@compiled
def cells_with(core: Record, field: int, seat: int, value: int) -> int:
    handle = new_list(core, core.settings.fields[field].width)
    for cell in range(core.settings.fields[field].width):
        if read(core, field, seat, cell) == value:
            append(core, handle, cell)
    return handle


@inlined
def _step(about: Record, cell: int, down: int, across: int) -> int:
    """NONE beyond the edge."""
    row, column = cell // about.columns + down, cell % about.columns + across
    return (
        int(row * about.columns + column)
        if 0 <= column < about.columns and 0 <= row * about.columns < about.width
        else NONE
    )


@compiled
def neighbours(core: Record, field: int, cell: int, diagonally: bool) -> int:
    about, handle = core.settings.fields[field], new_list(core, 8)
    for down in range(-1, 2):
        for across in range(-1, 2):
            other = _step(about, position_in(cell, about.width), down, across)
            if other != NONE and (down or across) and (diagonally or not (down and across)):
                append(core, handle, other)
    return handle


@compiled
def has_line(core: Record, field: int, seat: int, value: int, length: int) -> bool:
    about = core.settings.fields[field]
    for start in range(about.width):
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
            cell, found = start, 0
            while cell != NONE and found < length and read(core, field, seat, cell) == value:
                cell, found = _step(about, cell, down, across), found + 1
            if found >= length:
                return True
            if not found:
                break
    return False


@compiled
def reset_fields(core: Record) -> None:
    for about in core.settings.fields[: core.settings.field_count]:
        for index in range(about.width * (core.session.players if about.per_seat else 1)):
            slot(core, about.start, index).value = about.initial


@compiled
def give_head_starts(core: Record) -> None:
    for field in range(core.settings.field_count):
        about = core.settings.fields[field]
        for seat in range(core.session.players if about.head_starts else 0):
            write(core, field, seat, 0, read(core, field, seat, 0) + slot(core, about.head_starts, seat).value)


@compiled
def option_by_seat(core: Record, start: int) -> int:
    """As a list."""
    handle = new_list(core, core.session.players)
    for seat in range(core.session.players):
        append(core, handle, slot(core, start, seat).value)
    return handle
