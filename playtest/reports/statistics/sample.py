"""The sums that a played experiment leaves, and every average, ratio or difference that follows from them.

The deal is the unit, so games that share one count as a single observation.
"""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

import numpy as np

from playtest.reports.statistics.intervals import quotient, wilson
from playtest.simulator.batch.estimates import Estimate, critical_value, mean_of

Limits = tuple[float, float]
"""Limits are the least and the most that a figure can be. No interval is printed beyond them."""

SHARE: Limits = (0, 1)
CHANGE_OF_SHARE: Limits = (-1, 1)
AMOUNT: Limits = (0, math.inf)
UNBOUNDED: Limits = (-math.inf, math.inf)

_FEW = 30


@dataclass(frozen=True)
class Quantity:
    """A quantity is a weighted sum of an experiment's readings."""

    terms: Mapping[int, float] = field(default_factory=dict)
    games: int = 1
    """This many games of each deal stand behind the quantity."""
    swing: float = 1
    """One unusual deal could plausibly move the quantity this far."""
    is_count: bool = False
    """This is True for one reading as it was read, perhaps scaled, and False for an estimate such as wins less luck."""

    def __add__(self, other: "Quantity") -> "Quantity":
        sums = {index: self.terms.get(index, 0) + other.terms.get(index, 0) for index in {*self.terms, *other.terms}}
        terms = {index: weight for index, weight in sums.items() if weight}
        return Quantity(terms, min(self.games, other.games), max(self.swing, other.swing))

    def __mul__(self, factor: float) -> "Quantity":
        return dataclasses.replace(self, terms={index: weight * factor for index, weight in self.terms.items()})

    def __sub__(self, other: "Quantity") -> "Quantity":
        return self + other * -1


@dataclass(frozen=True)
class Ratio:
    """A ratio is an average over only what its bottom counts, such as the games that finished."""

    top: Quantity
    bottom: Quantity


Statistic = Quantity | Ratio


@dataclass(frozen=True)
class _Linear:
    """This holds a statistic's value, and a quantity that varies from deal to deal as the statistic does."""

    value: float
    quantity: Quantity
    games: int
    swing: float
    """One unusual deal could plausibly move the quantity this far."""


