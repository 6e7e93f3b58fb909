"""When one seat first takes a card from a shared pile, fork the game and play on with that kind forbidden to it.

The game itself is the other future. If the seat never takes the card, the two are the same and need no fork.
"""

from playtest.reports.measure.cards import OFFER
from playtest.reports.tabletop.rooms import ROOMS, room_for
from playtest.simulator.engine.forks import answers_since_mark, branch, payoff_less_luck, plays_on
from playtest.simulator.engine.session import tested_seat
from playtest.simulator.jit import Entry, Record, compiled, record_type
from playtest.simulator.jit.native import record_at
from playtest.simulator.model.records import NO_TURN_LIMIT
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.codes import Sight
from playtest.simulator.tabletop.running.core import CORE, NONE
from playtest.simulator.tabletop.running.offered import card_for_sale


@compiled
def _play_otherwise(core: Record, offer: Record, kind: int) -> None:
    """A fork in which the rules fail is left out."""
    fork, seat = branch(core.session), core.visible.seat
    meddling = record_at(fork.state, CORE).meddling
    meddling.is_on, meddling.kind = True, kind
    if core.intervention.is_forcing:
        meddling.forced = 1 << seat
    else:
        meddling.barred = 1 << seat
    offer.picked = plays_on(fork, NO_TURN_LIMIT)
    offer.passing = payoff_less_luck(fork, seat)


@compiled
def _note_cards_on_show(core: Record, notes: Record) -> None:
    for pile in core.piles[: core.pile_count]:
        for token in pile.cards[: pile.count if pile.owner < 0 and pile.sight == Sight.PUBLIC else 0]:
            notes.offers[core.cards[token].kind].shown = True


@compiled
def _kind_for_sale(core: Record, choice: int) -> int:
    token = card_for_sale(core, choice)
    return NONE if token == NONE else int(core.cards[token].kind)


@compiled
def _watch_shops(core: Record, notes: Record, decision: int, answer: int) -> int:
    seat, taken, trial = core.visible.seat, _kind_for_sale(core, answer), core.intervention
    is_tested = seat == tested_seat(core.session)
    if answers_since_mark(core.session) == 0:
        _note_cards_on_show(core, notes)
    for choice in range(core.offered_count):
        kind = _kind_for_sale(core, choice)
        if kind != NONE:
            offer = notes.offers[kind]
            offer.shown = True
            if is_tested and not offer.made and not trial.untested[kind]:
                offer.made, offer.seat = True, seat
                if trial.is_forcing and kind != taken:
                    _play_otherwise(core, offer, kind)
    if taken != NONE:
        offer = notes.offers[taken]
        offer.buyers |= 1 << seat
        if is_tested and offer.made and not trial.is_forcing:
            offer.copies += 1
            if offer.copies == 1:
                _play_otherwise(core, offer, taken)
    return answer


_WATCHERS = {room: Entry(_watch_shops, CORE, record_type(offers=(OFFER, room)), int, int) for room in ROOMS}


def watcher_for(rules: Rules) -> Entry:
    return _WATCHERS[room_for(rules)]
