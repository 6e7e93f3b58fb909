"""Cards that act at a moment of the turn in a way that no rule can say, in the order in which they act."""

from playtest.simulator.engine.log import log
from playtest.simulator.jit import Record
from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.choices import decide, offer, offer_nothing
from playtest.simulator.tokyo.faces import count_dice, showing
from playtest.simulator.tokyo.hooks import Hook
from playtest.simulator.tokyo.kept_cards import NOT_KEPT, amount_on, discard, find_card, find_effect
from playtest.simulator.tokyo.powers import SET_SIZE
from playtest.simulator.tokyo.reactions import PLAINLY, react
from playtest.simulator.tokyo.resources import (
    displace,
    enter_tokyo,
    gain_points,
    lose_energy,
    withdraw_energy,
)
from playtest.simulator.tokyo.state import MAX_CARDS, Action, Ask, Ending, Event, Face, Place

HOARD = 6

on_turn_start = Hook()
on_roll_scored = Hook()
when_bought = Hook()
"""This hook is for the instant effects of the card that is bought."""
on_leaving_market = Hook()
on_turn_end = Hook()


@on_turn_start
def battery_monster(state: Record, seat: int, amount: int) -> None:
    """Every battery pays before an empty one goes, so that a Mimic's copy gets its last share."""
    view = state.visible
    for kept in view.kept[: view.kept_count]:
        if kept.owner == seat:
            energy = min(amount_on(view, kept, Effect.BATTERY_MONSTER), int(kept.charges))
            kept.charges -= energy
            view.bank += energy
            withdraw_energy(state, seat, energy, Effect.BATTERY_MONSTER)
    index = find_effect(view, seat, Effect.BATTERY_MONSTER, 0)
    while index != NOT_KEPT:
        if view.kept[index].charges == 0:
            discard(state, index)
            index -= 1
        index = find_effect(view, seat, Effect.BATTERY_MONSTER, index + 1)


@on_roll_scored
def freeze_time(state: Record, seat: int, amount: int) -> None:
    if showing(count_dice(state.visible), Face.ONE) >= SET_SIZE:
        state.this_turn.froze_time = state.dice_penalty + amount
        log(state.session, Event.EXTRA_TURN, seat, 0, Effect.FREEZE_TIME)


@when_bought
def death_from_above(state: Record, seat: int, amount: int) -> None:
    view = state.visible
    for other in range(view.rules.players):
        if other != seat and view.monsters[other].place != Place.OUTSIDE:
            displace(state, other, Place.OUTSIDE)
    if view.monsters[seat].place == Place.OUTSIDE:
        enter_tokyo(state, seat, Place.CITY)
        react(state, seat, When.ENTER, PLAINLY)
    elif view.monsters[seat].place == Place.BAY:
        displace(state, seat, Place.CITY)


@when_bought
def frenzy(state: Record, seat: int, amount: int) -> None:
    if state.owed_count == MAX_CARDS:  # only a deck that hands out turns faster than they are played
        state.ending = Ending.UNFINISHED
        return
    state.owed[state.owed_count] = seat
    state.owed_count += 1
    log(state.session, Event.EXTRA_TURN, seat, 0, Effect.FRENZY)


@when_bought
def vast_storm(state: Record, seat: int, amount: int) -> None:
    for other in range(state.visible.rules.players):
        if other != seat:
            lose_energy(state, other, state.visible.monsters[other].energy // 2, Effect.VAST_STORM)


@on_leaving_market
def metamorph(state: Record, seat: int, amount: int) -> None:
    view = state.visible
    while view.monsters[seat].powers[Effect.METAMORPH]:
        offer_nothing(state)
        for kept in view.kept[: view.kept_count]:
            if kept.owner == seat:
                offer(state, Action.SELL, kept.card, -int(view.rules.deck[kept.card].cost))
        choice = decide(state, seat, Ask.METAMORPH)
        if choice.action == Action.NOTHING:
            return
        discard(state, find_card(view, choice.card))
        withdraw_energy(state, seat, -int(choice.cost), Effect.METAMORPH)


@on_turn_end
def energy_hoarder(state: Record, seat: int, amount: int) -> None:
    gain_points(state, seat, state.visible.monsters[seat].energy // HOARD * amount, Effect.ENERGY_HOARDER)


@on_turn_end
def herbivore(state: Record, seat: int, amount: int) -> None:
    if not state.this_turn.hurt_someone:
        gain_points(state, seat, amount, Effect.HERBIVORE)


# Add new triggers above this line.
turn_starts = on_turn_start.chain
roll_scored = on_roll_scored.chain
card_strikes = when_bought.chain
leaves_market = on_leaving_market.chain
turn_ends = on_turn_end.chain
SCORING_A_ROLL = on_roll_scored.effects
ENDING_A_TURN = on_leaving_market.effects | on_turn_end.effects
