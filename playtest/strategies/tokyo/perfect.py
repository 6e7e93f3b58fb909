"""The bot that plays from the solver's table."""

from typing import Any

from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.tokyo.state import Place
from playtest.strategies.tokyo.lookahead import best_reroll, look_ahead, rerolls_planned
from playtest.strategies.tokyo.solver import SIDE, Holder, chance_after_entering, chance_after_turn, value_rolls
from playtest.strategies.tokyo.workspace import search_space


@inlined
def _side(monster: Record) -> SIDE:
    return int(monster.hearts), int(monster.points)


@compiled
def perfect_reroll(view: Record, dice: Any, bot: Record) -> int:
    space = search_space(bot)
    me, rival = view.monsters[view.seat], view.monsters[1 - view.seat]
    if bot.filled_for != view.turn:
        bot.filled_for = view.turn
        holder = Holder.MOVER if me.place else Holder.RIVAL if rival.place != Place.OUTSIDE else Holder.NOBODY
        value_rolls(space.solution, space.lookahead, _side(me), _side(rival), holder)
        look_ahead(space.lookahead, len(dice), rerolls_planned(view))
    return best_reroll(view, space.lookahead, bot)


@compiled
def perfect_leave(view: Record, choices: Any, bot: Record) -> int:
    solution = search_space(bot).solution
    attacker, me = _side(view.monsters[view.active]), _side(view.monsters[view.seat])
    return int(chance_after_entering(solution, attacker, me) < chance_after_turn(solution, attacker, me, False, True))
