"""Intervals and verdicts. docs/method.md gives the reasons."""

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from playtest.simulator.batch.estimates import Estimate, critical_value

POWER = 0.9
"""A promise about further games is this sure: that they would settle a verdict, or show a change of some size."""
FAIR, UNFAIR, UNDECIDED = "fair", "unfair", "undecided"


def estimate_in(row: dict[str, Any], name: str = "") -> Estimate:
    columns = (name, f"{name}_low", f"{name}_high") if name else ("estimate", "low", "high")
    value, low, high = (row[column] for column in columns)
    return Estimate(value, low, high, row["games"])


def wilson(hits: int, games: int, comparisons: int = 1) -> Estimate:
    if games == 0:
        return Estimate(0.0, 0.0, 1.0, 0)
    rate, spread = int(hits) / int(games), critical_value(comparisons) ** 2 / int(games)
    centre = (rate + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * (rate * (1 - rate) + spread / 4)) / (1 + spread)
    return Estimate(rate, max(0.0, min(centre - margin, rate)), min(1.0, max(centre + margin, rate)), int(games))


def combined(parts: Sequence[Estimate]) -> Estimate:
    """Return the sum of independent estimates."""
    value, margin = sum(part.value for part in parts), math.hypot(*(part.margin for part in parts))
    return Estimate(value, value - margin, value + margin, sum(part.games for part in parts))


def apart(after: Estimate, before: Estimate, comparisons: int = 1) -> Estimate:
    """Return the difference between two estimates with plain intervals, which are taken as independent.

    If they share luck, that only makes the result cautious.
    """
    change = combined([after, before * -1])
    margin = change.margin * critical_value(comparisons) / critical_value()
    return Estimate(change.value, change.value - margin, change.value + margin, min(after.games, before.games))


@dataclass(frozen=True)
class Spread:
    """A spread says how far several estimates differ, allowing for any two of them having been the ends."""

    lowest: list[str]
    """This names the lowest estimate, and then those that cannot be told from it."""
    highest: list[str]
    most: float
    """This is the largest difference that the games leave possible."""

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
    """Return the smallest true change that an interval with this margin would very likely show."""
    return margin * (1 + NormalDist().inv_cdf(POWER) / critical_value(comparisons))


def quotient(top: Estimate, bottom: Estimate, correlation: float = 0) -> Estimate | None:
    """Return the quotient with Fieller's interval, or None while the bottom might be zero."""
    square = bottom.value**2 - bottom.margin**2
    if square <= 0:
        return None
    middle = top.value * bottom.value - correlation * top.margin * bottom.margin
    spread = math.sqrt(max(middle**2 - square * (top.value**2 - top.margin**2), 0))
    return Estimate(top.value / bottom.value, (middle - spread) / square, (middle + spread) / square, top.games)


def quantile(histogram: np.ndarray, share: float) -> Estimate | None:
    """Estimate a quantile from the counts of each whole number.

    The interval runs between two of the observations, so None comes back if there are too few of them.
    """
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
    """Round a positive value up to two significant digits."""
    unit = 10.0 ** (math.floor(math.log10(value)) - 1)
    return float(f"{math.ceil(value / unit) * unit:.2g}")


def round_count(count: float) -> int:
    """Round a count up to a whole number with two significant digits."""
    unit = 10 ** max(0, len(str(int(count))) - 2)
    return int(math.ceil(count / unit) * unit)


def extreme(pick: Callable[[Iterable[float]], float], estimates: Collection[Estimate]) -> Estimate:
    """Return the largest or the smallest of some estimates, as `pick` is `max` or `min`.

    Their intervals must hold all at once.
    """
    value, low, high = (
        pick(ends) for ends in zip(*((each.value, each.low, each.high) for each in estimates), strict=True)
    )
    return Estimate(value, low, high, max(each.games for each in estimates))


def worst_gap(gaps: Sequence[Estimate]) -> Estimate:
    """Estimate the largest distance of any gap from zero."""
    sizes = [Estimate(abs(gap.value), max(gap.low, -gap.high, 0.0), max(gap.high, -gap.low), gap.games) for gap in gaps]
    return extreme(max, sizes)
