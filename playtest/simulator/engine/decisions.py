"""Asking a seat's bot for a choice, and checking its answer."""

from typing import Any

from playtest.simulator.engine.streams import random_below, random_fraction
from playtest.simulator.jit import Record, inlined, rarely
from playtest.simulator.jit.native import address_of, consult


class IllegalChoice(Exception):
    """This unwinds a game, and `session.fault` says what happened."""


@rarely
def _refuse(session: Record, seat: int, decision: int, options: int, answer: int) -> None:
    fault = session.fault
    fault.happened = True
    fault.seat = seat
    fault.decision = decision
    fault.options = options
    fault.answer = answer
    raise IllegalChoice


@inlined
def hear(bot: Record, manner: Record, view: int, choices: int, count: int, decision: int, answers: int) -> int:
    """Return a bot's answer, unchecked. `manner` holds the bot's `mistakes` and its `entries`."""
    if manner.mistakes > 0 and random_fraction(bot) < manner.mistakes:
        return random_below(bot, answers)
    # Only a trail reads the last two.
    return consult(manner.entries[decision], (view, choices, count, address_of(bot), decision, answers))


@inlined
def _consult(session: Record, view: Record, decision: int, choices: Any, count: int, answers: int) -> int:
    bot = session.bots[session.entrants[view.seat]]
    answer = hear(bot, bot, address_of(view), address_of(choices), count, decision, answers)
    if answer < 0 or answer >= answers:
        _refuse(session, view.seat, decision, count, answer)
    return answer


@inlined
def ask(session: Record, view: Record, decision: int, choices: Any, count: int) -> int:
    """Return the index of the choice that `view.seat` makes. A single legal choice is taken without asking."""
    return 0 if count == 1 else _consult(session, view, decision, choices, count, count)


@inlined
def ask_subset(session: Record, view: Record, decision: int, choices: Any, count: int) -> int:
    """Return the subset of the choices that `view.seat` picks, as a mask in which bit i stands for `choices[i]`."""
    return _consult(session, view, decision, choices, count, 1 << count)
