"""The numbers that the seat which is being asked can read off the table, for the conditions of a simple plan."""

from enum import IntEnum

from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.tabletop.running.codes import Sort
from playtest.simulator.tabletop.running.core import NONE, slot
from playtest.simulator.tabletop.running.numbers import slot_in
from playtest.simulator.tabletop.running.offered import part_offered, parts_offered


class Reads(IntEnum):
    """A gauge's `place` is a field, a pile, or a row of the deck. `start` and `stride` find a column's cells."""

    TURN = 0
    OWN_FIELD = 1
    RIVALS_FIELD = 2
    PILE_SIZE = 3
    TOP_CARD = 4
    COPIES_LEFT = 5
    """It counts the face-up copies in the pile whose number is `start`."""
    OPTIONS_CELL = 6
    OPTIONS_NUMBER = 7
    """These two are read from an option, by `value_of_option`."""


@inlined
def _cell(core: Record, gauge: Record, token: int) -> int:
    return int(slot(core, gauge.start, core.cards[token].kind * gauge.stride).value)


@inlined
def _own_pile(core: Record, place: int) -> Record:
    return core.piles[place + core.visible.seat if core.piles[place].owner >= 0 else place]


@inlined
def _is_face_up(core: Record, token: int) -> bool:
    card = core.cards[token]
    return bool((card.seen & card.known) >> core.visible.seat & 1)


@compiled
def _highest_of_rivals(core: Record, field: Record) -> int:
    teams, highest = core.settings.teams, NONE
    for seat in range(core.session.players):
        if teams[seat] != teams[core.visible.seat]:
            highest = max(highest, slot_in(core, field, seat, 0).value)
    return highest


@compiled
def reading(core: Record, gauge: Record) -> int:
    """Read a gauge. It is NONE if there is nothing to read, such as the top card of an empty pile."""
    if gauge.reads == Reads.TURN:
        return int(core.visible.turn)
    if gauge.reads == Reads.OWN_FIELD:
        field = core.settings.fields[gauge.place]
        return int(slot_in(core, field, core.visible.seat if field.per_seat else 0, 0).value)
    if gauge.reads == Reads.RIVALS_FIELD:
        return _highest_of_rivals(core, core.settings.fields[gauge.place])
    if gauge.reads == Reads.COPIES_LEFT:
        pile, count = core.piles[gauge.start], 0
        for token in pile.cards[: pile.count]:
            count += _is_face_up(core, token) and core.cards[token].kind == gauge.place
        return count
    pile = _own_pile(core, gauge.place)
    if gauge.reads == Reads.PILE_SIZE:
        return int(pile.count)
    is_shown = pile.count > 0 and _is_face_up(core, pile.cards[pile.count - 1])
    return _cell(core, gauge, pile.cards[pile.count - 1]) if is_shown else NONE


@compiled
def value_of_option(core: Record, gauge: Record, choice: int) -> int:
    """Return a choice's first number, or a cell of its first card; or NONE if it has no such part."""
    for index in range(parts_offered(core, choice)):
        sort, value = part_offered(core, choice, index)
        if value != NONE and sort == (Sort.CARD if gauge.reads == Reads.OPTIONS_CELL else Sort.NUMBER):
            return _cell(core, gauge, value) if sort == Sort.CARD else value
    return NONE
