"""Intervals and verdicts. docs/method.md gives the reasons."""

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

CONFIDENCE = 0.95
POWER = 0.9
"""How sure a promise about further games is: that they would settle a verdict, or show a change of some size."""
FAIR, UNFAIR, UNDECIDED = "fair", "unfair", "undecided"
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
        """1 or -1 if the interval excludes zero, else 0."""
        return (self.low > 0) - (self.high < 0)

    def __add__(self, shift: float) -> "Estimate":
        return Estimate(self.value + shift, self.low + shift, self.high + shift, self.games)

    def __mul__(self, factor: float) -> "Estimate":
        low, high = sorted((self.low * factor, self.high * factor))
        return Estimate(self.value * factor, low, high, self.games)

    def within(self, least: float, most: float) -> "Estimate":
        value, low, high = (min(max(end, least), most) for end in (self.value, self.low, self.high))
        return Estimate(value, low, high, self.games)

    def row(self, name: str = "") -> dict[str, Any]:
        """The columns of a table's main figure or, given a name, of a further one."""
        if name:
            return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}
        return {"estimate": self.value, "low": self.low, "high": self.high, "games": self.games}


def estimate_in(row: dict[str, Any], name: str = "") -> Estimate:
    columns = (name, f"{name}_low", f"{name}_high") if name else ("estimate", "low", "high")
    value, low, high = (row[column] for column in columns)
    return Estimate(value, low, high, row["games"])


def critical_value(comparisons: int = 1, sample: int = _LARGE_SAMPLE) -> float:
    """Standard errors to each side, so that this many intervals all hold together (Bonferroni)."""
    level = 1 - (1 - CONFIDENCE) / (2 * max(comparisons, 1))
    if sample >= _LARGE_SAMPLE:
        return NormalDist().inv_cdf(level)
    from scipy.special import stdtrit

    return float(stdtrit(max(sample - 1, 1), level))


def wilson(hits: int, games: int, comparisons: int = 1) -> Estimate:
    if games == 0:
        return Estimate(0.0, 0.0, 1.0, 0)
    rate, spread = int(hits) / int(games), critical_value(comparisons) ** 2 / int(games)
    centre = (rate + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * (rate * (1 - rate) + spread / 4)) / (1 + spread)
    return Estimate(rate, max(0.0, min(centre - margin, rate)), min(1.0, max(centre + margin, rate)), int(games))


def mean_of(mean: float, variance: float, count: int, comparisons: int = 1, step: float = 1) -> Estimate:
    """Two imagined deals, `step` to either side, keep a sample that happens not to vary from claiming certainty."""
    count = int(count)
    error = math.sqrt((max(variance, 0.0) * count + 2 * step * step) / max(count - 1, 1) / count)
    margin = critical_value(comparisons, count) * error
    return Estimate(float(mean), float(mean - margin), float(mean + margin), count)


def combined(parts: Sequence[Estimate]) -> Estimate:
    """The sum of independent estimates."""
    value, margin = sum(part.value for part in parts), math.hypot(*(part.margin for part in parts))
    return Estimate(value, value - margin, value + margin, sum(part.games for part in parts))


def apart(after: Estimate, before: Estimate, comparisons: int = 1) -> Estimate:
    """The difference between two plain intervals, taken as independent. Shared luck only makes this cautious."""
    change = combined([after, before * -1])
    margin = change.margin * critical_value(comparisons) / critical_value()
    return Estimate(change.value, change.value - margin, change.value + margin, min(after.games, before.games))


@dataclass(frozen=True)
class Spread:
    """How far several estimates differ, allowing for any two of them having been the ends."""

    lowest: list[str]
    """The lowest, then those that cannot be told from it."""
    highest: list[str]
    most: float
    """The largest difference that the games leave possible."""

    @property
    def clear(self) -> bool:
        return self.highest[0] not in self.lowest


def spread_of(estimates: Mapping[str, Estimate]) -> Spread:
    names, pairs = sorted(estimates, key=lambda name: estimates[name].value), math.comb(len(estimates), 2)
    lowest, highest = (
        [name for name in order if not apart(estimates[name], estimates[order[0]], pairs).sign]
        for order in (names, names[::-1])
    )
    gaps = (apart(estimates[one], estimates[other], pairs).high for one, other in itertools.permutations(names, 2))
    return Spread(lowest, highest, max(gaps, default=0))


def sure_to_show(margin: float, comparisons: int = 1) -> float:
    """The smallest true change that an interval with this margin would very likely show."""
    return margin * (1 + NormalDist().inv_cdf(POWER) / critical_value(comparisons))


def quotient(top: Estimate, bottom: Estimate, correlation: float = 0) -> Estimate | None:
    """Fieller's interval, or None while the bottom might be zero."""
    square = bottom.value**2 - bottom.margin**2
    if square <= 0:
        return None
    middle = top.value * bottom.value - correlation * top.margin * bottom.margin
    spread = math.sqrt(max(middle**2 - square * (top.value**2 - top.margin**2), 0))
    return Estimate(top.value / bottom.value, (middle - spread) / square, (middle + spread) / square, top.games)


def quantile(histogram: np.ndarray, share: float) -> Estimate | None:
    """From counts of each whole number. The interval is between two of the observations, so it needs enough of them."""
    totals, count = np.cumsum(histogram), int(histogram.sum())
    reach = critical_value() * math.sqrt(count * share * (1 - share))
    ranks = np.ceil([count * share, count * share - reach, count * share + reach + 1])
    if ranks.min() < 1 or ranks.max() > count:
        return None
    value, low, high = np.searchsorted(totals, ranks).tolist()
    return Estimate(float(value), float(low), float(high), count)


def verdict(gap: Estimate, tolerance: float) -> str:
    if gap.low > tolerance or gap.high < -tolerance:
        return UNFAIR
    return FAIR if -tolerance <= gap.low and gap.high <= tolerance else UNDECIDED


def round_up(value: float) -> float:
    """To two significant digits."""
    unit = 10.0 ** (math.floor(math.log10(value)) - 1)
    return float(f"{math.ceil(value / unit) * unit:.2g}")


def round_count(count: float) -> int:
    """Up to two significant digits."""
    unit = 10 ** max(0, len(str(int(count))) - 2)
    return int(math.ceil(count / unit) * unit)


def extreme(pick: Callable[[Iterable[float]], float], estimates: Collection[Estimate]) -> Estimate:
    """The `max` or the `min` of some estimates whose intervals hold together."""
    value, low, high = (
        pick(ends) for ends in zip(*((each.value, each.low, each.high) for each in estimates), strict=True)
    )
    return Estimate(value, low, high, max(each.games for each in estimates))


def worst_gap(gaps: Sequence[Estimate]) -> Estimate:
    """The largest distance from zero."""
    sizes = [Estimate(abs(gap.value), max(gap.low, -gap.high, 0.0), max(gap.high, -gap.low), gap.games) for gap in gaps]
    return extreme(max, sizes)
