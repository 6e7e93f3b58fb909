"""The brawler, defined exactly so that its results can be checked against exact solutions."""

from typing import Any

from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.tokyo.faces import dice_showing
from playtest.simulator.tokyo.state import Face, Place

_YIELDS_AT = 5
_USUAL_HEARTS = 3


@inlined
def first_dice(dice: int, count: int) -> int:
    """The first `count` dice of a mask. The usual counts take no branch, which the processor could not predict."""
    rest = dice
    for taken in range(_USUAL_HEARTS):
        rest &= rest - (count > taken)
    if rest * (count > _USUAL_HEARTS):
        for _ in range(_USUAL_HEARTS, count):
            rest &= rest - 1
    return dice ^ rest


@compiled
def brawler_reroll(view: Record, dice: Any, bot: Record) -> int:
    me = view.monsters[view.seat]
    missing = int(me.max_hearts - me.hearts) * (me.place == Place.OUTSIDE)
    kept = dice_showing(view, Face.SMASH) | first_dice(dice_showing(view, Face.HEART), missing)
    return (1 << len(dice)) - 1 ^ kept


@compiled
def brawler_leave(view: Record, choices: Any, bot: Record) -> int:
    return int(view.monsters[view.seat].hearts <= _YIELDS_AT)


@compiled
def brawler_jets(view: Record, choices: Any, bot: Record) -> int:
    return int(view.monsters[view.seat].hearts - view.hit <= _YIELDS_AT)


@compiled
def do_nothing(view: Record, choices: Any, bot: Record) -> int:
    return 0
