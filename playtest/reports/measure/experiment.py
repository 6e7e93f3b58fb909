"""An experiment describes jobs that meet the same deals, what to read from their games, and the rows that result.

Sums and cross-products of whole numbers are all that is kept of the games, so chunks merge exactly.
"""

import dataclasses
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

import numpy as np

from playtest.reports.measure import readings
from playtest.reports.statistics.rows import Measured
from playtest.reports.statistics.sample import Quantity, Ratio, Sample
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.task import Reducer, Tally, Task
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

Read = Callable[..., np.ndarray]
_LARGEST_READING = 10**6  # so that sums of squares stay exact


def alike(rules: Rules, player: Player, seed: int, **settings: Any) -> Job:
    """Seat identical bots in every seat, as questions about seats need."""
    return Job(rules, (player,) * rules.players, seed, **settings)


@dataclass(frozen=True)
class _Reading:
    jobs: tuple[int, ...]
    read: Read
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class _Moments:
    columns: tuple[_Reading, ...]
    also: Reducer | None

    @property
    def identity(self) -> list[Any]:
        also = self.also and self.also.__name__
        return [[(each.jobs, each.read.__name__, each.arguments) for each in self.columns], also]

    def __call__(self, rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
        deals = len(rows[0]) // jobs[0].games_per_deal
        values = np.zeros((len(self.columns), deals))
        for total, reading in zip(values, self.columns, strict=True):
            for index in reading.jobs:
                games = reading.read(rows[index], jobs[index], *reading.arguments)
                total += games if len(games) == deals else games.reshape(deals, -1).sum(axis=1)
        np.minimum(values, _LARGEST_READING, out=values)
        moments = {"sums": values.sum(axis=1).astype("i8"), "products": (values @ values.T).astype("i8")}
        if readings.has_twins(jobs):
            is_twins = readings.by_second_twin(rows[0], jobs[0])[:: jobs[0].games_per_deal]
            moments |= {
                "twin_deals": np.array(is_twins.sum()),
                "twin_sums": values[:, is_twins].sum(axis=1).astype("i8"),
            }
        return {**moments, **(self.also(rows, jobs) if self.also else {})}


class Experiment(Generic[Measured]):
    """Each kind says what to `read` as it is made, and what rows are then `measured`. Playing never changes it."""

    def __init__(
        self, weight: float = 1, *, also: Reducer | None = None, effort: float = 1, counts_as: float = 1
    ) -> None:
        self.weight = weight
        """This is its share of the time, against the others that are played with it."""
        self.effort = effort
        """One row of one of its jobs takes so many games' work."""
        self.counts_as = counts_as
        """One such row stands for so many of the games that `-n` asks for."""
        self._also = also
        self._jobs: dict[str, Job] = {}
        self._columns: dict[_Reading, int] = {}

    def measured(self, sample: Sample) -> list[Measured]:
        """Return its typed rows. They hold figures, and neither verdicts nor sentences."""
        raise NotImplementedError

    def rates(self, sample: Sample) -> list[Estimate]:
        """Return the rates that a page will print, since `--precision` is held to those very intervals."""
        raise NotImplementedError

    def add(self, job: Job) -> int:
        """Equal jobs are played once, so their differences are exactly zero."""
        self._jobs.setdefault(job.key, job)
        return list(self._jobs).index(job.key)

    def read(self, jobs: Job | Sequence[Job], read: Read, *arguments: Any) -> Quantity:
        """Read the average for one game of a job, or of several."""
        listed = [jobs] if isinstance(jobs, Job) else jobs
        reading = _Reading(tuple(self.add(job) for job in listed), read, arguments)
        index, games = self._columns.setdefault(reading, len(self._columns)), sum(job.games_per_deal for job in listed)
        return Quantity({index: 1 / games}, games, 1 / math.sqrt(games), is_count=True)

    def read_wins(self, jobs: Job | Sequence[Job], read: Read, *arguments: Any) -> Quantity:
        """Read who won, as `read` would. If the jobs have a critic, the luck is taken out."""
        if not all(job.critic for job in ([jobs] if isinstance(jobs, Job) else jobs)):
            return self.read(jobs, read, *arguments)
        adjusted = self.read(jobs, readings.LessLuck(read), *arguments) * (1 / readings.WHOLE_WIN)
        return dataclasses.replace(adjusted, is_count=False)

    def read_finished(self, jobs: Job | Sequence[Job], read: Read, *arguments: Any) -> Ratio:
        """Read the average for one finished game, which does not move with the cap on a game's length."""
        return Ratio(self.read(jobs, readings.IfFinished(read), *arguments), self.read(jobs, readings.finished))

    @property
    def task(self) -> Task:
        return Task(tuple(self._jobs.values()), _Moments(tuple(self._columns), self._also), self.effort)
