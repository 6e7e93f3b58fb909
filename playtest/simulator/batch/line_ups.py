"""The jobs that set strategies against each other under any objective, and whether a critic is worth its time."""

import dataclasses
import math
from collections.abc import Sequence

from playtest.simulator.batch.runner import nominal_seconds
from playtest.simulator.engine.job import Job, seat_orders
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

_MOST_PAIRED_ORDERS = 24


def contestants(rules: Rules) -> int:
    """Say how many strategies a contest seats: one for each side or, in a co-operative game, two whole tables."""
    return max(len(rules.game.objective.sides(rules.players)), 2)


def contest_jobs(rules: Rules, entrants: Sequence[Player], seed: int) -> list[Job]:
    """Return jobs that give each of the `contestants` every side equally often, on the same deals if it can."""
    objective = rules.game.objective
    if objective.is_cooperative:
        return [Job(rules, (each,) * rules.players, seed) for each in entrants]
    orders = seat_orders(tuple(each.name for each in entrants))
    if not objective.teams:
        return [Job(rules, tuple(entrants), seed, paired=len(orders) <= _MOST_PAIRED_ORDERS)]
    if len(orders) > _MOST_PAIRED_ORDERS:
        orders = orders[: len(entrants)]  # these are the rotations of one order
    teams = objective.teams[: rules.players]
    return [Job(rules, tuple(entrants[order[team]] for team in teams), seed, fixed_seats=True) for order in orders]


def one_against_copies(rules: Rules, one: Player, others: Player, seed: int) -> list[Job]:
    return contest_jobs(rules, [one, *[others] * (contestants(rules) - 1)], seed)


def with_critic_if_quicker(job: Job, critic: Player, *, paired: bool = False) -> Job:
    """Add the critic if that reaches a given precision sooner. `paired` games are set against others of a deal.

    Pairing has already removed some of the luck, and a critic cannot remove a weaker bot's mistakes. Each is taken to
    leave it the square root of its worth.
    """
    if not critic.control_variate:
        return job
    with_critic = dataclasses.replace(job, critic=critic)
    worth = critic.control_variate.worth[: max(job.rules.players - 1, 1)][-1]
    for is_handicap in (paired or job.paired, not all(player.is_learned for player in job.players)):
        if is_handicap:
            worth = math.sqrt(worth)
    return with_critic if nominal_seconds(with_critic) < worth * nominal_seconds(job) else job
