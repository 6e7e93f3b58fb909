"""What a side, or a strategy, takes from some games. This is the one place that reads each objective's results."""

import dataclasses
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from playtest.reports.measure import readings
from playtest.reports.measure.experiment import Experiment
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, UNBOUNDED, Quantity, Ratio, Sample
from playtest.reports.statistics.standings import Standing, fair_share, unknown_share
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import Job
from playtest.simulator.model.objective import Objective, Side

_Name = TypeVar("_Name")


def _has_a_critic(jobs: Sequence[Job]) -> bool:
    return all(job.critic for job in jobs)


def _in_parts(experiment: Experiment[Any], jobs: Sequence[Job], seats: Side, strategy: str | None = None) -> Quantity:
    """Read what some seats take, or a strategy in them. If the jobs have a critic, the luck is taken out."""
    less_luck = _has_a_critic(jobs)
    whole = readings.parts_of_a_whole(jobs[0].rules.game.objective, less_luck)
    parts = experiment.read(jobs, readings.taken_by_seats, less_luck, seats, strategy)
    return dataclasses.replace(parts * (1 / whole), is_count=False)


def _total(experiment: Experiment[Any], jobs: Sequence[Job]) -> Quantity:
    if jobs[0].rules.game.objective.is_for_payouts:
        return _in_parts(experiment, jobs, tuple(range(jobs[0].rules.players)))
    return experiment.read(jobs, readings.somebody_won)


def _of_a_table(experiment: Experiment[Any], jobs: Sequence[Job]) -> Quantity:
    """Read a co-operative table's wins. Every seat has the whole table's luck, so only one seat's is taken out."""
    return _in_parts(experiment, jobs, (0,)) if _has_a_critic(jobs) else experiment.read(jobs, readings.somebody_won)


@dataclass(frozen=True)
class Takings:
    own: Quantity
    """One side takes this from one game: wins, or a payout as a share of the most that can be paid."""
    total: Quantity
    """All of the sides together take this."""
    sides: int
    objective: Objective

    @classmethod
    def of_side(cls, experiment: Experiment[Any], job: Job, seats: Side) -> Self:
        objective = job.rules.game.objective
        if objective.is_cooperative:
            own = _of_a_table(experiment, [job])
        elif objective.can_be_shared:
            own = _in_parts(experiment, [job], seats[:1])
        else:  # wins that come whole are counted, which gives a rate its exact interval
            own = experiment.read_wins(job, readings.side_won, seats)
        return cls(own, _total(experiment, [job]), len(objective.sides(job.rules.players)), objective)

    @classmethod
    def of_strategy(cls, experiment: Experiment[Any], jobs: Sequence[Job], name: str) -> Self:
        """Read the average over the sides that the strategy plays, in jobs such as `contest_jobs` makes."""
        rules, objective = jobs[0].rules, jobs[0].rules.game.objective
        if objective.is_cooperative:
            own, other = (
                _of_a_table(experiment, [job for job in jobs if (job.players[0].name == name) == is_own])
                for is_own in (True, False)
            )
            return cls(own, other * 2, 2, objective)  # so a fair share is what the other table wins
        sides = objective.sides(rules.players)
        if objective.can_be_shared:
            own = _in_parts(experiment, jobs, tuple(seats[0] for seats in sides), name)
        else:
            own = experiment.read_wins(jobs, readings.strategy_won, name)
        copies = sum(jobs[0].players[seats[0]].name == name for seats in sides)
        return cls(own * (1 / copies), _total(experiment, jobs), len(sides), objective)

    @classmethod
    def for_each_seat(cls, experiment: Experiment[Any], job: Job, name: str) -> Quantity:
        """Read a strategy's average over its seats in any line-up. A team's win is split among that team's seats."""
        objective = job.rules.game.objective
        if not objective.teams:
            return cls.of_strategy(experiment, [job], name).own
        shares = [
            _in_parts(experiment, [job], seats, name) * (1 / len(seats)) for seats in objective.sides(job.rules.players)
        ]
        return sum(shares, Quantity()) * (1 / sum(player.name == name for player in job.players))

    @property
    def gain(self) -> Quantity:
        """The side takes this much more than a fair share."""
        return self.own - fair_share(self.total, self.sides)

    def standing(self, sample: Sample, comparisons: int = 1) -> Standing:
        objective, twins = self.objective, sample.has_twins
        if objective.is_for_payouts:
            gain = sample.mean(self.gain, UNBOUNDED, comparisons)
            return Standing(gain, gain, 0.0, 1, objective, twins, sample.twins_reach(self.gain, comparisons))
        wins = sample.rate(self.own, comparisons)
        if objective.is_cooperative:
            even = fair_share(sample.average(self.total), self.sides)
            share = sample.mean(self.gain, CHANGE_OF_SHARE, comparisons) + even
            return Standing(wins, share, even, 1, objective, twins, sample.twins_reach(self.gain, comparisons))
        share = sample.rate_among(self.own, self.total, comparisons) or unknown_share(self.sides)
        reach = sample.twins_reach(Ratio(self.own, self.total), comparisons)
        return Standing(wins, share, fair_share(1.0, self.sides), sample.average(self.total), objective, twins, reach)


def edges_between(takings: Mapping[_Name, Takings], sample: Sample) -> dict[tuple[_Name, _Name], Estimate]:
    """Estimate how much more each of some strategies takes than each other. The intervals hold together."""
    pairs = math.comb(len(takings), 2)
    return {
        (one, other): sample.mean(takings[one].own - takings[other].own, CHANGE_OF_SHARE, pairs)
        for one, other in itertools.permutations(takings, 2)
    }
