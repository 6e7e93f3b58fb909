"""A figure with its interval, and the interval of a mean. Training needs these as well as the reports."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

CONFIDENCE = 0.95
_LARGE_SAMPLE = 1000


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    games: int

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    @property
    def sign(self) -> int:
        """Return 1 if the interval lies above zero, -1 if it lies below, and 0 if it includes zero."""
        return (self.low > 0) - (self.high < 0)

    def __add__(self, shift: float) -> "Estimate":
        return Estimate(self.value + shift, self.low + shift, self.high + shift, self.games)

    def __mul__(self, factor: float) -> "Estimate":
        low, high = sorted((self.low * factor, self.high * factor))
        return Estimate(self.value * factor, low, high, self.games)

    def within(self, least: float, most: float) -> "Estimate":
        value, low, high = (min(max(end, least), most) for end in (self.value, self.low, self.high))
        return Estimate(value, low, high, self.games)

    def no_tighter_than(self, margin: float) -> "Estimate":
        """Return the estimate with an interval that reaches at least this far to each side."""
        return Estimate(self.value, min(self.low, self.value - margin), max(self.high, self.value + margin), self.games)

    def row(self, name: str = "") -> dict[str, Any]:
        """Return the estimate as the columns of a table's main figure or, given a name, of a further figure."""
        if name:
            return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}
        return {"estimate": self.value, "low": self.low, "high": self.high, "games": self.games}


def critical_value(comparisons: int = 1, sample: int = _LARGE_SAMPLE) -> float:
    """Return how many standard errors an interval needs to each side, so that `comparisons` of them hold together.

    This is the Bonferroni correction.
    """
    level = 1 - (1 - CONFIDENCE) / (2 * max(comparisons, 1))
    if sample >= _LARGE_SAMPLE:
        return NormalDist().inv_cdf(level)
    from scipy.special import stdtrit

    return float(stdtrit(max(sample - 1, 1), level))


def mean_of(mean: float, variance: float, count: int, comparisons: int = 1, step: float = 1) -> Estimate:
    """Return a sample's mean with its confidence interval.

    Two imagined deals, `step` to either side of the mean, keep a sample that happens not to vary from claiming
    certainty.
    """
    count = int(count)
    error = math.sqrt((max(variance, 0.0) * count + 2 * step * step) / max(count - 1, 1) / count)
    margin = critical_value(comparisons, count) * error
    return Estimate(float(mean), float(mean - margin), float(mean + margin), count)
