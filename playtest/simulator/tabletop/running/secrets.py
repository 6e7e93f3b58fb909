"""What a seat can see, and dealing afresh what it cannot."""

from playtest.simulator.engine.streams import random_below
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import address_of, array_at
from playtest.simulator.tabletop.running.codes import Sight, Sort
from playtest.simulator.tabletop.running.core import NONE, SHOWN_PILE, core_of, slot
from playtest.simulator.tabletop.running.lists import item, length
from playtest.simulator.tabletop.running.numbers import seen_by, slot_in

_ANY_PICK = 1 << 40  # it is taken modulo the number of choices


@inlined
def _show_pile(core: Record, pile: Record, shown: Record) -> None:
    for index in range(shown.seen):
        shown.cards[index] = 0
    shown.count, shown.seen = pile.count, 0
    for token in pile.cards[: pile.count]:
        if core.cards[token].seen >> core.visible.seat & 1:
            shown.cards[shown.seen] = core.cards[token].kind
            shown.seen += 1


@rarely
def fill_view(core: Record, count: int) -> None:
    """Copy the deciding seat's secrets and choices into the view. Public numbers live there, and need no copying."""
    for about in core.settings.fields[: core.settings.field_count]:
        for index in range(about.width if about.sight == Sight.PRIVATE else 0):
            slot(core, about.shown_at, index).value = slot_in(core, about, core.visible.seat, index).value
    shown = array_at(address_of(core) + core.settings.piles_shown_at, SHOWN_PILE, core.pile_count)
    for pile in range(core.pile_count):
        _show_pile(core, core.piles[pile], shown[pile])
    for index in range(count):
        value = item(core, core.offered, index) if index < length(core, core.offered) else NONE
        core.choices[index] = core.cards[value].kind if core.offered_sort == Sort.CARD and value != NONE else value


@compiled
def _redeal_cards(core: Record, luck: Record) -> None:
    """Deal afresh the cards that the deciding seat cannot see.

    Each trades faces with a random one of those in its mix that have been dealt so far.
    """
    unseen, count = core.choices, 0  # which the bot has done with
    for token in range(core.card_count):
        card = core.cards[token]
        if card.mix and not card.seen >> core.visible.seat & 1:
            unseen[count] = token
            count += 1
            other = core.cards[unseen[random_below(luck, count)]]
            while other.mix != card.mix:
                other = core.cards[unseen[random_below(luck, count)]]
            card.kind, other.kind = other.kind, card.kind


@compiled
def _redeal_field(core: Record, about: Record, seat: int, luck: Record) -> None:
    samples = length(core, about.samples) // about.width
    first = random_below(luck, samples) * about.width
    for index in range(about.width):
        cell = slot_in(core, about, seat, index)
        if about.sides:
            cell.value = 1 + random_below(luck, about.sides) if cell.value else 0
        else:
            cell.value = item(core, about.samples, first + index) if samples else about.initial


@compiled
def redeal(state: Record, luck: Record) -> None:
    core = core_of(state)
    if core.looking_ahead:  # it halts before it reads anything that is unseen
        return
    _redeal_cards(core, luck)
    for about in core.settings.fields[: core.settings.field_count]:
        for seat in range(core.session.players if about.per_seat else 1):
            if not seen_by(about, seat) >> core.visible.seat & 1:
                _redeal_field(core, about, seat, luck)
    for seat in range(core.session.players):
        core.picks[seat] = random_below(luck, _ANY_PICK)
