"""A card taking effect for its new owner, whether it was bought, given at the start or copied by Mimic."""

from playtest.simulator.engine.log import log
from playtest.simulator.jit import Record, compiled, rarely
from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.choices import decide, offer, offer_nothing
from playtest.simulator.tokyo.damage import settle_blows
from playtest.simulator.tokyo.kept_cards import (
    NOT_KEPT,
    add_to_discards,
    charge,
    drain,
    find_card,
    find_effect,
    keep_card,
    recount_powers,
)
from playtest.simulator.tokyo.reactions import PLAINLY, carry_out, follow_own_rule
from playtest.simulator.tokyo.resources import pay_for
from playtest.simulator.tokyo.state import Action, Ask, Cause, Event
from playtest.simulator.tokyo.triggers import card_strikes


@rarely
def _act_once(state: Record, seat: int, card: int, holder: int) -> None:
    """Do what a card does once, as it is gained.

    Damage comes last, so that everything else happens even if it eliminates the buyer.
    """
    text = state.visible.rules.deck[card]
    carry_out(state, seat, text.once, holder, Cause.CARD, PLAINLY)
    card_strikes(state, seat, text)
    if text.when == When.BUY:
        follow_own_rule(state, seat, card, holder, PLAINLY)
    settle_blows(state)


@rarely
def _aim_mimic(state: Record, mimic: Record, cost: int) -> None:
    """Let a Mimic choose a card to copy. A new Mimic, which pays nothing, must copy something if it can."""
    view = state.visible
    seat = int(mimic.owner)
    offer_nothing(state)
    state.choice_count = 1 if cost else 0
    for kept in view.kept[: view.kept_count]:
        if kept.card != mimic.copying and not view.rules.deck[kept.card].powers[Effect.MIMIC]:
            offer(state, Action.COPY, kept.card, cost).seat = kept.owner
    if state.choice_count == 0:
        return
    choice = decide(state, seat, Ask.MIMIC)
    if choice.action == Action.COPY:
        card = view.rules.deck[choice.card]
        pay_for(state, seat, cost, Effect.MIMIC)
        log(state.session, Event.COPY, seat, choice.card, 0)
        drain(view, mimic)
        mimic.copying = choice.card
        charge(view, mimic, card)
        recount_powers(view, seat)
        _act_once(state, seat, int(choice.card), int(mimic.card))


@rarely
def move_mimics(state: Record, seat: int) -> None:
    view = state.visible
    index = find_effect(view, seat, Effect.MIMIC, 0)
    while index != NOT_KEPT:
        card = int(view.kept[index].card)
        cost = int(view.rules.deck[card].powers[Effect.MIMIC])
        if view.monsters[seat].energy >= cost:
            _aim_mimic(state, view.kept[index], cost)
        index = find_card(view, card)  # what it copied may have eliminated someone, and moved the kept cards up
        index = NOT_KEPT if index == NOT_KEPT else find_effect(view, seat, Effect.MIMIC, index + 1)


@compiled
def acquire(state: Record, seat: int, card: int) -> None:
    view = state.visible
    text = view.rules.deck[card]
    if text.keep:
        keep_card(view, seat, card)
    else:
        state.spent[state.this_turn.spent_cards] = card
        state.this_turn.spent_cards += 1
    _act_once(state, seat, card, card)
    if text.powers[Effect.MIMIC] and find_card(view, card) != NOT_KEPT:
        _aim_mimic(state, view.kept[find_card(view, card)], 0)


@rarely
def hand_out_start_cards(state: Record) -> None:
    """Give out the start cards. This waits until the first turn begins, since a card may call for a decision."""
    view = state.visible
    for given in view.rules.given[: view.rules.start_card_count]:
        if view.alive >> given.seat & 1:
            log(state.session, Event.START_CARD, given.seat, given.card, 0)
            acquire(state, int(given.seat), int(given.card))
        else:
            add_to_discards(view, given.card)
