"""Swapping piles, as in `s.hand[me], s.hand[rival] = s.hand[rival], s.hand[me]`.

Python makes those assignments one at a time. Each puts the cards that its source held at the start in its target, and
keeps the target's own cards in their place until they too are claimed. So hands can also be passed round the table.
"""

from playtest.simulator.errors import RuleError
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.tabletop.running.lists import item, length
from playtest.simulator.tabletop.running.observation import pile_bit
from playtest.simulator.tabletop.running.piles import move_from_the_bottom, size

NOT_A_SWAP = "a pile can be set only in a swap, as in a, b = b, a, so move its cards with move_all_to"


@compiled
def assign(core: Record, target: int, source: int) -> None:
    if core.swap_targets & pile_bit(target) or core.swap_sources & pile_bit(source):
        raise RuleError(NOT_A_SWAP)
    holders = core.swap_holders
    for place in range(0 if core.swap_targets else core.pile_count):
        holders[place] = place
    holder = holders[source]
    if holder != target:
        count = size(core, target)
        move_from_the_bottom(core, holder, target, size(core, holder))
        move_from_the_bottom(core, target, holder, count)
        for place in range(core.pile_count):
            if holders[place] == target:
                holders[place] = holder
        holders[source] = target
    core.swap_targets |= pile_bit(target)
    core.swap_sources |= pile_bit(source)
    if core.swap_targets == core.swap_sources:
        core.swap_targets = core.swap_sources = 0


@compiled
def assign_all(core: Record, first: int, sources: int) -> None:
    """Set each seat's pile of a field, given the first of those and a list of piles."""
    if length(core, sources) != core.session.players:
        raise RuleError("this needs one pile for each seat")
    for seat in range(core.session.players):
        assign(core, first + seat, item(core, sources, seat))


@inlined
def check_swaps_are_whole(core: Record) -> None:
    if core.swap_targets:
        raise RuleError(NOT_A_SWAP)
