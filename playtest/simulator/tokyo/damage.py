"""Hits, step by step, and what follows at 0 hearts. Only `wound` lowers hearts."""

from playtest.simulator.engine.log import log
from playtest.simulator.engine.streams import random_below
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import count_bits, lowest_bit
from playtest.simulator.model.records import NOBODY
from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.choices import accepts, decide, offer, offer_nothing
from playtest.simulator.tokyo.conditions import has_rule
from playtest.simulator.tokyo.kept_cards import discard_all
from playtest.simulator.tokyo.powers import bay_is_open, first_after
from playtest.simulator.tokyo.reactions import react
from playtest.simulator.tokyo.resources import (
    displace,
    lose_energy,
    move_to,
    note,
    occupant,
    pay_for,
    restore_hearts,
)
from playtest.simulator.tokyo.state import FACES, NO_CARD, Action, Ask, Cause, Event, Face, Place

_DEFENCES = 1 << Effect.CAMOUFLAGE | 1 << Effect.ARMOR_PLATING | 1 << Effect.WINGS


@compiled
def _camouflage(state: Record, seat: int, damage: int) -> int:
    monster = state.visible.monsters[seat]
    for _ in range(monster.powers[Effect.CAMOUFLAGE]):
        cancelled = 0
        for _ in range(damage):
            face = random_below(state.card_dice, FACES)
            while face == Face.THREE and monster.powers[Effect.BACKGROUND_DWELLER]:
                face = random_below(state.card_dice, FACES)
            cancelled += face == Face.HEART
        log(state.session, Event.CAMOUFLAGE, seat, cancelled, damage)
        note(state, Event.BLOCK, seat, cancelled, Effect.CAMOUFLAGE)
        damage -= cancelled
    return damage


@compiled
def _pays_for_wings(state: Record, seat: int, damage: int) -> bool:
    monster = state.visible.monsters[seat]
    cost = int(monster.powers[Effect.WINGS])
    state.visible.hit = damage
    if cost == 0 or monster.energy < cost or not accepts(state, seat, Ask.WINGS, Action.PAY, cost):
        return False
    pay_for(state, seat, cost, Effect.WINGS)
    state.visible.winged |= 1 << seat
    return True


@rarely
def _after_defences(state: Record, seat: int, damage: int) -> int:
    if not state.visible.winged >> seat & 1:
        damage = _camouflage(state, seat, damage)
        if damage <= state.visible.monsters[seat].powers[Effect.ARMOR_PLATING]:
            note(state, Event.BLOCK, seat, damage, Effect.ARMOR_PLATING)
            return 0
        if not _pays_for_wings(state, seat, damage):
            return damage
    note(state, Event.BLOCK, seat, damage, Effect.WINGS)
    return 0


