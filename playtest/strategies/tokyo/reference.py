"""The brawler, defined exactly so that its results can be checked against exact solutions."""

from typing import Any

from playtest.simulator.jit import Record, compiled
from playtest.simulator.tokyo.faces import dice_showing, first_dice
from playtest.simulator.tokyo.state import Face, Place

_YIELDS_AT = 5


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
