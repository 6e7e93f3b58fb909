"""The deck, the market phase and Opportunists."""

from playtest.simulator.engine.log import log
from playtest.simulator.engine.session import Luck, luck
from playtest.simulator.engine.streams import random_below
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.model.records import NOBODY, UNDER_WAY
from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.choices import decide, fill_in, offer_nothing
from playtest.simulator.tokyo.damage import rapid_healing
from playtest.simulator.tokyo.kept_cards import add_to_discards, effects_in_play, find_card, give_up
from playtest.simulator.tokyo.new_cards import acquire
from playtest.simulator.tokyo.powers import first_after, price, rivals
from playtest.simulator.tokyo.reactions import PLAINLY, react
from playtest.simulator.tokyo.resources import gain_energy, spend_energy
from playtest.simulator.tokyo.state import MAX_CARDS, NO_CARD, Action, Ask, Ending, Event

TOP_OF_DECK = -1
FROM_A_RIVAL = -2
"""These stand in a choice's `slot` for a card that is not in the market."""

_MOST_PURCHASES = 8 * MAX_CARDS  # in one turn; only an edited deck that loops can get here


@compiled
def _peek(state: Record) -> int:
    """Return the top card. The deck is shuffled as it is drawn, which gives the same odds for far less work."""
    view = state.visible
    if state.peeked == NO_CARD:
        if view.deck_size == 0:
            for index in range(view.discard_count):
                state.deck[index] = view.discards[index]
            view.deck_size, view.discard_count = view.discard_count, 0
        if view.deck_size:
            index = random_below(state.deal, view.deck_size)
            state.peeked = state.deck[index]
            state.deck[index] = state.deck[view.deck_size - 1]
    return int(state.peeked)


@compiled
def forget_top_card(state: Record) -> None:
    if state.peeked != NO_CARD:
        state.deck[state.visible.deck_size - 1] = state.peeked
        state.peeked = NO_CARD


@compiled
def _draw(state: Record) -> int:
    card = _peek(state)
    state.visible.deck_size -= card != NO_CARD
    state.peeked = NO_CARD
    return card


@compiled
def fill_market(state: Record) -> int:
    """Draw a card for each empty slot, and return a mask of the slots that got one."""
    view = state.visible
    revealed = 0
    for slot in range(view.rules.market_size):
        if view.market[slot] == NO_CARD:
            view.market[slot] = _draw(state)
            if view.market[slot] != NO_CARD:
                revealed |= 1 << slot
                log(state.session, Event.REVEAL, NOBODY, view.market[slot], slot)
    return revealed


@rarely
def take_from_deck(state: Record, card: int) -> None:
    view = state.visible
    for index in range(view.deck_size):
        if state.deck[index] == card:
            view.deck_size -= 1
            state.deck[index] = state.deck[view.deck_size]
            return


@compiled
def gather_deck(state: Record) -> None:
    view = state.visible
    state.deal.counter = luck(state.session, Luck.DEAL)
    state.peeked = view.top_card = NO_CARD
    view.deck_size = view.rules.card_count
    view.discard_count = view.kept_count = 0
    for card in range(view.rules.card_count):
        state.deck[card] = card
    for given in view.rules.given[: view.rules.start_card_count]:
        take_from_deck(state, given.card)
    for slot in range(view.rules.market_size):
        view.market[slot] = NO_CARD


@inlined
def can_buy(view: Record, seat: int, card: int) -> bool:
    if card == NO_CARD:
        return False
    monster, text = view.monsters[seat], view.rules.deck[card]
    return (price(monster, text) <= monster.energy) & (text.kind != monster.shuns)


@inlined
def _list_card(state: Record, count: int, seat: int, card: int, slot: int) -> int:
    """Add a card to the choices, and return their new count.

    A card that is too dear is written but not counted, which spares a branch.
    """
    view = state.visible
    if card == NO_CARD:
        return count
    is_within_reach = can_buy(view, seat, card)
    choice = fill_in(state.choices[count], Action.BUY, card, price(view.monsters[seat], view.rules.deck[card]))
    choice.slot = slot
    if slot == FROM_A_RIVAL:
        choice.seat = view.kept[find_card(view, card)].owner
    return count + is_within_reach


@rarely
def _purchase(state: Record, seat: int, card: int, slot: int) -> int:
    """Buy a card and let it act. Return a mask of the market slots that were refilled."""
    view = state.visible
    cost = price(view.monsters[seat], view.rules.deck[card])
    seller = int(view.kept[find_card(view, card)].owner) if slot == FROM_A_RIVAL else NOBODY
    spend_energy(state, seat, cost)
    log(state.session, Event.BUY, seat, card, cost)
    state.ledger.cards_bought[seat] += 1
    state.this_turn.purchases += 1
    if state.this_turn.purchases > _MOST_PURCHASES:
        state.ending = Ending.UNFINISHED
    react(state, seat, When.BUY_ANOTHER, PLAINLY)
    revealed = 0
    if slot == FROM_A_RIVAL:
        gain_energy(state, seller, cost, Effect.PARASITIC_TENTACLES)
        give_up(view, find_card(view, card))
    elif slot == TOP_OF_DECK:
        _draw(state)
    else:
        view.market[slot] = NO_CARD
        revealed = fill_market(state)
    acquire(state, seat, card)
    return revealed


