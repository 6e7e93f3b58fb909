"""The part of the observation that lists what each player was asked and answered, and the open rolls of a die."""

from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import copy_record
from playtest.simulator.tabletop.running.codes import Sort
from playtest.simulator.tabletop.running.core import MAX_HISTORY, NONE

_KEPT = MAX_HISTORY // 2


@rarely
def _forget_the_older_half(core: Record) -> None:
    for index in range(_KEPT):
        copy_record(core.history[index], core.history[MAX_HISTORY - _KEPT + index])
    core.history_count = _KEPT
    core.history_before_turn = max(core.history_before_turn - (MAX_HISTORY - _KEPT), 0)


@rarely
def add_to_history(core: Record, seat: int, question: int, answer: int, sort: int, seen: int) -> None:
    """Add an answer, which the seats in the mask `seen` know. A card is given by its token."""
    if core.history_count == MAX_HISTORY:
        _forget_the_older_half(core)
    entry = core.history[core.history_count]
    entry.question, entry.answer, entry.holds, entry.seat, entry.seen = question, answer, sort, seat, seen
    entry.token = entry.pile = 0
    if is_a_card(entry):
        entry.answer, entry.token, entry.pile = core.cards[answer].kind, answer, core.cards[answer].pile
    core.history_count += 1


@inlined
def is_a_card(entry: Record) -> bool:
    return bool(entry.holds == Sort.CARD and entry.answer != NONE)


@compiled
def saw_it_picked(core: Record, token: int) -> int:
    """Return a mask of the seats that saw this very card picked in this turn."""
    seats = 0
    for entry in core.history[core.history_before_turn : core.history_count]:
        if is_a_card(entry) and entry.token == token:
            seats |= entry.seen
    return seats


@inlined
def show_the_last_pick(core: Record, token: int, seats: int) -> None:
    """Let some seats know the last answer, if it was this card, which they have now seen played."""
    if core.history_count > core.history_before_turn:
        entry = core.history[core.history_count - 1]
        if is_a_card(entry) and entry.token == token:
            entry.seen |= seats
