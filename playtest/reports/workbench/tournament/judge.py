"""Which strategy beats which, any cycles, and the ranking."""

from dataclasses import dataclass

import numpy as np

from playtest.reports.measure.bench import Results
from playtest.reports.measure.contests import Contests
from playtest.reports.statistics import ranking
from playtest.reports.statistics.standings import Standing


@dataclass(frozen=True)
class Placing:
    players: int
    rank: int
    strategy: str
    overall: Standing
    weight: float
    """This is its share of the best mix of strategies."""
    nash_average: float | None


class RoundRobin:
    """This holds one player count's results. Every comparison goes by the gap from an even share."""

    def __init__(self, contests: Contests, results: Results) -> None:
        self._contests, self._results = contests, results
        self.names, self.players, self.matchups = contests.names, contests.players, contests.matrix(results)
        self._sides = len(next(iter(contests.experiments)))
        self.gaps = {pair: row.standing.gap for pair, row in self.matchups.items()}
        self.beats = ranking.beats(self.gaps, 0)
        cycles = ranking.cycles(self.beats, len(self.names))
        self.cycles = [[self.names[index] for index in cycle] for cycle in cycles]

    def _edges(self, members: list[int]) -> np.ndarray:
        gaps = self.gaps
        return np.array([[gaps[i, j].value - gaps[j, i].value if i != j else 0 for j in members] for i in members])

    def _mixture(self, members: list[int]) -> np.ndarray:
        def share(one: int, other: int, seats: int) -> float:
            mix = tuple(sorted([members[one]] * seats + [members[other]] * (self._sides - seats)))
            return self._contests.standing(self._results, mix, members[one]).gap.value

        if self._sides == 2:
            return ranking.nash_mixture(self._edges(members))
        return ranking.alpha_rank(share, len(members), self._sides)

    def standings(self) -> list[Placing]:
        groups = {group[0]: group for group in ranking.clone_groups(self.gaps, len(self.names), 0)}
        leaders = list(groups)
        weights = self._mixture(leaders) if len(leaders) > 1 else np.ones(1)
        # Each gap is at most a half where two sides share the wins, but reaches 1 between tables or for payouts.
        objective = next(iter(self.matchups.values())).standing.objective
        reach = 2 if objective.is_cooperative or objective.is_for_payouts else 1
        averages = (1 + self._edges(leaders) @ weights / reach) / 2
        return [
            Placing(
                self.players,
                rank,
                self.names[member],
                self._contests.overall(self._results, member),
                float(weights[leaders.index(leader)]) / len(groups[leader]),
                float(averages[leaders.index(leader)]) if self._sides == 2 else None,
            )
            for rank, tier in enumerate(ranking.rank_in_tiers(self._mixture, leaders), start=1)
            for leader in tier
            for member in groups[leader]
        ]
