"""The bot that plays by a simple plan."""

import dataclasses
import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from playtest.simulator.engine.job import digest
from playtest.simulator.engine.player import Behaviour, Player
from playtest.simulator.jit import Record, compiled, inlined, record_type
from playtest.simulator.jit.native import record_at
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.core import GAUGE, MAX_CHOICES, NONE, core_behind
from playtest.simulator.tabletop.running.gauges import reading, value_of_option
from playtest.simulator.tabletop.running.offered import is_a_pass, option_code
from playtest.simulator.tabletop.work import usual_work
from playtest.strategies.generic.choices import consider, no_favourite
from playtest.strategies.tabletop import costs
from playtest.strategies.tabletop.plans.lines import MAX_LINES, Line, Plan

PLAN = "plan"
_NO_GAUGE = (0, 0, 0, 0)
_LINE = record_type(
    **dict.fromkeys(("question", "code", "preferred_sign"), "i8"),
    measure=GAUGE,  # if the code is 0
    **dict.fromkeys(("most", "bound", "sign"), "i8"),
    gauge=GAUGE,  # if the sign is not 0
)
_SPACE = record_type(count="i8", without="i8", lines=(_LINE, MAX_LINES), codes=("i8", MAX_CHOICES))


@inlined
def _holds(core: Record, line: Record) -> bool:
    if not line.sign:
        return True
    value = reading(core, line.gauge)
    return value != NONE and line.sign * (value - line.bound) >= 0


@compiled
def _preferred(core: Record, space: Record, line: Record, bot: Record) -> int:
    """Return the choice that a line prefers, or NONE if none is on offer."""
    favourite = no_favourite()
    for choice in range(core.offered_count):
        if line.code:
            if space.codes[choice] == line.code:
                return choice
        elif space.codes[choice] != space.without and value_of_option(core, line.measure, choice) != NONE:
            value = value_of_option(core, line.measure, choice)
            favourite = consider(bot, favourite, choice, 1.0 * line.preferred_sign * value)
    return favourite[0] if favourite[2] else NONE


@compiled
def _answer(core: Record, space: Record, bot: Record) -> int:
    for index in range(space.count):
        line = space.lines[index]
        if line.question == core.visible.question and (not line.most or bot.memory[index] < line.most):
            choice = _preferred(core, space, line, bot)
            if choice != NONE and _holds(core, line):
                return choice
    favourite = no_favourite()
    for choice in range(core.offered_count):
        merit = -1.0 if space.codes[choice] == space.without else 1.0 * is_a_pass(core, choice)
        favourite = consider(bot, favourite, choice, merit)
    return favourite[0]


@compiled
def follow_plan(view: Record, choices: Any, bot: Record) -> int:
    core, space = core_behind(view), record_at(bot.workspace, _SPACE)
    for choice in range(core.offered_count):
        space.codes[choice] = option_code(core, choice)
    answer = _answer(core, space, bot)
    for index in range(space.count):
        bot.memory[index] += space.lines[index].code == space.codes[answer]
    return answer


def _as_numbers(line: Line) -> tuple[Any, ...]:
    preference, condition = line.preference, line.condition
    measure = preference.measure.numbers if preference.measure else _NO_GAUGE
    when = (condition.bound, condition.sign, condition.gauge.numbers) if condition else (0, 0, _NO_GAUGE)
    return preference.question_code, preference.code, preference.sign, measure, line.most, *when


def space_with(plan: Plan, rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    space = np.zeros(1, _SPACE)
    space["count"], space["without"] = len(plan.lines), plan.without
    space["lines"][0, : len(plan.lines)] = np.array(list(map(_as_numbers, plan.lines)), _LINE)
    return space


def following(plan: Plan, rules: Rules, name: str = PLAN) -> Player:
    return Player(
        name,
        (Behaviour(follow_plan, ()),),
        {},
        speed=1 / costs.plan_seconds(usual_work(rules.game)),
        workspace=functools.partial(space_with, plan),
        parts=digest(dataclasses.asdict(plan)),
    )


def follows_a_plan(player: Player) -> bool:
    return any(behaviour.function is follow_plan for behaviour in player.behaviours)
