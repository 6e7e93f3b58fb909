"""How a study meddles with a game: it bars an option, forces a card on a player, or gives one for nothing.

A gift is a *free copy* of a card. A job that gives any has a deck whose second half repeats the first at no price, and
with no copies. A card becomes free by changing to that row.
"""

from enum import IntEnum

from playtest.simulator.engine.streams import random_below
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import copy_record
from playtest.simulator.tabletop.running.core import EVERYONE, MAX_GIFTS, NONE
from playtest.simulator.tabletop.running.offered import card_for_sale, is_a_pass, option_code

_RECEIVER = 0


class Gift(IntEnum):
    """A gift goes through these stages."""

    OVER = 0
    DUE = 1
    TAKEN = 2


@rarely
def _list_gifts(core: Record) -> None:
    meddling, intervention = core.meddling, core.intervention
    meddling.is_on = True
    for index in range(MAX_GIFTS):
        gift = meddling.gifts[index]
        copy_record(gift, intervention.gifts[MAX_GIFTS * (core.session.game % intervention.hand_count) + index])
        gift.stage = Gift.OVER if gift.kind == NONE else Gift.DUE


@inlined
def reset_meddling(core: Record) -> None:
    meddling = core.meddling
    meddling.is_on, meddling.kind = False, NONE
    meddling.option = meddling.barred = meddling.forced = 0
    if core.intervention.hand_count:
        _list_gifts(core)


@inlined
def _free_row(core: Record, kind: int) -> int:
    return int(kind + core.settings.kind_count // 2)


@compiled
def _top_of_the_same_deck(core: Record, place: int, kind: int) -> int:
    """Return the topmost card of a pile that is not free and started where this kind does, or NONE."""
    pile, starts = core.piles[place], core.settings.kinds
    for index in range(pile.count - 1, -1, -1):
        other = core.cards[pile.cards[index]].kind
        if other < _free_row(core, 0) and starts[other].pile == starts[kind].pile:
            return int(pile.cards[index])
    return NONE


@compiled
def _deal(core: Record, gift: Record) -> None:
    """Put the gift in the place of a card that the receiver holds, if they have one yet."""
    for place in range(core.pile_count):
        token = _top_of_the_same_deck(core, place, gift.kind) if core.piles[place].owner == _RECEIVER else NONE
        if token != NONE and core.cards[token].seen >> _RECEIVER & 1:
            core.cards[token].kind, gift.stage = _free_row(core, gift.kind), Gift.OVER
            return


@compiled
def _restore_prices(core: Record, kind: int, spared: int) -> None:
    """Turn the free copies of a card back into plain ones, but for one token."""
    for token in range(core.card_count):
        if core.cards[token].kind == _free_row(core, kind) and token != spared:
            core.cards[token].kind = kind


@compiled
def _put_on_sale(core: Record, gift: Record) -> None:
    """Make every copy in the shop free, since the rules may offer any one of them. If it has none, put one there."""
    shop, free, count = core.piles[gift.shop], _free_row(core, gift.kind), 0
    _restore_prices(core, gift.kind, NONE)
    for token in shop.cards[: shop.count]:
        if core.cards[token].kind == gift.kind:
            core.cards[token].kind = free
            count += 1
    other = _top_of_the_same_deck(core, gift.shop, gift.kind)
    if not count and other != NONE:
        core.cards[other].kind = free
    core.meddling.kind, core.meddling.forced, core.meddling.barred = free, 1 << _RECEIVER, EVERYONE ^ 1 << _RECEIVER


@compiled
def _has_arrived(core: Record, gift: Record) -> bool:
    """Say whether the receiver holds a free copy. One that was the only option is taken without being asked about."""
    for card in core.cards[: core.card_count]:
        if card.kind == _free_row(core, gift.kind) and card.pile >= 0 and core.piles[card.pile].owner == _RECEIVER:
            return True
    return False


@rarely
def hand_out_gifts(core: Record) -> None:
    """Call this as a turn begins. Gifts that must be taken from a shop are put there one at a time."""
    for gift in core.meddling.gifts:
        if gift.stage == Gift.DUE:
            core.in_order = 0  # since cards are about to change their faces
        if gift.stage == Gift.DUE and gift.shop >= 0 and _has_arrived(core, gift):
            gift.stage, core.meddling.forced, core.meddling.barred = Gift.TAKEN, 0, 0
        if gift.stage == Gift.TAKEN:
            _restore_prices(core, gift.kind, NONE)
            gift.stage = Gift.OVER
        elif gift.stage == Gift.DUE and gift.shop < 0:
            _deal(core, gift)
    for gift in core.meddling.gifts:
        if gift.stage == Gift.DUE and gift.shop >= 0:
            _put_on_sale(core, gift)
            return


@inlined
def _is_of_kind(core: Record, choice: int, kind: int) -> bool:
    token = card_for_sale(core, choice)
    return token != NONE and core.cards[token].kind == kind


@compiled
def substitute_choice(core: Record) -> int:
    """Return the choice that a study has named to take the place of the barred card, or NONE if none is on offer."""
    kind = core.meddling.kind
    for choice in range(core.offered_count if kind != NONE and core.intervention.substitutes[kind] else 0):
        if _is_of_kind(core, choice, core.intervention.substitutes[kind] - 1):
            return choice
    return NONE


@compiled
def is_barred(core: Record, choice: int) -> bool:
    meddling = core.meddling
    if not meddling.barred >> core.visible.seat & 1:
        return False
    return (
        bool(option_code(core, choice) == meddling.option)
        if meddling.option
        else _is_of_kind(core, choice, meddling.kind)
    )


@inlined
def _any_but(core: Record, choice: int) -> int:
    return int((choice + 1 + random_below(core.luck, core.offered_count - 1)) % core.offered_count)


@compiled
def _settle_gift(core: Record, choice: int) -> int:
    """Return the answer to an offer that the seat must take, unless it is a gift to be declined.

    A seat that may not pass declines it by taking another option at random.
    """
    for gift in core.meddling.gifts:
        if gift.stage == Gift.DUE and _free_row(core, gift.kind) == core.meddling.kind:
            gift.stage, last = Gift.TAKEN, core.offered_count - 1
            if gift.is_declined:
                _restore_prices(core, gift.kind, NONE)
                return last if is_a_pass(core, last) else _any_but(core, choice)
            _restore_prices(core, gift.kind, card_for_sale(core, choice))
            break
    return choice


@compiled
def forced_choice(core: Record) -> int:
    """Return the choice that the seat has to make, or NONE if it is free to choose."""
    meddling = core.meddling
    for choice in range(core.offered_count if meddling.forced >> core.visible.seat & 1 else 0):
        if _is_of_kind(core, choice, meddling.kind):
            meddling.forced = meddling.barred = 0
            return _settle_gift(core, choice)
    return NONE
