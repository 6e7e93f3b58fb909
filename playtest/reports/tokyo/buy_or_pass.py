"""Buy against pass: when the first monster to afford a card buys it, fork the game and play on with the card forbidden.

The game itself is the other future. If that monster never buys the card, the two are the same and need no fork.
"""

from playtest.reports.measure.cards import OFFER
from playtest.simulator.engine.forks import answers_since_mark, branch, play_on
from playtest.simulator.jit import Entry, Record, compiled, record_type
from playtest.simulator.jit.native import count_bits, record_at
from playtest.simulator.model.records import NO_TURN_LIMIT
from playtest.simulator.tokyo.market import can_buy
from playtest.simulator.tokyo.state import MAX_CARDS, NO_CARD, STATE, Action, Ask


@compiled
def _is_late(view: Record) -> bool:
    """A game is late once someone is halfway to winning on points."""
    for seat in range(view.rules.players):
        if 2 * view.monsters[seat].points >= view.rules.points_to_win:
            return True
    return False


@compiled
def _play_without(state: Record, kind: int) -> float:
    fork, seat = branch(state.session), state.visible.active
    game = record_at(fork.state, STATE)
    game.visible.monsters[seat].shuns = kind  # or it would buy the card a moment later
    won = play_on(fork, NO_TURN_LIMIT) == seat
    return float(won - game.session.luck[seat])


@compiled
def _note_market(state: Record, notes: Record) -> None:
    view = state.visible
    for card in view.market[: view.rules.market_size]:
        if card != NO_CARD:
            kind = view.rules.deck[card].kind
            offer = notes.offers[kind]
            offer.shown = True
            is_first = state.shopping and not offer.made and not state.intervention.untested[kind]
            if is_first and can_buy(view, view.active, card):
                offer.made, offer.seat, offer.late = True, view.active, _is_late(view)


@compiled
def _watch_market(state: Record, notes: Record, decision: int, answer: int) -> int:
    view = state.visible
    if answers_since_mark(state.session) == 0:
        _note_market(state, notes)
    if (decision == Ask.MARKET or decision == Ask.OPPORTUNIST) and state.choices[answer].action == Action.BUY:
        kind = view.rules.deck[state.choices[answer].card].kind
        offer = notes.offers[kind]
        is_in_earnest = view.monsters[view.seat].points < view.rules.points_to_win and count_bits(view.alive) > 1
        offer.shown, offer.buyers = True, offer.buyers | int(is_in_earnest) << view.seat
        if decision == Ask.MARKET and offer.made and offer.seat == view.active and not offer.picked:
            offer.picked, offer.passing = True, _play_without(state, kind)
    return answer


BUY_OR_PASS = Entry(_watch_market, STATE, record_type(offers=(OFFER, MAX_CARDS)), int, int)
