"""The master's choices about the dice, and about yielding to them."""

from typing import Any

from playtest.simulator.engine.streams import random_below
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import copy_record
from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.faces import count_dice, one_die
from playtest.simulator.tokyo.state import FACES, Face, Place
from playtest.strategies.generic.choices import NEVER
from playtest.strategies.learning.samples import count_exploration, explores, remember
from playtest.strategies.tokyo.lookahead import all_but, handful
from playtest.strategies.tokyo.master.outcomes import EXTRA_TURN, gains_of, sketch_moves
from playtest.strategies.tokyo.master.plan import (
    appraise_outcome,
    appraise_roll,
    chances_with,
    chosen_way,
    plan_for,
    ways_for,
    yielders,
)
from playtest.strategies.tokyo.master.rerolls import after_keeping, best_part
from playtest.strategies.tokyo.master.sketch import Moment, draw_sketch
from playtest.strategies.tokyo.master.space import BOOTSTRAPPING, space_of

_EXPLORING, _EXPLORING_YIELDS = 0.02, 0.08


@inlined
def _look(view: Record, bot: Record) -> Record:
    space = space_of(bot)
    draw_sketch(view, space, Moment.ROLLED, view.seat)
    return space


@compiled
def reroll(view: Record, dice: Any, bot: Record) -> int:
    space = _look(view, bot)
    plan, level = space.plan, plan_for(view, space, view.rerolls_left - 1)
    best, count = best_part(plan, level, count_dice(view), view.seat)
    kept = best
    if explores(space.brain, bot, _EXPLORING):
        kept, whole = plan.parts[random_below(bot, count)], plan.parts[count - 1]
        count_exploration(space.brain, after_keeping(plan, level, kept, whole), after_keeping(plan, level, best, whole))
    return all_but(view, handful(plan, kept).roll)


@inlined
def _worth(view: Record, space: Record, roll: int) -> float:
    appraise_roll(view, space, roll, space.chances)
    return float(space.chances.seats[view.seat])


@compiled
def dweller(view: Record, choices: Any, bot: Record) -> int:
    """Decide whether to throw a 3 again. Only the other faces count, since a 3 that comes up can be thrown again."""
    space, roll, others = _look(view, bot), count_dice(view), 0.0
    for face in range(FACES):
        if face != Face.THREE:
            others += chances_with(view, space, roll - one_die(Face.THREE) + one_die(face)).seats[view.seat]
    return int(others / (FACES - 1) > chances_with(view, space, roll).seats[view.seat])


@compiled
def extra_roll(view: Record, choices: Any, bot: Record) -> int:
    roll = count_dice(view)
    favourite, best = 0, _worth(view, _look(view, bot), roll)
    for index in range(1, len(choices)):
        space = _look(view, bot)
        me = space.sketch.monsters[view.seat]
        me.energy -= choices[index].cost
        me.charges -= choices[index].cost == 0
        level = plan_for(view, space, 0)
        worth = level.handfuls[best_part(space.plan, level, roll, view.seat)[0]].seats[view.seat]
        if worth > best:
            favourite, best = index, worth
    return favourite


@compiled
def change_die(view: Record, choices: Any, bot: Record) -> int:
    favourite, best, roll = 0, NEVER, count_dice(view)
    for index in range(len(choices)):
        space, choice, changed = _look(view, bot), choices[index], roll
        me = space.sketch.monsters[view.seat]
        me.energy -= choice.cost
        if choice.discards:
            me.effects &= ~view.rules.deck[choice.card].effect_mask
        if index:
            changed += one_die(choice.face) - one_die(view.dice[choice.slot])
        worth = _worth(view, space, changed)
        if worth > best:
            favourite, best = index, worth
    return favourite


@compiled
def probe(view: Record, choices: Any, bot: Record) -> int:
    """Choose a die for Psychic Probe to throw again, if any is worth it. Throwing a heart costs the card."""
    roll, tried = count_dice(view), 0
    favourite, best = 0, _worth(view, _look(view, bot), roll)
    for index in range(1, len(choices)):
        before, worth = choices[index].face, 0.0
        if not tried >> before & 1:
            tried |= 1 << before
            for face in range(FACES):
                space = _look(view, bot)
                space.sketch.monsters[view.seat].effects &= ~(int(face == Face.HEART) << Effect.PSYCHIC_PROBE)
                worth += _worth(view, space, roll - one_die(before) + one_die(face)) / FACES
        if worth > best:
            favourite, best = index, worth
    return favourite


@compiled
def leave(view: Record, choices: Any, bot: Record) -> int:
    """Decide whether to yield just as the roller's plan foresaw, which keeps the critic's count of luck consistent."""
    space = _look(view, bot)
    gains = gains_of(view, space.sketch, count_dice(view))
    after, space.sketch.attacked, space.sketch.extra_turn = space.other_sketch, 1, gains[EXTRA_TURN]
    others = int(view.in_tokyo) & ~(1 << view.seat) & ~(1 << view.active)
    holders = 1 << view.seat | others * (view.monsters[view.seat].place == Place.CITY)  # the Bay decides next
    ways, appraised = ways_for(holders), False
    explored = explores(space.brain, bot, _EXPLORING_YIELDS)
    for step in range(ways + explored):
        way = step if step < ways else chosen_way(view, holders, space.by_way) ^ 1
        copy_record(after, space.sketch)
        sketch_moves(view, after, 1, yielders(view, holders, way))
        appraised = appraise_outcome(view, space, after, space.by_way[way])
    way = chosen_way(view, holders, space.by_way)
    if explored:
        count_exploration(space.brain, space.by_way[way ^ 1], space.by_way[way])
        if appraised:
            remember(space.brain, space.position, space.by_way[way ^ 1], BOOTSTRAPPING)
    return way & 1 ^ explored
