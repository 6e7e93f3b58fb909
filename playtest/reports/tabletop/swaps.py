"""When a card first comes to a player, fork the game and play the turn again with a random card in its place.

The game itself is the other future.
"""

from playtest.reports.measure.cards import OFFER, CardTrial
from playtest.simulator.engine.forks import branch, payoff, plays_on, restart_turn
from playtest.simulator.engine.session import Luck, luck
from playtest.simulator.engine.streams import derive
from playtest.simulator.jit import Entry, Record, compiled, record_type
from playtest.simulator.jit.native import multiply_high, record_at
from playtest.simulator.model.records import NO_TURN_LIMIT
from playtest.simulator.tabletop.running.codes import Sort
from playtest.simulator.tabletop.running.core import CORE, MAX_CARDS, NONE
from playtest.simulator.tabletop.running.lists import extent

_GAMES_A_FORK = 0.7
_USUAL_ROOM = 250


@compiled
def _another_card(game: Record, kind: int) -> int:
    """Draw a card that started in the same pile as this kind does."""
    starts, key = game.settings.kinds, derive(luck(game.session, Luck.STUDY), kind)
    while starts[game.cards[multiply_high(key, game.card_count)].kind].pile != starts[kind].pile:
        key = derive(key, kind)
    return multiply_high(key, game.card_count)


@compiled
def _try_without(game: Record, notes: Record, token: int) -> None:
    """A fork in which the rules fail, as they may with two of a unique card, is left out."""
    kind, me = game.cards[token].kind, game.visible.seat
    offer = notes.offers[kind]
    if offer.made or game.intervention.untested[kind]:
        return
    offer.made, offer.seat = True, me
    other = _another_card(game, kind)
    fork = branch(game.session)
    restart_turn(fork)
    record_at(fork.state, CORE).cards[token].kind = game.cards[other].kind
    offer.shown = offer.picked = plays_on(fork, NO_TURN_LIMIT)
    offer.passing = payoff(fork, me)


@compiled
def _watch_cards(game: Record, notes: Record, decision: int, answer: int) -> int:
    """A card comes to a player who is choosing if it is in one of their piles, or is an option that nobody owns."""
    me = game.visible.seat
    for pile in game.piles[: game.pile_count]:
        for token in pile.cards[: pile.count * (pile.owner == me)]:
            _try_without(game, notes, token)
    if game.offered_sort == Sort.CARD:
        for token in game.lists[extent(game, game.offered)]:
            if token != NONE and (game.cards[token].pile < 0 or game.piles[game.cards[token].pile].owner < 0):
                _try_without(game, notes, token)
    return answer


_WATCHERS = {
    room: Entry(_watch_cards, CORE, record_type(offers=(OFFER, room)), int, int) for room in (_USUAL_ROOM, MAX_CARDS)
}
"""Every game's row holds the notes, so a deck of the usual size is not given room for the largest."""
CARD_TRIAL = CardTrial(
    lambda rules: _WATCHERS[_USUAL_ROOM if len(rules.deck) <= _USUAL_ROOM else MAX_CARDS],
    lambda rules: _GAMES_A_FORK * len(rules.deck),
)
