"""Strategies against each other, each taking every side in turn."""

import dataclasses
import itertools
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.measure.bench import Results
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.request import Request
from playtest.reports.measure.takings import Takings
from playtest.reports.statistics.intervals import combined
from playtest.reports.statistics.sample import SHARE, UNBOUNDED, Sample
from playtest.reports.statistics.standings import Standing
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.line_ups import contest_jobs, contestants
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

_MOST_MIXES = 120
_SEARCH_WEIGHT = 4

Mix = tuple[int, ...]
"""These entrants play together, one for each side. They are given as sorted indices."""


@dataclass(frozen=True)
class Matchup:
    """This is how one side fares with a strategy, when every other side plays the one that it is `against`."""

    players: int
    strategy: str
    against: str
    standing: Standing


def one_against(one: int, others: int, sides: int) -> Mix:
    return tuple(sorted((one, *[others] * (sides - 1))))


def every_mix(entrants: int, sides: int) -> list[Mix]:
    """Return every mix of entrants or, where those are too many, every mix of two."""
    mixes = [mix for mix in itertools.combinations_with_replacement(range(entrants), sides) if len(set(mix)) > 1]
    return mixes if len(mixes) <= _MOST_MIXES else [mix for mix in mixes if len(set(mix)) == 2]


class _OneMix(Experiment[Matchup]):
    def __init__(self, jobs: Sequence[Job], names: Mapping[int, str], mix: Mix, weight: float, among: int) -> None:
        has_a_search = any(player.searches for job in jobs for player in job.players)
        super().__init__(weight * (_SEARCH_WEIGHT if has_a_search else 1))
        self._players, self._names, self._among = jobs[0].rules.players, names, among
        self._takings = {index: Takings.of_strategy(self, jobs, name) for index, name in names.items()}
        pairs = itertools.permutations(names, 2)
        self._lone = {one: others for one, others in pairs if mix == one_against(one, others, len(mix))}

    def standing(self, sample: Sample, index: int, comparisons: int = 1) -> Standing:
        return self._takings[index].standing(sample, comparisons)

    def measured(self, sample: Sample) -> list[Matchup]:
        """Only an entrant that is alone against copies of one other has a row. Other mixes feed the overall rates."""
        return [
            Matchup(self._players, self._names[one], self._names[others], self.standing(sample, one, self._among))
            for one, others in self._lone.items()
        ]

    def rates(self, sample: Sample) -> list[Estimate]:
        standings = [self.standing(sample, each, self._among if each in self._lone else 1) for each in self._names]
        return [rate for each in standings for rate in each.rates]


@dataclass(frozen=True)
class Contests:
    """Some entrants meet at one player count. Each mix has deals of its own, so that the results are independent."""

    players: int
    names: list[str]
    experiments: Mapping[Mix, _OneMix]

    @classmethod
    def between(
        cls, rules: Rules, entrants: Sequence[Player], weights: Mapping[Mix, float], request: Request, purpose: str = ""
    ) -> "Contests":
        """`weights` has the mixes to play, and each one's share of the time. Another `purpose` gets other deals."""
        pairs = itertools.permutations(range(len(entrants)), 2)
        among = len({one_against(*pair, contestants(rules)) for pair in pairs} & weights.keys())
        experiments = {}
        for mix, weight in weights.items():
            jobs = contest_jobs(rules, [entrants[index] for index in mix], fresh_seed(request.seed, f"{purpose}{mix}"))
            jobs = [request.bots.with_control_variate(job) for job in jobs]
            experiments[mix] = _OneMix(jobs, {index: entrants[index].name for index in mix}, mix, weight, among)
        return cls(rules.players, [entrant.name for entrant in entrants], experiments)

    @classmethod
    def of_one(cls, rules: Rules, one: Player, others: Player, weight: float, request: Request) -> "Contests":
        """Set one strategy against copies of another. Its matchup has the key (0, 1)."""
        return cls.between(rules, [one, others], {one_against(0, 1, contestants(rules)): weight}, request, one.name)

    def standing(self, results: Results, mix: Mix, index: int) -> Standing:
        return self.experiments[mix].standing(results[self.experiments[mix]], index)

    def overall(self, results: Results, index: int) -> Standing:
        """Return an entrant's average over the mixes that it plays in."""
        each = [self.standing(results, mix, index) for mix in self.experiments if index in mix]
        known = [one for one in each if one.decided] or each[:1]
        limits = UNBOUNDED if each[0].objective.is_for_payouts else SHARE
        return dataclasses.replace(
            each[0],
            result=(combined([one.result for one in each]) * (1 / len(each))).within(*limits),
            share=(combined([one.share for one in known]) * (1 / len(known))).within(*limits),
            even=statistics.mean(one.even for one in each),
            decided=sum(one.decided for one in each) / len(each),
        )

    def matrix(self, results: Results) -> dict[tuple[int, int], Matchup]:
        """Return how each entrant does against copies of each other. The intervals hold together."""
        rows = results.of(*self.experiments.values())
        found = {(self.names.index(row.strategy), self.names.index(row.against)): row for row in rows}
        return dict(sorted(found.items()))
