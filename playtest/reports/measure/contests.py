"""Strategies against each other, with every seat order."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.findings.sections import Row
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Results
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.fairness import Standing, standing
from playtest.reports.measure.request import Request
from playtest.reports.statistics.intervals import combined
from playtest.reports.statistics.sample import Sample
from playtest.simulator.engine.job import Job, fresh_seed, seat_orders
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

_MOST_MIXES = 120
_MOST_PAIRED_ORDERS = 24
_SEARCH_WEIGHT = 4

Mix = tuple[int, ...]
"""Which entrants play together, as sorted indices."""


def one_against(one: int, others: int, players: int) -> Mix:
    return tuple(sorted((one, *[others] * (players - 1))))


def every_mix(entrants: int, players: int) -> list[Mix]:
    """Every mix of entrants or, where those are too many, every mix of two."""
    mixes = [mix for mix in itertools.combinations_with_replacement(range(entrants), players) if len(set(mix)) > 1]
    return mixes if len(mixes) <= _MOST_MIXES else [mix for mix in mixes if len(set(mix)) == 2]


class _Contest(Experiment):
    def __init__(self, job: Job, mix: Mix, weight: float, comparisons: int) -> None:
        super().__init__(weight * (_SEARCH_WEIGHT if any(each.searches for each in job.players) else 1))
        self._mix, self._comparisons = mix, comparisons
        self._names = {index: player.name for index, player in zip(mix, job.players, strict=True)}
        self._wins = {index: self.wins_of(job, name) for index, name in self._names.items()}
        self._decided = self.read(job, readings.somebody_won)

    def standing(self, sample: Sample, index: int, comparisons: int = 1) -> Standing:
        return standing(sample, self._wins[index], self._decided, len(self._mix), comparisons)

    def rows(self, sample: Sample) -> list[Row]:
        """One for an entrant that is alone against copies of one other. Other mixes only feed the overall rates."""
        lone = {one: others for one, others in itertools.permutations(self._names, 2) if self._is_lone(one, others)}
        return [
            {
                "players": len(self._mix),
                "strategy": name,
                "against": self._names[lone[index]] if index in lone else None,
                **self.standing(sample, index, self._comparisons if index in lone else 1).row(),
            }
            for index, name in self._names.items()
        ]

    def _is_lone(self, one: int, others: int) -> bool:
        return self._mix == one_against(one, others, len(self._mix))


@dataclass(frozen=True)
class Contests:
    """Some entrants at one player count. Each mix has deals of its own, so that their results are independent."""

    players: int
    names: list[str]
    experiments: Mapping[Mix, _Contest]

    @classmethod
    def between(
        cls, rules: Rules, entrants: Sequence[Player], weights: Mapping[Mix, float], request: Request, purpose: str = ""
    ) -> "Contests":
        """`weights` has the mixes to play, and each one's share of the time. Another `purpose` gets other deals."""
        pairs = itertools.permutations(range(len(entrants)), 2)
        comparisons = len({one_against(*pair, rules.players) for pair in pairs} & weights.keys())
        experiments = {}
        for mix, weight in weights.items():
            seated = tuple(entrants[index] for index in mix)
            paired = len(seat_orders(tuple(player.name for player in seated))) <= _MOST_PAIRED_ORDERS
            job = request.bots.with_control_variate(
                Job(rules, seated, fresh_seed(request.seed, f"{purpose}{mix}"), paired=paired)
            )
            experiments[mix] = _Contest(job, mix, weight, comparisons)
        return cls(rules.players, [entrant.name for entrant in entrants], experiments)

    def standing(self, results: Results, mix: Mix, index: int) -> Standing:
        return self.experiments[mix].standing(results[self.experiments[mix]], index)

    def overall(self, results: Results, index: int) -> Standing:
        """The average over the mixes that an entrant plays in."""
        each = [self.standing(results, mix, index) for mix in self.experiments if index in mix]
        known = [one for one in each if one.decided] or each[:1]
        wins = (combined([one.wins for one in each]) * (1 / len(each))).within(0, 1)
        share = (combined([one.share for one in known]) * (1 / len(known))).within(0, 1)
        return Standing(wins, share, sum(one.decided for one in each) / len(each), self.players)

    def matrix(self, results: Results) -> dict[tuple[int, int], Row]:
        """How one of each entrant does against copies of each other. The intervals hold together."""
        rows = [row for each in self.experiments.values() for row in results.rows(each) if row["against"]]
        found = {(self.names.index(row["strategy"]), self.names.index(row["against"])): row for row in rows}
        return dict(sorted(found.items()))
