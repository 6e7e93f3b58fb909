"""Each side's standing between identical bots."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.request import Request
from playtest.reports.measure.takings import Takings
from playtest.reports.statistics.intervals import UNDECIDED, verdict
from playtest.reports.statistics.sample import Sample
from playtest.reports.statistics.standings import Standing, largest_gap, masters_disagree
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import Job


@dataclass(frozen=True)
class Seating:
    """This is how the sides stand at one player count, when all play one strategy."""

    players: int
    strategy: str
    standings: list[Standing]
    comparisons: int = 1
    """So many intervals were made to hold together."""
    is_adjusted: bool = False
    """The luck was taken out."""
    exact: list[float] | None = None
    """Each seat's chance was also calculated."""

    @property
    def cell(self) -> tuple[int, str]:
        """This is its place in a table of player counts and levels."""
        return self.players, self.strategy

    @property
    def largest_gap(self) -> Estimate:
        return largest_gap(self.standings)

    @property
    def rates(self) -> list[Estimate]:
        return [rate for each in self.standings for rate in each.rates]


class SeatReadings:
    """An experiment reads a job's seats through this. Their intervals hold together with `among` such sets."""

    def __init__(self, experiment: Experiment[Any], job: Job, request: Request, among: int = 1) -> None:
        self.job = request.bots.with_control_variate(job)
        self.players, self.strategy = job.rules.players, job.players[0].name
        self._exact = request.bots.exact(job.rules) if self.strategy == request.bots.roster.perfect else None
        sides = job.rules.game.objective.sides(self.players)
        self._takings = [Takings.of_side(experiment, self.job, seats) for seats in sides]
        self._comparisons = len(sides) * among

    def seating(self, sample: Sample) -> Seating:
        standings = [each.standing(sample, self._comparisons) for each in self._takings]
        return Seating(self.players, self.strategy, standings, self._comparisons, bool(self.job.critic), self._exact)


class Seats(Experiment[Seating]):
    def __init__(self, job: Job, request: Request, weight: float = 1, among: int = 1) -> None:
        super().__init__(weight)
        self._seats = SeatReadings(self, job, request, among)

    def measured(self, sample: Sample) -> list[Seating]:
        return [self._seats.seating(sample)]

    def rates(self, sample: Sample) -> list[Estimate]:
        return self._seats.seating(sample).rates


def by_count_and_level(seatings: Iterable[Seating]) -> dict[tuple[int, str], Seating]:
    return {each.cell: each for each in seatings}


def undecided(seatings: Mapping[tuple[int, str], Seating], tolerance: float) -> list[tuple[int, str]]:
    """Return the keys of those that more games might settle."""
    return [
        key
        for key, each in seatings.items()
        if verdict(each.largest_gap, tolerance) == UNDECIDED and not masters_disagree(each.standings, tolerance)
    ]
