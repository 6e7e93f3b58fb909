"""The search: it plays each choice out at random, in deals that fit what its seat has seen."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from playtest.simulator.engine.forks import force, imagine, payoff, plays_on, stand_in
from playtest.simulator.engine.streams import random_below
from playtest.simulator.jit import Record, compiled, inlined, record_type
from playtest.simulator.jit.native import record_at
from playtest.simulator.model.records import NO_TURN_LIMIT
from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.core import CORE, MAX_CHOICES

SPACE = record_type(choices=("i8", MAX_CHOICES), payoffs=("f8", MAX_CHOICES))
_NO_NEWS = 0.5


def search_space(rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    return np.zeros(1, SPACE)


@compiled
def _try_each(view: Record, space: Record, count: int, bot: Record) -> None:
    """Play each remaining choice out on the same deal, so that luck cancels out.

    The rules may fail on a deal that they could never have reached, and such a play-out gets a neutral payoff.
    """
    for choice in space.choices[:count]:
        fork = imagine(bot)
        record_at(fork.state, CORE).plays_blindly = True
        force(fork, choice)
        space.payoffs[choice] += payoff(fork, view.seat) if plays_on(fork, NO_TURN_LIMIT) else _NO_NEWS
    bot.counter = stand_in(fork, bot).counter


@inlined
def _best_first(space: Record, count: int) -> None:
    choices = space.choices
    for index in range(1, count):
        while index and space.payoffs[choices[index]] > space.payoffs[choices[index - 1]]:
            choices[index], choices[index - 1] = choices[index - 1], choices[index]
            index -= 1


@compiled
def search(view: Record, choices: Any, bot: Record) -> int:
    """Choose by sequential halving: spend the budget in equal stages, and drop the worse half after each."""
    space, left, stages = record_at(bot.workspace, SPACE), len(choices), 0
    for choice in range(left):  # in random order, which settles ties
        other = random_below(bot, choice + 1)
        space.choices[choice] = space.choices[other]
        space.choices[other], space.payoffs[choice] = choice, 0
    while 1 << stages < left:
        stages += 1
    while left > 1:
        for _ in range(max(int(bot.weights.budget / stages / left), 1)):
            _try_each(view, space, left, bot)
        _best_first(space, left)
        left = (left + 1) // 2
    return int(space.choices[0])
