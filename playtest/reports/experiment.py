"""Several jobs on the same deals, and any average or difference of what is read from them.

The deal is the unit. Sums and cross-products of whole numbers are all that is kept, so they merge exactly.
"""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from playtest.reports import readings
from playtest.reports.stats import Estimate, mean_of, quotient, wilson
from playtest.simulator.job import Job
from playtest.simulator.task import Reducer, Tally, Task

Read = Callable[..., np.ndarray]
_LARGEST_READING = 10**6  # so that sums of squares stay exact


@dataclass(frozen=True)
class Quantity:
    """A weighted sum of an experiment's readings."""

    terms: Mapping[int, float] = field(default_factory=dict)

    def __add__(self, other: "Quantity") -> "Quantity":
        sums = {index: self.terms.get(index, 0) + other.terms.get(index, 0) for index in {*self.terms, *other.terms}}
        return Quantity({index: weight for index, weight in sums.items() if weight})

    def __mul__(self, factor: float) -> "Quantity":
        return Quantity({index: weight * factor for index, weight in self.terms.items()})

    def __sub__(self, other: "Quantity") -> "Quantity":
        return self + other * -1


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
        return [[(each.jobs, each.read.__name__, each.arguments) for each in self.columns], bool(self.also)]

    def __call__(self, rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
        deals = len(rows[0]) // jobs[0].games_per_deal
        values = np.zeros((len(self.columns), deals))
        for total, reading in zip(values, self.columns, strict=True):
            for index in reading.jobs:
                games = reading.read(rows[index], jobs[index], *reading.arguments)
                total += games if len(games) == deals else games.reshape(deals, -1).sum(axis=1)
        np.minimum(values, _LARGEST_READING, out=values)
        moments = {"sums": values.sum(axis=1).astype("i8"), "products": (values @ values.T).astype("i8")}
        return {**moments, **(self.also(rows, jobs) if self.also else {})}


class Experiment:
    """Declare what to `read`, have a lab play it, then ask for estimates."""

    def __init__(self, weight: float = 1, also: Reducer | None = None, effort: float = 1) -> None:
        self.weight = weight
        """Its share of the time, against the others that are played with it."""
        self.widest: Callable[[], float] = self._widest_watched
        """The margin that `--precision` must bring down."""
        self.tally: Tally = {}
        self._also, self._effort = also, effort
        self._jobs: dict[str, Job] = {}
        self._columns: dict[_Reading, int] = {}
        self._watched: list[Quantity] = []

    def add(self, job: Job) -> int:
        """Equal jobs are played once, so their differences are exactly zero."""
        self._jobs.setdefault(job.key, job)
        return list(self._jobs).index(job.key)

    def read(self, jobs: Job | Sequence[Job], read: Read, *arguments: Any) -> Quantity:
        """The average for one game of a job, or of several."""
        listed = [jobs] if isinstance(jobs, Job) else jobs
        reading = _Reading(tuple(self.add(job) for job in listed), read, arguments)
        index = self._columns.setdefault(reading, len(self._columns))
        return Quantity({index: 1 / sum(job.games_per_deal for job in listed)})

    def win_share(self, job: Job, strategy: str) -> Quantity:
        """A strategy's win rate for each seat that it takes."""
        copies = sum(player.name == strategy for player in job.players)
        return self.read(job, readings.strategy_won, strategy) * (1 / copies)

    def watch(self, rate: Quantity) -> Quantity:
        self._watched.append(rate)
        return rate

    def _widest_watched(self) -> float:
        return max((self.mean(rate, len(self._watched)).margin for rate in self._watched), default=0)

    @property
    def task(self) -> Task:
        return Task(tuple(self._jobs.values()), _Moments(tuple(self._columns), self._also), self._effort)

    @property
    def deals(self) -> int:
        return int(self.tally["deals"])

    def total(self, reading: Quantity) -> int:
        """The count behind one plain reading."""
        (index,) = reading.terms
        return int(self.tally["sums"][index])

    def _games(self, quantity: Quantity) -> int:
        columns, jobs = list(self._columns), list(self._jobs.values())
        per_deal = (sum(jobs[job].games_per_deal for job in columns[index].jobs) for index in quantity.terms)
        return self.deals * min(per_deal, default=1)

    def _average(self, quantity: Quantity) -> float:
        return (
            math.fsum(weight * int(self.tally["sums"][index]) for index, weight in quantity.terms.items()) / self.deals
        )

    def _covariance(self, first: Quantity, second: Quantity) -> float:
        products = self.tally["products"]
        terms = (a * b * int(products[i, j]) for i, a in first.terms.items() for j, b in second.terms.items())
        return math.fsum(terms) / self.deals - self._average(first) * self._average(second)

    def mean(self, quantity: Quantity, comparisons: int = 1) -> Estimate:
        if not quantity.terms:
            return Estimate(0.0, 0.0, 0.0, self.deals)
        average, variance = self._average(quantity), self._covariance(quantity, quantity)
        step = max(1.0, abs(average)) if self.deals < 30 else 1.0
        estimate = mean_of(average, variance, self.deals, comparisons, step)
        return dataclasses.replace(estimate, games=self._games(quantity))

    def rate(self, quantity: Quantity, comparisons: int = 1) -> Estimate:
        """Wilson's interval where each deal is one trial."""
        if len(quantity.terms) == 1 and self._games(quantity) == self.deals:
            return wilson(self.total(quantity), self.deals, comparisons) * next(iter(quantity.terms.values()))
        return self.mean(quantity, comparisons).within(0, 1)

    def ratio(self, top: Quantity, bottom: Quantity, comparisons: int = 1) -> Estimate | None:
        """For a bottom that counts something, such as the deals in which a swap was possible. None if it is 0."""
        base = self._average(bottom)
        if base == 0:
            return None
        value = self._average(top) / base
        return self.mean((top - bottom * value), comparisons) * (1 / base) + value

    def exchange_rate(self, top: Quantity, bottom: Quantity) -> Estimate | None:
        """For a bottom that is itself a noisy effect. None while that effect might be zero."""
        spread = math.sqrt(max(self._covariance(top, top) * self._covariance(bottom, bottom), 0))
        return quotient(self.mean(top), self.mean(bottom), self._covariance(top, bottom) / spread if spread else 0)

    def variance_saved(self, first: Quantity, second: Quantity) -> float:
        """The share of a difference's variance that playing both sides on the same deals removed."""
        apart = self._covariance(first, first) + self._covariance(second, second)
        return 2 * self._covariance(first, second) / apart if apart > 0 else 0.0
