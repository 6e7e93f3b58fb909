"""`ask` and `ask_subset` for users' games: the same, but they check what the shipped games are trusted to get right."""

from typing import Any

from playtest.simulator import core
from playtest.simulator.jit import Record, inlined

_LARGEST_SUBSET = 62


@inlined
def _check(session: Record, view: Record, decision: int, choices: Any, count: int) -> None:
    if not 0 <= view.seat < session.players:
        raise ValueError("view.seat is not the seat of a player")
    if not 0 <= decision < core.MAX_DECISIONS or not session.bots[0].entries[decision]:
        raise ValueError("the decision must be a position in the game's decisions, counted from 0")
    if not 0 <= count <= len(choices):
        raise ValueError("the count of choices must be within the length of their array")


@inlined
def ask(session: Record, view: Record, decision: int, choices: Any, count: int) -> int:
    """The index of the choice that `view.seat` makes. A single legal choice is taken without asking."""
    if count == 1:
        return 0
    _check(session, view, decision, choices, count)
    if count == 0:
        raise ValueError("ask needs at least one choice")
    return core.ask(session, view, decision, choices, count)


@inlined
def ask_subset(session: Record, view: Record, decision: int, choices: Any, count: int) -> int:
    """Any subset of the choices, as a mask in which bit i stands for `choices[i]`."""
    _check(session, view, decision, choices, count)
    if count > _LARGEST_SUBSET:
        raise ValueError("ask_subset takes at most 62 choices")
    return core.ask_subset(session, view, decision, choices, count)
