"""Following the cards that chance deals: who gets each, and what it might have been instead."""

from typing import Any

from playtest.reports.measure.cards import DRAW
from playtest.simulator.engine.listening import LISTENING, Listener, notes_address
from playtest.simulator.engine.session import Luck, luck
from playtest.simulator.engine.streams import STREAM, random_below
from playtest.simulator.engine.trail import mark
from playtest.simulator.jit import Entry, Record, compiled, inlined, record_type
from playtest.simulator.jit.native import array_at, record_at
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.codes import Event, Sight
from playtest.simulator.tabletop.running.core import CORE, IN_THE_AIR, NONE
from playtest.simulator.tabletop.running.piles import PLACE_BITS, top

_HEAD = record_type(is_waiting="i8", mover="i8", stream=STREAM)
"""This says whether some card is not yet known to be any seat's, and in whose turn it came."""
_HEAD_BYTES, _WAITING = _HEAD.itemsize, MAX_PLAYERS


@inlined
def _owner(core: Record, place: int) -> int:
    return int(core.piles[place].owner) if place >= 0 else -1


@compiled
def _receiver(core: Record, token: int, source: int) -> int:
    """Return the seat whose card this is. That must not depend on its face, so a card for the table is the mover's.

    Return NONE if the rules are only looking through a deck.
    """
    card = core.cards[token]
    if max(_owner(core, card.pile), _owner(core, source)) >= 0:
        return _owner(core, card.pile) if _owner(core, card.pile) >= 0 else _owner(core, source)
    if card.pile == IN_THE_AIR or not card.shuffle:
        return _WAITING
    if card.pile == source and source >= 0 and core.piles[source].sight == Sight.HIDDEN:
        return _WAITING if token == top(core, source) else NONE
    return int(core.visible.mover)


@inlined
def _might_have_come(card: Record, other: Record) -> bool:
    """A card that has no shuffle was picked blindly from its pile."""
    return bool(other.shuffle == card.shuffle if card.shuffle else other.pile == card.pile)


@inlined
def note_candidate(draw: Record, seat: int, candidates: int) -> None:
    """Note that a card of this kind is one of so many that are equally likely to come to a seat."""
    draw.excess[seat] -= 1 / candidates


@inlined
def note_arrival(draw: Record, seat: int) -> None:
    draw.excess[seat] += 1
    draw.dealt += 1


@compiled
def _note_draw(core: Record, draws: Any, token: int, seat: int) -> None:
    card, candidates = core.cards[token], 0
    for other in core.cards[: core.card_count]:
        candidates += _might_have_come(card, other)
    if candidates == 1:
        return
    for other in core.cards[: core.card_count]:
        if _might_have_come(card, other):
            note_candidate(draws[other.kind], seat, candidates)
    note_arrival(draws[card.kind], seat)


@compiled
def _hand_over(head: Record, draws: Any, seat: int) -> None:
    head.is_waiting = 0
    for draw in draws:
        draw.excess[seat] += draw.excess[_WAITING]
        draw.excess[_WAITING] = 0


@compiled
def _hear_draws(core: Record, listening: Record, kind: int, seat: int, amount: int, detail: int) -> int:
    """A card that is drawn to no pile goes to whoever next gets a card or is asked a question."""
    head = record_at(notes_address(listening), _HEAD)
    draws = array_at(notes_address(listening) + _HEAD_BYTES, DRAW, core.settings.kind_count)
    if kind == Event.DEALT:
        receiver = _receiver(core, amount, detail)
        if receiver != NONE:
            _note_draw(core, draws, amount, receiver)
        if receiver == _WAITING:
            head.is_waiting, head.mover = 1, core.visible.mover
    elif head.is_waiting and kind == Event.MOVE:
        target = (detail >> PLACE_BITS & (1 << PLACE_BITS) - 1) + IN_THE_AIR
        if target != IN_THE_AIR:
            _hand_over(head, draws, _owner(core, target) if _owner(core, target) >= 0 else head.mover)
    elif head.is_waiting and (kind == Event.QUESTION or kind == Event.TURN or kind == Event.END):
        _hand_over(head, draws, seat if kind == Event.QUESTION else head.mover)
    return 0


@inlined
def _is_dealt_from(core: Record, token: int, place: int) -> bool:
    kind = core.cards[token].kind
    return bool(core.settings.kinds[kind].pile == place and not core.intervention.untested[kind])


@compiled
def _swap_one(core: Record, draws: Any, place: int, stream: Record) -> None:
    """Turn one card of a starting pile into a copy of any of them. A spare copy goes, if there is one."""
    tokens, count, spare = core.scratch, 0, 0
    for token in range(core.card_count):
        if _is_dealt_from(core, token, place):
            tokens[count] = token
            if core.settings.kinds[core.cards[token].kind].copies > 1:
                tokens[count], tokens[spare] = tokens[spare], token
                spare += 1
            count += 1
    if count < 2:
        return
    for token in tokens[:count]:
        note_candidate(draws[core.cards[token].kind], 0, count)
    kind = core.cards[tokens[random_below(stream, count)]].kind
    core.cards[tokens[random_below(stream, spare or count)]].kind = kind
    note_arrival(draws[kind], 0)


@compiled
def _swap_at_the_start(core: Record, listening: Record, kind: int, seat: int, amount: int, detail: int) -> int:
    """A table that plays together may meet every card in every game, so there the deck itself has to change."""
    if kind == Event.START:
        head = record_at(notes_address(listening), _HEAD)
        draws = array_at(notes_address(listening) + _HEAD_BYTES, DRAW, core.settings.kind_count)
        head.stream.counter, core.in_order = luck(core.session, Luck.STUDY), 0
        for place in range(core.pile_count):
            _swap_one(core, draws, place, head.stream)
        mark(core.session)  # so that a fork of the set-up has the same deck
    return 0


_HEARING, _SWAPPING = (Entry(each, CORE, LISTENING, int, int, int, int) for each in (_hear_draws, _swap_at_the_start))


def listener_for(rules: Rules) -> Listener:
    entry = _SWAPPING if rules.game.objective.is_cooperative else _HEARING
    return Listener(entry, record_type(head=_HEAD, draws=(DRAW, len(rules.deck))))
