"""Stopping a bot's look-ahead where its seat's knowledge ends."""

from enum import IntEnum

from playtest.simulator.engine.trail import TRAIL
from playtest.simulator.jit import Record, inlined, rarely
from playtest.simulator.jit.native import record_at


class Halt(IntEnum):
    """These are the reasons for which a bot's look-ahead stops."""

    NOT_YET = 0
    TURN_OVER = 1
    CHANCE = 2
    UNSEEN = 3
    QUESTION = 4


class Stop(Exception):
    """This unwinds the rules, once the game has ended or a look-ahead has halted."""


@inlined
def is_looking_ahead(core: Record) -> bool:
    """Say whether this is a bot's look-ahead, in a fork that has already given the answer that it is trying."""
    if not core.looking_ahead:
        return False
    trail = record_at(core.session.trail, TRAIL)
    return bool(trail.given >= trail.scripted)


@rarely
def _halt(core: Record, reason: int) -> None:
    core.halted = reason
    raise Stop


@inlined
def stop_look_ahead(core: Record, reason: int) -> None:
    if is_looking_ahead(core):
        _halt(core, reason)


@inlined
def look(core: Record, seen_by: int) -> None:
    """Halt a look-ahead whose seat is not in `seen_by`: the rules are about to read what only those seats know."""
    if core.looking_ahead & ~seen_by:
        stop_look_ahead(core, Halt.UNSEEN)