@inlined
def may_shop(state: Record) -> bool:
    return state.visible.alive >> state.visible.active & 1 == 1 and state.ending == UNDER_WAY


@compiled
def _opportunist_buys(state: Record, seat: int) -> int:
    """Let an Opportunist buy a card. Return a mask of the refilled slots, or -1 if it buys nothing."""
    view = state.visible
    offer_nothing(state)
    for slot in range(view.rules.market_size):
        if state.unoffered[seat] >> slot & 1:
            state.choice_count = _list_card(state, state.choice_count, seat, int(view.market[slot]), slot)
    choice = decide(state, seat, Ask.OPPORTUNIST)
    if choice.action == Action.NOTHING:
        state.unoffered[seat] = 0
        return -1
    return _purchase(state, seat, int(choice.card), int(choice.slot))


@rarely
def _offer_to_opportunists(state: Record, revealed: int) -> None:
    view = state.visible
    for seat in range(view.rules.players):
        state.unoffered[seat] = 0
    while revealed >= 0 and may_shop(state):
        for seat in range(view.rules.players):
            state.unoffered[seat] |= revealed
        revealed, waiting = -1, rivals(view, int(view.active))
        while waiting and revealed < 0:
            seat = first_after(waiting, int(view.active))
            waiting &= ~(1 << seat)
            if view.monsters[seat].powers[Effect.OPPORTUNIST]:
                revealed = _opportunist_buys(state, seat)


@compiled
def _sweep(state: Record) -> int:
    view = state.visible
    spend_energy(state, view.active, view.rules.sweep_cost)
    state.ledger.sweeps[view.active] += 1
    log(state.session, Event.SWEEP, view.active, view.rules.sweep_cost, 0)
    for slot in range(view.rules.market_size):
        if view.market[slot] != NO_CARD:
            add_to_discards(view, view.market[slot])
            view.market[slot] = NO_CARD
    return fill_market(state)


@rarely
def _list_hidden_wares(state: Record, count: int, seat: int) -> int:
    view = state.visible
    powers = view.monsters[seat].powers
    if powers[Effect.MADE_IN_A_LAB]:
        view.top_card = _peek(state)
        count = _list_card(state, count, seat, int(view.top_card), TOP_OF_DECK)
    if powers[Effect.PARASITIC_TENTACLES]:
        for kept in view.kept[: view.kept_count]:
            if kept.owner != seat:
                count = _list_card(state, count, seat, int(kept.card), FROM_A_RIVAL)
    return count


@inlined
def _let_opportunists_see(state: Record, revealed: int) -> None:
    if effects_in_play(state.visible) >> Effect.OPPORTUNIST & 1 and revealed:
        _offer_to_opportunists(state, revealed)


@inlined
def open_market(state: Record) -> None:
    view, has_gap = state.visible, False
    for slot in range(view.rules.market_size):
        has_gap |= view.market[slot] == NO_CARD
    if has_gap:
        _let_opportunists_see(state, fill_market(state))


@compiled
def shop_once(state: Record) -> bool:
    """Let the active monster make one purchase or sweep. Return False if it stops instead."""
    view = state.visible
    seat = int(view.active)
    monster = view.monsters[seat]
    if monster.powers[Effect.RAPID_HEALING]:
        rapid_healing(state, seat)
    offer_nothing(state)
    count = state.choice_count
    for slot in range(view.rules.market_size):
        count = _list_card(state, count, seat, int(view.market[slot]), slot)
    if monster.powers[Effect.MADE_IN_A_LAB] | monster.powers[Effect.PARASITIC_TENTACLES]:
        count = _list_hidden_wares(state, count, seat)
    state.this_turn.had_choice |= count > 1
    state.choice_count = count + (monster.energy >= view.rules.sweep_cost)
    fill_in(state.choices[count], Action.SWEEP, NO_CARD, view.rules.sweep_cost)
    choice = decide(state, seat, Ask.MARKET)
    view.top_card = NO_CARD
    if choice.action == Action.NOTHING:
        return False
    sweeping = choice.action == Action.SWEEP
    revealed = _sweep(state) if sweeping else _purchase(state, seat, int(choice.card), int(choice.slot))
    _let_opportunists_see(state, revealed)
    return True