@dataclass(frozen=True)
class Sample:
    tally: Mapping[str, np.ndarray]
    """The tally holds `deals`, the readings' `sums` and `products`, and whatever else the experiment counted.

    If a player has twins, then `twin_deals` and `twin_sums` are the parts of the first two that twin 1 played. The
    tally's names for whatever else twin 1 played also start with `twin_`.
    """

    def __post_init__(self) -> None:
        frozen = {name: np.array(counts) for name, counts in self.tally.items()}
        for counts in frozen.values():
            counts.flags.writeable = False
        object.__setattr__(self, "tally", MappingProxyType(frozen))

    @property
    def deals(self) -> int:
        return int(self.tally["deals"])

    @property
    def has_twins(self) -> bool:
        """Say whether both of a player's twins played some of the deals."""
        return 0 < int(self.tally.get("twin_deals", 0)) < self.deals

    @property
    def by_chance_alone(self) -> "Sample":
        """Return the same sample, with intervals that leave out any disagreement between twins."""
        return Sample({name: counts for name, counts in self.tally.items() if not name.startswith("twin_")})

    def total(self, reading: Quantity) -> int:
        """Return the count behind one plain reading."""
        (index,) = reading.terms
        return int(self.tally["sums"][index])

    def average(self, quantity: Quantity) -> float:
        sums = self.tally["sums"]
        return math.fsum(weight * int(sums[index]) for index, weight in quantity.terms.items()) / self.deals

    def covariance(self, first: Quantity, second: Quantity) -> float:
        products = self.tally["products"]
        terms = (a * b * int(products[i, j]) for i, a in first.terms.items() for j, b in second.terms.items())
        return math.fsum(terms) / self.deals - self.average(first) * self.average(second)

    def _linear(self, statistic: Statistic) -> _Linear | None:
        if isinstance(statistic, Quantity):
            quantity, base, value, games = statistic, 1.0, self.average(statistic), statistic.games
        else:
            base = self.average(statistic.bottom)
            if base == 0:
                return None
            value, games = self.average(statistic.top) / base, statistic.bottom.games
            quantity = (statistic.top - statistic.bottom * value) * (1 / base)
        counted = self.deals * min(base, 1)
        swing = quantity.swing * (max(1.0, abs(value)) if counted < _FEW else 1.0) / min(base, 1)
        return _Linear(value, quantity, max(1, round(counted * games)), swing)

    def _half_the_twins_gap(self, quantity: Quantity) -> float:
        """Return half of the difference between the twins' averages, or 0 without twins."""
        if not self.has_twins:
            return 0.0
        deals, sums = int(self.tally["twin_deals"]), self.tally["twin_sums"]
        second = Sample({"deals": np.array(deals), "sums": sums})
        first = Sample({"deals": np.array(self.deals - deals), "sums": self.tally["sums"] - sums})
        return abs(first.average(quantity) - second.average(quantity)) / 2

    def _covering_twins(self, estimate: Estimate, quantity: Quantity, comparisons: int) -> Estimate:
        """Widen an interval until its standard error is at least half of the twins' difference in the quantity."""
        return estimate.no_tighter_than(critical_value(comparisons) * self._half_the_twins_gap(quantity))

    def twins_reach(self, statistic: Statistic, comparisons: int = 1) -> float:
        """Say how far from their average either twin's own figure may lie, or 0 if chance explains their difference."""
        if not self.has_twins or not (linear := self._linear(statistic)):
            return 0.0
        # With the deals shared evenly, half of the difference has the same standard error as the mean.
        by_chance = self.by_chance_alone._interval(linear, UNBOUNDED, comparisons).margin
        half_gap = self._half_the_twins_gap(linear.quantity)
        return half_gap + math.sqrt(2) * by_chance if half_gap > by_chance else 0.0

    def _interval(self, linear: _Linear, limits: Limits, comparisons: int) -> Estimate:
        variance = self.covariance(linear.quantity, linear.quantity)
        estimate = mean_of(linear.value, variance, self.deals, comparisons, linear.swing)
        estimate = self._covering_twins(estimate, linear.quantity, comparisons)
        return dataclasses.replace(estimate, games=linear.games).within(*limits)

    def mean(self, quantity: Quantity, limits: Limits, comparisons: int = 1) -> Estimate:
        """Return a quantity's mean with its interval.

        A quantity with no terms is the difference between a job and itself, which is exactly zero.
        """
        linear = self._linear(quantity)
        return self._interval(linear, limits, comparisons) if linear and quantity.terms else self._zero

    @property
    def _zero(self) -> Estimate:
        return Estimate(0.0, 0.0, 0.0, self.deals)

    def estimate(self, statistic: Statistic, limits: Limits, comparisons: int = 1) -> Estimate | None:
        """Return a statistic with its interval, or None for a ratio whose bottom never counted anything."""
        if isinstance(statistic, Quantity):
            return self.mean(statistic, limits, comparisons)
        linear = self._linear(statistic)
        return self._interval(linear, limits, comparisons) if linear else None

    def _counted_rate(self, happened: Quantity, possible: Quantity | None, comparisons: int) -> Estimate:
        """Return Wilson's interval for a count of games, out of those that `possible` counts, or out of all."""
        ((index, weight),) = happened.terms.items()
        rate = wilson(self.total(happened), self.total(possible) if possible else self.deals, comparisons)
        count = Quantity({index: 1})
        if self.has_twins and (linear := self._linear(Ratio(count, possible) if possible else count)):
            rate = self._covering_twins(rate, linear.quantity, comparisons).within(*SHARE)
        return rate * weight

    def rate(self, happened: Quantity, comparisons: int = 1) -> Estimate:
        """Estimate how often something happened, from a reading that is 0 or 1 in each game."""
        if happened.is_count and happened.games == 1:
            return self._counted_rate(happened, None, comparisons)
        return self.mean(happened, SHARE, comparisons)

    def rate_among(self, happened: Quantity, possible: Quantity, comparisons: int = 1) -> Estimate | None:
        """Estimate a rate as `rate` does, but only among the games in which the reading `possible` is 1."""
        if happened.is_count and self.total(possible) and happened.games == possible.games == 1:
            return self._counted_rate(happened, possible, comparisons)
        return self.estimate(Ratio(happened, possible), SHARE, comparisons)

    def difference(self, after: Statistic, before: Statistic, limits: Limits, comparisons: int = 1) -> Estimate | None:
        """Estimate `after` less `before`, allowing for the luck that they share. `limits` are those of each side.

        Return None if either is a ratio whose bottom never counted anything.
        """
        new, old = self._linear(after), self._linear(before)
        if not new or not old:
            return None
        if after == before:
            return self._zero
        change = _Linear(
            new.value - old.value, new.quantity - old.quantity, min(new.games, old.games), max(new.swing, old.swing)
        )
        return self._interval(change, (limits[0] - limits[1], limits[1] - limits[0]), comparisons)

    def exchange_rate(self, top: Quantity, bottom: Quantity) -> Estimate | None:
        """Estimate a ratio whose bottom is itself a noisy effect. Return None while that effect might be zero."""
        spread = math.sqrt(max(self.covariance(top, top) * self.covariance(bottom, bottom), 0))
        correlation = self.covariance(top, bottom) / spread if spread else 0
        return quotient(self.mean(top, UNBOUNDED), self.mean(bottom, UNBOUNDED), correlation)

    def variance_saved(self, first: Statistic, second: Statistic) -> float:
        """Return the share of a difference's variance that playing both sides on the same deals removed."""
        one, other = (linear.quantity if linear else Quantity() for linear in map(self._linear, (first, second)))
        apart = self.covariance(one, one) + self.covariance(other, other)
        return 2 * self.covariance(one, other) / apart if apart > 0 else 0.0
