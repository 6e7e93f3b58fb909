"""The critic measures the luck of the deal and of each draw, for use as a control variate.

It is a part of the network that sees every hand and never plays. A draw is set against the exact mean over the pile,
and the deal against a few fresh deals.
"""

from typing import Any

from playtest.simulator.engine.session import Luck, luck
from playtest.simulator.engine.streams import derive, random_below
from playtest.simulator.jit import Entry, Record, compiled, inlined
from playtest.simulator.jit.lanes import load, zeros_like
from playtest.simulator.jit.native import clear, copy_counts, copy_record
from playtest.simulator.model.records import BY_SEAT
from playtest.simulator.monkey.state import KINDS, STATE, Event
from playtest.strategies.learning.network import add_features, appraise, conclude, no_features
from playtest.strategies.learning.samples import count_luck, remember, write_returns_for_winner
from playtest.strategies.monkey.master.features import note_open_game, note_open_hand
from playtest.strategies.monkey.master.moves import SPACE

_FRESH_DEALS = 12
_OWN_STREAM = 1 << 20  # far from those of the swaps
_BOOTSTRAPPING = 0.1


@inlined
def _note_hand(space: Record, hand: Record, place: int) -> None:
    holder = space.endgame.lister.visible
    copy_counts(holder.hand, hand.tiles)
    note_open_hand(holder, space.nothing, place, space.position)


@compiled
def _appraise_hands(view: Record, space: Record, hands: Any, chances: Record) -> None:
    """Fill in each seat's chance with these hands, when `view.seat` is to lead."""
    note_open_game(view, view.seat, 0, space.position)
    for place in range(view.rules.players):
        _note_hand(space, hands[space.position.seats[place]], place)
    appraise(space.brain.network, space.position, chances)


@compiled
def _deal_again(rules: Record, space: Record) -> None:
    size = 0
    for kind in range(KINDS):
        for _ in range(rules.box[kind]):
            space.pile[size] = kind
            size += 1
    for seat in range(rules.players):
        clear(space.hands[seat])
        for _ in range(rules.opening_hand[seat]):
            place, size = random_below(space.luck, size), size - 1
            space.hands[seat].tiles[space.pile[place]] += 1
            space.pile[place] = space.pile[size]


@compiled
def _count_luck_of_deal(state: Record, space: Record) -> None:
    view, mean = state.visible, zeros_like(space.chances.seats)
    space.luck.counter = derive(luck(state.session, Luck.STUDY), _OWN_STREAM)
    for _ in range(_FRESH_DEALS):
        _deal_again(view.rules, space)
        _appraise_hands(view, space, space.hands, space.chances)
        mean = mean + load(space.chances.seats) * (1 / _FRESH_DEALS)
    _appraise_hands(view, space, state.hands, space.chances)
    count_luck(state.session, space.brain, load(space.chances.seats) - mean)
    remember(space.brain, space.position, space.chances, _BOOTSTRAPPING)


@compiled
def _count_luck_of_draw(state: Record, space: Record, drawer: int, drawn: int) -> None:
    view, network, position = state.visible, space.brain.network, space.position
    players, hand, pile = view.rules.players, space.hands[0], space.hands[1]
    turn = (drawer - view.table_seat + players) % players
    note_open_game(view, view.table_seat, players - 1 - turn, position)
    for place in range(players):
        if place != turn:
            _note_hand(space, state.hands[position.seats[place]], place)
    others, first, mean = (
        add_features(network, no_features(network), position, 0),
        position.count,
        zeros_like(space.chances.seats),
    )
    clear(pile)
    for kind in state.pile[: view.pile_size + 1]:  # the tile that was drawn still lies just past the end
        pile.tiles[kind] += 1
    for step in range(1, KINDS + 1):
        kind = (drawn + step) % KINDS  # so the real one comes last
        if pile.tiles[kind]:
            copy_record(hand, state.hands[drawer])
            hand.tiles[drawn] -= 1
            hand.tiles[kind] += 1
            position.count = first
            _note_hand(space, hand, turn)
            conclude(network, add_features(network, others, position, first), position, space.chances)
            mean = mean + load(space.chances.seats) * (pile.tiles[kind] / (view.pile_size + 1))
    count_luck(state.session, space.brain, load(space.chances.seats) - mean)
    remember(space.brain, position, space.chances, _BOOTSTRAPPING)


@compiled
def _hear_event(state: Record, space: Record, kind: int, seat: int, amount: int, detail: int) -> int:
    if kind == Event.DRAW:
        _count_luck_of_draw(state, space, seat, amount)
    elif kind == Event.DEAL and seat == 0 and not state.intervention.swap_for[0]:  # a swap is not luck
        _count_luck_of_deal(state, space)
    elif kind == Event.END:
        write_returns_for_winner(space.brain, seat)
    return 0


@compiled
def _outlook(state: Record, space: Record, chances: Record) -> int:
    _appraise_hands(state.visible, space, state.hands, chances)
    return 0


CRITIC = Entry(_hear_event, STATE, SPACE, int, int, int, int)
OUTLOOK = Entry(_outlook, STATE, SPACE, BY_SEAT)
