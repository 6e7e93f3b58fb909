"""Each seat's standing between identical bots."""

from collections.abc import Sequence

from playtest.reports.findings.sections import Chart, Row
from playtest.reports.measure import readings
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.fairness import Standing, games_to_settle, largest_gap, standing
from playtest.reports.measure.request import Request
from playtest.reports.statistics.intervals import UNDECIDED, verdict
from playtest.reports.statistics.sample import Sample
from playtest.simulator.engine.job import Job
from playtest.simulator.model.declaration import ordinal


class Seats(Experiment):
    """Or each team's. Its intervals hold together, and with those of as many such experiments as `among` says."""

    def __init__(self, job: Job, request: Request, weight: float = 1, among: int = 1) -> None:
        super().__init__(weight)
        job = request.bots.with_control_variate(job)
        self.job, self.players, self.strategy = job, job.rules.players, job.players[0].name
        self.exact = request.bots.exact(job.rules) if self.strategy == request.bots.roster.perfect else None
        self._sides = job.rules.game.objective.sides(self.players)
        self._tolerance, self._comparisons = request.tolerance, len(self._sides) * among
        self._wins = [self.read_wins(job, readings.side_won, seats) for seats in self._sides]
        self._decided = self.read(job, readings.somebody_won)

    def standings(self, sample: Sample) -> list[Standing]:
        return [standing(sample, won, self._decided, len(self._sides), self._comparisons) for won in self._wins]

    def rows(self, sample: Sample) -> list[Row]:
        standings, tolerance, adjusted = self.standings(sample), self._tolerance, bool(self.job.critic)
        verdicts = [verdict(each.gap, tolerance) for each in standings]
        return [
            {
                "players": self.players,
                "strategy": self.strategy,
                "seat": seat,
                "position": ordinal(seat),
                **each.row(),
                **({"players": self.players, "teams": len(self._sides)} if self.job.rules.game.objective.teams else {}),
                "verdict": verdicts[seat],
                "games_needed": (
                    games_to_settle([each], tolerance, self._comparisons, adjusted)
                    if verdicts[seat] == UNDECIDED
                    else None
                ),
                "table_verdict": verdict(largest_gap(standings), tolerance),
                "adjusted": adjusted,
                "exact": self.exact[seat] if self.exact else None,
            }
            for seat, each in enumerate(standings)
        ]


def with_second_look(rows: Sequence[Row], later: Sequence[Row]) -> list[Row]:
    """The later rows take the place of those for the same seats."""
    surer = {(row["players"], row["strategy"], row["seat"]): row for row in later}
    return [surer.get((row["players"], row["strategy"], row["seat"]), row) for row in rows]


def who_sits(row: Row) -> str:
    """Such as "the first player"."""
    return f"the {row['position']} {'team' if row.get('teams') else 'player'}"


def seat_chart(title: str, tolerance: float) -> Chart:
    """For rows that have a `level`."""
    templates = ("$position", "$level", "$players players")
    return Chart("bars", title, "wins in 100 games", *templates, reference="fair share", tolerance=tolerance)
