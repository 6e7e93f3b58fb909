"""The fields of a State that are not piles: numbers, words, seats, grids and dice.

A function that takes a `field` gets its place among them. A field that the seats share has the one seat 0.
"""

import numpy as np

from playtest.simulator.engine.log import log
from playtest.simulator.errors import RuleError
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import address_of, array_at
from playtest.simulator.tabletop.running.arithmetic import checked
from playtest.simulator.tabletop.running.chance import chance_below
from playtest.simulator.tabletop.running.checks import given, position_in
from playtest.simulator.tabletop.running.codes import Event, Sight
from playtest.simulator.tabletop.running.core import EVERYONE, NONE, NUMBER_BYTES, slot
from playtest.simulator.tabletop.running.lists import append, extent, new_list, with_length
from playtest.simulator.tabletop.running.look_ahead import Halt, look_at_field, stop_look_ahead

_NUMBER = np.dtype("i8")
_CELLS_IN_A_WORD = 62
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
    look_at_field(core, seen_by(about, seat))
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
    """Return a list of each seat's value of a field."""
    handle = new_list(core, core.session.players)
    for seat in range(core.session.players):
        append(core, handle, read(core, field, seat, 0))
    return handle


@inlined
def _first_slot(core: Record, about: Record, seat: int) -> int:
    """Return the offset in bytes of a seat's grid or dice, for a caller that will read the whole of it."""
    look_at_field(core, seen_by(about, seat))
    return int(about.start + seat * about.width * NUMBER_BYTES)


@compiled
def contents(core: Record, field: int, seat: int) -> int:
    """Return a list of the values in a grid or some dice."""
    about = core.settings.fields[field]
    start, handle = _first_slot(core, about, seat), new_list(core, about.width)
    for index in range(about.width):
        append(core, handle, slot(core, start, index).value)
    return handle


@inlined
def _roll_die(core: Record, field: int, seat: int, index: int) -> None:
    about = core.settings.fields[field]
    if core.looking_ahead & seen_by(about, seat):
        stop_look_ahead(core, Halt.CHANCE)
    face = 1 + chance_below(core, about.sides)
    slot_in(core, about, seat, index).value = face
    log(core.session, Event.CHANGE, seat, face, field << INDEX_BITS | index)


@compiled
def roll_all(core: Record, field: int, seat: int) -> None:
    for index in range(core.settings.fields[field].width):
        _roll_die(core, field, seat, index)


@compiled
def reroll(core: Record, field: int, seat: int, faces: int) -> None:
    """Roll again one die that shows each of a list of faces."""
    shown = core.lists[extent(core, contents(core, field, seat))]
    for face in core.lists[extent(core, faces)]:
        index = 0
        while index < len(shown) and shown[index] != given(face):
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
    return int(position_in(row, about.rows) * about.columns + position_in(column, about.columns))


@compiled
def cells_with(core: Record, field: int, seat: int, value: int) -> int:
    about = core.settings.fields[field]
    start, handle, found = _first_slot(core, about, seat), new_list(core, about.width), 0
    cells = core.lists[extent(core, handle).start :]
    for cell in range(about.width):  # with no branch for the processor to guess
        cells[found] = cell
        found += slot(core, start, cell).value == value
    return with_length(core, handle, found)


@inlined
def empty_cells(core: Record, field: int, seat: int) -> int:
    return cells_with(core, field, seat, NONE)


@compiled
def neighbours(core: Record, field: int, cell: int, diagonally: bool) -> int:
    about, handle = core.settings.fields[field], new_list(core, 8)
    row, column = divmod(position_in(cell, about.width), about.columns)
    for other_row in range(max(row - 1, 0), min(row + 2, about.rows)):
        for other_column in range(max(column - 1, 0), min(column + 2, about.columns)):
            apart = (other_row != row) + (other_column != column)
            if apart == 1 or (apart == 2 and diagonally):
                append(core, handle, other_row * about.columns + other_column)
    return handle


@inlined
def _has_run(core: Record, start: int, about: Record, value: int, length: int, down: int, across: int) -> bool:
    reach, found = length - 1, False
    for row in range(about.rows - reach * down):
        for column in range(reach * (across < 0), about.columns - reach * (across > 0)):
            cell, is_whole = row * about.columns + column, True
            for step in range(length):
                is_whole &= slot(core, start, cell + step * (down * about.columns + across)).value == value
            found |= is_whole
    return found


@compiled
def _has_line_anywhere(core: Record, start: int, about: Record, value: int, length: int) -> bool:
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
        if _has_run(core, start, about, value, length, down, across):
            return True
    return False


@inlined
def _has_line_in_a_word(core: Record, start: int, about: Record, value: int, length: int) -> bool:
    """Look for a line in a small grid, with one bit for each cell. A shift then moves every cell one step at once."""
    marks, first_column, rows, columns = 0, 0, about.rows, about.columns
    for cell in range(about.width):
        marks |= int(slot(core, start, cell).value == value) << cell
    for row in range(rows):
        first_column |= 1 << row * columns
    not_first, not_last = ~first_column, ~(first_column << columns - 1)
    across = down = falling = rising = marks
    for _ in range(length - 1):
        across = marks & across >> 1 & not_last
        down = marks & down >> columns
        falling = marks & falling >> columns + 1 & not_last
        rising = marks & rising >> columns - 1 & not_first
    return bool(across | down | falling | rising)


@inlined
def has_line(core: Record, field: int, seat: int, value: int, length: int) -> bool:
    about = core.settings.fields[field]
    start, length = _first_slot(core, about, seat), min(length, about.width + 1)
    if length < 1:
        return True
    if about.width <= _CELLS_IN_A_WORD:
        return _has_line_in_a_word(core, start, about, value, length)
    return _has_line_anywhere(core, start, about, value, length)


@compiled
def reset_fields(core: Record) -> None:
    for about in core.settings.fields[: core.settings.field_count]:
        count = about.width * (core.session.players if about.per_seat else 1)
        array_at(address_of(core) + about.start, _NUMBER, count)[:] = about.initial


@compiled
def give_head_starts(core: Record) -> None:
    for field in range(core.settings.field_count):
        about = core.settings.fields[field]
        for seat in range(core.session.players if about.head_starts else 0):
            head_start = slot(core, about.head_starts, seat).value
            write(core, field, seat, 0, checked(read(core, field, seat, 0) + head_start))


@compiled
def option_by_seat(core: Record, start: int) -> int:
    """Return a list of each seat's value of the option that begins `start` bytes into the state."""
    handle = new_list(core, core.session.players)
    for seat in range(core.session.players):
        append(core, handle, slot(core, start, seat).value)
    return handle
