"""Buy against pass: at each card's first affordable offer, fork the game and play both futures to the end."""

from playtest.simulator.engine.forks import answers_since_mark, branch, force, play_on
from playtest.simulator.jit import Entry, Record, compiled, record_type
from playtest.simulator.jit.native import record_at
from playtest.simulator.model.records import NO_TURN_LIMIT
from playtest.simulator.tokyo.market import can_buy
from playtest.simulator.tokyo.state import MAX_CARDS, STATE, Action, Ask

OFFER = record_type(
    made="?",
    late="?",  # someone was at least halfway to winning on points
    picked="?",  # the bot itself bought the card in that market phase
    won_buying="?",
    won_passing="?",
    turn="i4",
)


@compiled
def _is_late(view: Record) -> bool:
    for seat in range(view.rules.players):
        if 2 * view.monsters[seat].points >= view.rules.points_to_win:
            return True
    return False


@compiled
def _try_both(state: Record, offer: Record, decision: int, choice: int, kind: int) -> None:
    view = state.visible
    offer.made, offer.turn, offer.late = True, view.turn, _is_late(view)
    buying = branch(state.session)
    if decision == Ask.RAPID_HEALING:  # which comes first, and could spend the price
        force(buying, Action.NOTHING)
    force(buying, choice)
    offer.won_buying = play_on(buying, NO_TURN_LIMIT) == view.active
    passing = branch(state.session)
    record_at(passing.state, STATE).visible.monsters[view.active].shuns = kind  # or it would buy a moment later
    offer.won_passing = play_on(passing, NO_TURN_LIMIT) == view.active


@compiled
def _watch_market(state: Record, row: Record, decision: int, answer: int) -> int:
    view, choice = state.visible, 0
    if state.shopping and answers_since_mark(state.session) == 0:
        for card in view.market[: view.rules.market_size]:
            if can_buy(view, view.active, card):
                kind, choice = view.rules.deck[card].kind, choice + 1
                if not row.offers[kind].made and not state.intervention.untested[kind]:
                    _try_both(state, row.offers[kind], decision, choice, kind)
    if decision == Ask.MARKET and state.choices[answer].action == Action.BUY:
        offer = row.offers[view.rules.deck[state.choices[answer].card].kind]
        offer.picked |= offer.made and offer.turn == view.turn
    return answer


BUY_OR_PASS = Entry(_watch_market, STATE, record_type(offers=(OFFER, MAX_CARDS)), int, int)
"""A job's watcher. Its row has an offer for each kind of card."""
