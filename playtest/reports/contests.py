"""Strategies against each other, with every seat order."""

import itertools
from collections.abc import Sequence

from playtest.reports.experiment import Experiment, Quantity
from playtest.reports.findings import RATE, Row
from playtest.reports.lab import SEARCH_SPEED, Lab
from playtest.reports.stats import Estimate, combined
from playtest.simulator.job import Job, fresh_seed, seat_orders
from playtest.simulator.player import Player
from playtest.simulator.rules import Rules

_MOST_MIXED_TABLES = 120
_MOST_PAIRED_ORDERS = 24

Seating = tuple[int, ...]
"""Which strategies share a table, as sorted indices."""


def one_among(one: int, others: int, players: int) -> Seating:
    return tuple(sorted((one, *[others] * (players - 1))))


def every_table(strategies: int, players: int) -> list[Seating]:
    """Every mix of strategies or, where those are too many, every mix of two."""
    mixed = [
        table for table in itertools.combinations_with_replacement(range(strategies), players) if len(set(table)) > 1
    ]
    return mixed if len(mixed) <= _MOST_MIXED_TABLES else [table for table in mixed if len(set(table)) == 2]


class Contests:
    """Each table has deals of its own, so that their results are independent."""

    def __init__(self, lab: Lab, rules: Rules, entrants: Sequence[Player], tables: Sequence[Seating]) -> None:
        self.players, self.names = rules.players, [entrant.name for entrant in entrants]
        self.experiments: dict[Seating, Experiment] = {}
        self._shares: dict[tuple[Seating, int], Quantity] = {}
        for table in dict.fromkeys(tables):
            seated = tuple(entrants[index] for index in table)
            paired = len(seat_orders(tuple(player.name for player in seated))) <= _MOST_PAIRED_ORDERS
            job = Job(rules, seated, fresh_seed(lab.seed, str(table)), paired=paired)
            experiment = self.experiments[table] = Experiment(
                4 if min(each.speed for each in seated) < SEARCH_SPEED else 1
            )
            for index in set(table):
                self._shares[table, index] = experiment.watch(experiment.win_share(job, self.names[index]))

    def share(self, table: Seating, index: int, comparisons: int = 1) -> Estimate:
        return self.experiments[table].rate(self._shares[table, index], comparisons)

    def overall(self, index: int) -> Estimate:
        shares = [self.share(table, index) for table in self.experiments if index in table]
        return (combined(shares) * (1 / len(shares))).within(0, 1)

    def matrix(self) -> dict[tuple[int, int], Estimate]:
        """The win rate of one of each strategy at a table of each other. The intervals hold together."""
        pairs = list(itertools.permutations(range(len(self.names)), 2))
        tables = {pair: one_among(*pair, self.players) for pair in pairs}
        played = {pair: table for pair, table in tables.items() if table in self.experiments}
        return {pair: self.share(table, pair[0], len(set(played.values()))) for pair, table in played.items()}

    def matrix_rows(self) -> list[Row]:
        return [
            {
                "players": self.players,
                "strategy": self.names[one],
                "against": self.names[others],
                **share.row(),
                "reference": 1 / self.players,
                "unit": RATE,
            }
            for (one, others), share in self.matrix().items()
        ]
