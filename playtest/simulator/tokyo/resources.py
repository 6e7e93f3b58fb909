"""Points, energy, healing and places. Every change to one of them passes through here."""

from playtest.simulator.engine.log import log
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import lowest_bit
from playtest.simulator.model.records import NOBODY
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.state import MAX_AMOUNT, Cause, Event, Place


@inlined
def note(state: Record, kind: int, seat: int, amount: int, cause: int) -> None:
    """Log a change, unless it is nothing."""
    if state.session.events and amount:
        log(state.session, kind, seat, amount, cause)


@inlined
def gain_points(state: Record, seat: int, points: int, cause: int) -> None:
    """Add points, or take them away if the number is negative. A loss must be no more than the monster has."""
    monster = state.visible.monsters[seat]
    after = min(monster.points + points, MAX_AMOUNT)
    note(state, Event.POINTS, seat, after - monster.points, cause)
    monster.points = after


@inlined
def withdraw_energy(state: Record, seat: int, energy: int, cause: int) -> None:
    """Give a monster energy, as far as the bank has it. No card adds to this gain."""
    monster = state.visible.monsters[seat]
    energy = min(energy, state.visible.bank, MAX_AMOUNT - monster.energy)
    state.visible.bank -= energy
    monster.energy += energy
    state.ledger.energy_earned[seat] += energy
    note(state, Event.ENERGY, seat, energy, cause)


@inlined
def gain_energy(state: Record, seat: int, energy: int, cause: int) -> None:
    friend_of_children = state.visible.monsters[seat].powers[Effect.FRIEND_OF_CHILDREN]
    withdraw_energy(state, seat, energy + friend_of_children * (energy > 0), cause)


@compiled
def spend_energy(state: Record, seat: int, energy: int) -> None:
    state.visible.monsters[seat].energy -= energy
    state.visible.bank += energy
    state.ledger.energy_spent[seat] += energy


@compiled
def pay_for(state: Record, seat: int, energy: int, effect: int) -> None:
    spend_energy(state, seat, energy)
    note(state, Event.SPEND, seat, energy, effect)


@compiled
def lose_energy(state: Record, seat: int, energy: int, cause: int) -> None:
    state.visible.monsters[seat].energy -= energy
    state.visible.bank += energy
    state.ledger.energy_lost[seat] += energy
    note(state, Event.ENERGY, seat, -energy, cause)


@inlined
def restore_hearts(state: Record, seat: int, hearts: int, cause: int) -> None:
    """Heal a monster, up to its limit. No card adds to this healing."""
    monster = state.visible.monsters[seat]
    hearts = min(hearts, monster.max_hearts - monster.hearts)
    monster.hearts += hearts
    note(state, Event.HEAL, seat, hearts, cause)


@inlined
def heal(state: Record, seat: int, hearts: int, cause: int) -> None:
    regeneration = state.visible.monsters[seat].powers[Effect.REGENERATION]
    restore_hearts(state, seat, hearts + regeneration * (hearts > 0), cause)


@inlined
def move_to(view: Record, seat: int, place: int) -> None:
    view.monsters[seat].place = place
    view.in_tokyo = view.in_tokyo & ~(1 << seat) | int(place != Place.OUTSIDE) << seat


@inlined
def occupant(view: Record, place: int) -> int:
    seats = int(view.in_tokyo)
    while seats:
        if view.monsters[lowest_bit(seats)].place == place:
            return lowest_bit(seats)
        seats &= seats - 1
    return NOBODY


@inlined
def reward_for_tokyo(state: Record, seat: int, times: int, points: int, cause: int) -> None:
    if state.visible.rules.two_player_variant:
        gain_energy(state, seat, times, cause)
    else:
        gain_points(state, seat, times * points, cause)


@inlined
def enter_tokyo(state: Record, seat: int, place: int) -> None:
    move_to(state.visible, seat, place)
    log(state.session, Event.ENTER, seat, place, 0)
    reward_for_tokyo(state, seat, 1, state.visible.rules.enter_points, Cause.ENTERING)


@compiled
def displace(state: Record, seat: int, place: int) -> None:
    """Move a monster in a way that is neither entering nor yielding, and so earns and triggers nothing."""
    move_to(state.visible, seat, place)
    log(state.session, Event.MOVE, seat, place, 0)
