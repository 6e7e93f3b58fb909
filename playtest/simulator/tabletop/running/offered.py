"""The options of the question that is being asked, as a study or a plan tells them apart."""

from playtest.simulator.engine.streams import derive
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.tabletop.running.codes import Sort
from playtest.simulator.tabletop.running.core import NONE
from playtest.simulator.tabletop.running.lists import item, length
from playtest.simulator.tabletop.running.parts import part_at, part_count, parts_of_choice

_NO_OWNER = -1


@inlined
def is_a_pass(core: Record, choice: int) -> bool:
    return choice == length(core, core.offered)


@inlined
def parts_offered(core: Record, choice: int) -> int:
    """Count the parts of a choice. A pass has none, and only a tuple or a record has more than one."""
    if is_a_pass(core, choice):
        return 0
    parts = parts_of_choice(core, choice)
    return 1 if parts == NONE else part_count(core, parts)


@inlined
def part_offered(core: Record, choice: int, index: int) -> tuple[int, int]:
    """Return the sort and the value of one part of a choice. A card is given by its token."""
    parts = parts_of_choice(core, choice)
    if parts == NONE:
        return int(core.offered_sort), item(core, core.offered, choice)
    return part_at(core, parts, index)


@inlined
def lasting_value(core: Record, sort: int, value: int) -> int:
    """Return a value in a form that means the same in every game and to every seat.

    A card becomes its row of the deck, and a seat is counted from the one that is being asked.
    """
    if value == NONE:
        return value
    if sort == Sort.CARD:
        return int(core.cards[value].kind)
    if sort == Sort.SEAT:
        return int((value - core.visible.seat + core.session.players) % core.session.players)
    return value


@compiled
def option_code(core: Record, choice: int) -> int:
    """Return a number that stands for this answer to this question. It is odd, so it is never 0."""
    code = derive(core.visible.question, 0)
    for index in range(parts_offered(core, choice)):
        sort, value = part_offered(core, choice, index)
        code = derive(code, lasting_value(core, sort, value))
    return code | 1


@inlined
def _card_kept_by(core: Record, choice: int, owner: int) -> int:
    for index in range(parts_offered(core, choice)):
        sort, token = part_offered(core, choice, index)
        if sort == Sort.CARD and token != NONE:
            place = core.cards[token].pile
            if place >= 0 and core.piles[place].owner == owner:
                return token
    return NONE


@compiled
def card_for_sale(core: Record, choice: int) -> int:
    """Return the token of a choice's card if that lies in a pile that the seats share, and otherwise NONE."""
    return _card_kept_by(core, choice, _NO_OWNER)


@compiled
def card_in_hand(core: Record, choice: int) -> int:
    """Return the token of a choice's card if that lies in a pile of the seat that is asked, and otherwise NONE."""
    return _card_kept_by(core, choice, core.visible.seat)
