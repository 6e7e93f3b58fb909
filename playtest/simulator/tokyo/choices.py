"""Putting choices to a monster."""

from playtest.simulator.engine.decisions import ask
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import clear
from playtest.simulator.model.records import NOBODY
from playtest.simulator.tokyo.state import NO_CARD, Action


@inlined
def fill_in(choice: Record, action: int, card: int, cost: int) -> Record:
    clear(choice)
    choice.action = action
    choice.card = card
    choice.seat = NOBODY
    choice.cost = cost
    return choice


@inlined
def offer(state: Record, action: int, card: int, cost: int) -> Record:
    """Add a choice, and return it so that more can be filled in."""
    state.choice_count += 1
    return fill_in(state.choices[state.choice_count - 1], action, card, cost)


@inlined
def offer_nothing(state: Record) -> None:
    """Begin a list of choices with that of doing nothing."""
    state.choice_count = 0
    offer(state, Action.NOTHING, NO_CARD, 0)


@compiled
def decide(state: Record, seat: int, decision: int) -> Record:
    """Return the choice that a monster makes. It holds only until the next list is begun."""
    state.visible.seat = seat
    return state.choices[ask(state.session, state.visible, decision, state.choices, state.choice_count)]


@compiled
def accepts(state: Record, seat: int, decision: int, action: int, cost: int) -> bool:
    offer_nothing(state)
    offer(state, action, NO_CARD, cost)
    return decide(state, seat, decision).action != Action.NOTHING


@inlined
def wants_to_yield(state: Record, seat: int, decision: int) -> bool:
    state.visible.seat = seat
    state.this_turn.had_choice = True
    return ask(state.session, state.visible, decision, state.stay_or_yield, 2) == 1