@rarely
def rapid_healing(state: Record, seat: int) -> None:
    """Offer each number of payments that would leave the monster alive, up to the one that fills its hearts."""
    monster = state.visible.monsters[seat]
    cost = int(monster.powers[Effect.RAPID_HEALING])
    each = 1 + int(monster.powers[Effect.REGENERATION])
    fewest = max(1, (each - monster.hearts) // each)
    most = min(monster.energy // cost, (monster.max_hearts - monster.hearts + each - 1) // each)
    offer_nothing(state)
    for payments in range(fewest, most + 1):
        hearts_after = min(monster.hearts + payments * each, monster.max_hearts)
        offer(state, Action.HEAL, NO_CARD, payments * cost).amount = hearts_after - max(0, monster.hearts)
    paid = int(decide(state, seat, Ask.RAPID_HEALING).cost)
    pay_for(state, seat, paid, Effect.RAPID_HEALING)
    restore_hearts(state, seat, paid // cost * each, Effect.RAPID_HEALING)


@rarely
def _react_to_wound(state: Record, seat: int, lost: int, source: int) -> None:
    monster = state.visible.monsters[seat]
    if monster.hearts <= 0 and monster.powers[Effect.RAPID_HEALING]:
        state.visible.hit = lost
        rapid_healing(state, seat)
    if monster.hearts > 0:
        react(state, seat, When.HIT, (lost, source, 1))


@inlined
def wound(state: Record, seat: int, damage: int, source: int, cause: int) -> int:
    """Land one hit on one monster, and return the hearts lost.

    The caller must `settle` once all its hits have landed.
    """
    view = state.visible
    monster = view.monsters[seat]
    if monster.effects & _DEFENCES | view.winged:
        damage = _after_defences(state, seat, damage)
    if damage:
        monster.hearts -= damage
        log(state.session, Event.DAMAGE, seat, damage, cause)
        if source == view.active:
            state.this_turn.hurt_someone = True
            state.this_turn.damage_dealt += damage * (seat != source)
        if monster.powers[Effect.RAPID_HEALING] | has_rule(monster, When.HIT):
            _react_to_wound(state, seat, damage, source)
    return damage


@compiled
def _be_reborn(state: Record, seat: int) -> None:
    monster = state.visible.monsters[seat]
    monster.points = 0
    monster.hearts = state.visible.rules.hearts
    log(state.session, Event.REBORN, seat, 0, 0)


@compiled
def _eliminate(state: Record, seat: int) -> None:
    monster = state.visible.monsters[seat]
    lose_energy(state, seat, monster.energy, Cause.FALLING)
    monster.hearts = monster.poison = monster.shrink = 0
    state.visible.alive &= ~(1 << seat)
    state.ledger.eliminated_turn[seat] = state.visible.turn
    log(state.session, Event.ELIMINATED, seat, 0, 0)


@compiled
def _close_bay(state: Record) -> None:
    view = state.visible
    seat = occupant(view, Place.BAY)
    if seat != NOBODY and not bay_is_open(view):
        displace(state, seat, Place.CITY if occupant(view, Place.CITY) == NOBODY else Place.OUTSIDE)


@compiled
def _fall(state: Record) -> None:
    """All monsters at 0 hearts fall together, so one's lost cards cannot cost another its rebirth."""
    view = state.visible
    fallen = reborn = 0
    for seat in range(view.rules.players):
        if view.alive >> seat & 1 and view.monsters[seat].hearts <= 0:
            fallen |= 1 << seat
            reborn |= int(view.monsters[seat].powers[Effect.IT_HAS_A_CHILD] > 0) << seat
    falls = count_bits(fallen)
    if falls == 0:
        return
    while fallen:
        seat = lowest_bit(fallen)
        fallen &= fallen - 1
        discard_all(state, seat)
        move_to(view, seat, Place.OUTSIDE)
        if reborn >> seat & 1:
            _be_reborn(state, seat)
        else:
            _eliminate(state, seat)
    for seat in range(view.rules.players):
        react(state, seat, When.RIVAL_FALLS, (0, NOBODY, falls))
    _close_bay(state)


@compiled
def _land(state: Record, blow: Record) -> None:
    """Deal a card's waiting damage, clockwise from the active monster."""
    waiting = int(state.visible.alive)
    while waiting:
        seat = first_after(waiting, int(state.visible.active) - 1)
        waiting &= ~(1 << seat)
        damage = blow.to_self if seat == blow.owner else blow.to_rivals + blow.to_attacker * (seat == blow.attacker)
        if damage:
            wound(state, seat, int(damage), int(blow.owner), int(blow.cause))


@rarely
def settle(state: Record) -> None:
    """Monsters at 0 hearts fall. Then each card's waiting damage lands, with all that follows from it."""
    landed = 0
    _fall(state)
    while landed < state.this_turn.blows:
        _land(state, state.blows[landed])
        _fall(state)
        landed += 1
    state.this_turn.blows = 0


@inlined
def settle_blows(state: Record) -> None:
    """Settle only if a card's damage is waiting. That is enough where nobody has been hurt yet."""
    if state.this_turn.blows:
        settle(state)


@rarely
def take_poison(state: Record, seat: int) -> None:
    wound(state, seat, state.visible.monsters[seat].poison, NOBODY, Cause.POISON)
    settle(state)
