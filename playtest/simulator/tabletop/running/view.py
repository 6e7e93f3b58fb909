"""Copying a seat's observation into the view, for a user's bot to read. Public numbers live there already."""

from typing import Any

from playtest.simulator.jit import Record, compiled, inlined, lanes, record_type
from playtest.simulator.jit.native import address_of, array_at, record_at
from playtest.simulator.tabletop.running.codes import Sight, Sort
from playtest.simulator.tabletop.running.core import MAX_CARDS, MAX_PARTS, NONE, SHOWN_HISTORY, SHOWN_PILE, STORE, slot
from playtest.simulator.tabletop.running.lists import item, length
from playtest.simulator.tabletop.running.numbers import slot_in
from playtest.simulator.tabletop.running.observation import pile_bit, unknown_cards
from playtest.simulator.tabletop.running.parts import part_at, part_count, parts_of_choice
from playtest.simulator.tabletop.running.piles import is_in_order, next_run
from playtest.simulator.tabletop.running.stores import is_known_to, seen_of

_BLOCK_CARDS, _CARD_BYTES = 16, SHOWN_PILE["cards"].base.itemsize
_BLOCK = record_type(cards=(SHOWN_PILE["cards"].base, _BLOCK_CARDS))


@inlined
def _sort_in_the_last(shown: Record) -> None:
    index = shown.seen - 1
    while index and shown.cards[index - 1] > shown.cards[index]:
        shown.cards[index - 1], shown.cards[index] = shown.cards[index], shown.cards[index - 1]
        index -= 1


@inlined
def _show_known_cards(core: Record, pile: Record, shown: Record) -> None:
    """List the cards that the seat knows. Those in a rival's hand are sorted, as it cannot see how they are held."""
    seat = core.visible.seat
    for token in pile.cards[: pile.count]:
        if core.cards[token].known >> seat & 1:
            shown.cards[shown.seen] = core.cards[token].kind
            shown.seen += 1
            if pile.sight == Sight.PRIVATE and pile.owner != seat:
                _sort_in_the_last(shown)


@inlined
def _fill_block(shown: Record, index: int, kind: int) -> None:
    block = record_at(address_of(shown.cards) + index * _CARD_BYTES, _BLOCK).cards
    lanes.store(block, lanes.zeros_like(block) + kind)


@inlined
def _show_runs(core: Record, place: int, shown: Record) -> None:
    """List a supply's cards a block at a time. Whatever spills past a run is overwritten by the next, or by zeros."""
    kind, start = NONE, 0
    while start < core.piles[place].count:
        kind, copies = next_run(core, place, start, kind, 1)
        for index in range(start, start + copies, _BLOCK_CARDS):
            _fill_block(shown, index, kind)
        start += copies
    _fill_block(shown, start, 0)
    shown.seen = start


@inlined
def _show_pile(core: Record, place: int, shown: Record) -> None:
    pile, seen_before = core.piles[place], shown.seen
    shown.count, shown.seen = pile.count, 0
    if is_in_order(core, place) and pile.count + _BLOCK_CARDS <= MAX_CARDS:
        _show_runs(core, place, shown)
    else:
        _show_known_cards(core, pile, shown)
    for index in range(shown.seen, seen_before):
        shown.cards[index] = 0


@inlined
def _show_copies(core: Record, place: int, shown: Record) -> None:
    """Count each kind among the cards that have just been listed. A supply has its counts at hand."""
    kinds = core.settings.kind_count
    if is_in_order(core, place):
        for kind in range(kinds):
            shown.copies[kind] = core.stock[kind] * (core.settings.kinds[kind].pile == place)
        return
    shown.copies[:kinds] = 0
    for kind in shown.cards[: shown.seen]:
        shown.copies[kind] += 1


@inlined
def _show_possible_cards(core: Record, shown: Any) -> None:
    for place in range(core.pile_count):
        shown[place].possible[: core.settings.kind_count] = 0
    unknown = unknown_cards(core, core.visible.seat)
    for index in range(unknown.count):
        kind, piles = core.cards[unknown.tokens[index]].kind, unknown.mixes[unknown.mix_of[index]].piles
        for place in range(core.pile_count):
            shown[place].possible[kind] += piles >> place & 1


@inlined
def _show_history(core: Record) -> None:
    shown = record_at(address_of(core) + core.settings.history_shown_at, SHOWN_HISTORY)
    for index in range(core.history_count):
        entry, told = core.history[index], shown.answers[index]
        told.seat, told.question, told.is_known = entry.seat, entry.question, entry.seen >> core.visible.seat & 1
        told.answer = entry.answer if told.is_known else NONE
    shown.count = core.history_count


@inlined
def _show_store(core: Record, place: int, shown: Record) -> None:
    """Copy the entries that the seat knows. The view's `count` is of entries, and a card is its row of the deck."""
    store, shape, seat, used = core.stores[place], core.settings.stores[place], core.visible.seat, 0
    is_seen = shape.owner < core.session.players and seen_of(shape) >> seat & 1
    for start in range(0, store.count if is_seen else 0, shape.width):
        for part in range(shape.width if is_known_to(core, store, shape, start, seat) else 0):
            number = store.numbers[start + part]
            is_card = shape.sorts[part] == Sort.CARD and number != NONE
            shown.numbers[used] = core.cards[number].kind if is_card else number
            used += 1
    shown.numbers[used : max(used, shown.count * shape.width)] = 0
    shown.count = used // shape.width


@inlined
def _show_parts(core: Record) -> None:
    """Copy the first few parts of each option, if the options have any. The rest of each row is NONE."""
    for choice in range(0 if core.offered_parts == NONE else core.offered_count):
        parts = parts_of_choice(core, choice)
        for index in range(MAX_PARTS):
            value = NONE
            if parts != NONE and index < part_count(core, parts):
                sort, value = part_at(core, parts, index)
                value = core.cards[value].kind if sort == Sort.CARD and value != NONE else value
            slot(core, core.settings.parts_shown_at, choice * MAX_PARTS + index).value = value


@compiled
def fill_view(core: Record) -> None:
    for about in core.settings.fields[: core.settings.field_count]:
        for index in range(about.width if about.sight == Sight.PRIVATE else 0):
            slot(core, about.shown_at, index).value = slot_in(core, about, core.visible.seat, index).value
    wanted, shown = (
        core.settings.shown,
        array_at(address_of(core) + core.settings.piles_shown_at, SHOWN_PILE, core.pile_count),
    )
    for pile in range(core.pile_count):
        if wanted.piles & pile_bit(pile):
            _show_pile(core, pile, shown[pile])
            if wanted.copies:
                _show_copies(core, pile, shown[pile])
    if wanted.possible:
        _show_possible_cards(core, shown)
    stores = array_at(address_of(core) + core.settings.stores_shown_at, STORE, core.settings.store_count)
    for place in range(core.settings.store_count):
        if wanted.stores & pile_bit(place):
            _show_store(core, place, stores[place])
    if wanted.history:
        _show_history(core)
    if wanted.parts:
        _show_parts(core)
    for index in range(core.offered_count):
        value = item(core, core.offered, index) if index < length(core, core.offered) else NONE
        core.choices[index] = core.cards[value].kind if core.offered_sort == Sort.CARD and value != NONE else value
