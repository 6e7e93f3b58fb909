"""Buy against pass: at each card's first affordable offer, copy the game and play both futures to the end."""

from typing import Any

from playtest.simulator.engine.session import begin, copy_game, stopped
from playtest.simulator.jit import Entry, Items, Record, compiled, rarely, record_type
from playtest.simulator.jit.native import clear, record_at
from playtest.simulator.model.records import UNDER_WAY
from playtest.simulator.tokyo.market import can_buy, may_shop, offer_to_opportunists, purchase, shop_once
from playtest.simulator.tokyo.state import MAX_CARDS, NO_CARD, STATE
from playtest.simulator.tokyo.turn import end_turn, play_on, play_up_to_market, set_up, shop_and_end_turn

OFFER = record_type(
    made="?",
    late="?",  # someone was at least halfway to winning on points
    picked="?",  # the bot itself bought the card in that market phase
    won_buying="?",
    won_passing="?",
    turn="i4",
)
BRANCH_ROW = record_type(offers=(OFFER, MAX_CARDS))  # by kind of card


@rarely
def _wins_from_market(branch: Record, seat: int) -> bool:
    shop_and_end_turn(branch)
    play_on(branch)
    return branch.winner == seat


@compiled
def _wins_buying(state: Record, branch: Record, slot: int) -> bool:
    seat = int(state.visible.active)
    copy_game(branch, state)
    offer_to_opportunists(branch, purchase(branch, seat, int(branch.visible.market[slot]), slot))
    return _wins_from_market(branch, seat)


@compiled
def _wins_passing(state: Record, branch: Record, kind: int) -> bool:
    """Passing is for good: otherwise the monster would buy the card a moment later."""
    seat = int(state.visible.active)
    copy_game(branch, state)
    branch.visible.monsters[seat].shuns = kind
    return _wins_from_market(branch, seat)


@compiled
def _is_late(view: Record) -> bool:
    for seat in range(view.rules.players):
        if 2 * view.monsters[seat].points >= view.rules.points_to_win:
            return True
    return False


@compiled
def _try_new_offers(state: Record, row: Record) -> None:
    view = state.visible
    branch = record_at(state.session.spare_state, STATE)
    for slot in range(view.rules.market_size):
        card = int(view.market[slot])
        kind = int(view.rules.deck[card].kind) if can_buy(view, int(view.active), card) else NO_CARD
        if kind != NO_CARD and not row.offers[kind].made and not state.intervention.untested[kind]:
            offer = row.offers[kind]
            offer.made = True
            offer.turn = view.turn
            offer.late = _is_late(view)
            offer.won_buying = _wins_buying(state, branch, slot)
            offer.won_passing = _wins_passing(state, branch, kind)


@compiled
def _shop_and_note_pick(state: Record, row: Record) -> bool:
    view = state.visible
    bought_before = state.ledger.cards_bought[view.active]
    shopping = shop_once(state)
    if state.ledger.cards_bought[view.active] > bought_before:
        offer = row.offers[view.rules.deck[state.this_turn.last_bought].kind]
        offer.picked |= offer.made and offer.turn == view.turn
    return shopping


@compiled
def _play_with_branches(state: Record, first_game: int, rows: Any) -> int:
    for index in range(len(rows)):
        if stopped(state.session):
            return index
        begin(state.session, first_game + index)
        set_up(state)
        clear(rows[index])
        while state.ending == UNDER_WAY:
            play_up_to_market(state)
            shopping = True
            while shopping and may_shop(state):
                _try_new_offers(state, rows[index])
                shopping = _shop_and_note_pick(state, rows[index])
            end_turn(state)
    return len(rows)


BRANCH_KERNEL = Entry(_play_with_branches, STATE, int, Items(BRANCH_ROW))
