"""Stopping a bot's look-ahead where its seat's knowledge ends."""

from enum import IntEnum

from playtest.simulator.engine.trail import TRAIL
from playtest.simulator.jit import Record, inlined, rarely
from playtest.simulator.jit.native import record_at
from playtest.simulator.tabletop.running.core import EVERYONE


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
def stop_at_a_question(core: Record) -> None:
    if core.stratum or is_looking_ahead(core):
        _halt(core, Halt.QUESTION)


@inlined
def look(core: Record, known_by: int) -> None:
    """Note that the rules are about to read what only some seats know.

    The other seats cannot tell what the rules will do with it, so their look-ahead halts here.
    """
    core.unsure_which |= ~known_by
    if core.looking_ahead & ~known_by:
        stop_look_ahead(core, Halt.UNSEEN)


@inlined
def look_at_field(core: Record, seen_by: int) -> None:
    """Do as `look` does. A secret field may hold a secret answer, so it can even decide where a card is put."""
    if seen_by != EVERYONE:
        core.unsure_where |= ~seen_by
        look(core, seen_by)
