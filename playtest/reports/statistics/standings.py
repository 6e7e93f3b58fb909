"""How a side or a strategy stands against a fair share. Games with no winner belong to nobody.

Wins are rates, and payouts are shares of the most that can be paid. So one tolerance suits every objective.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import NormalDist
from typing import TypeVar

from playtest.reports.statistics.intervals import POWER, UNDECIDED, round_count, verdict, worst_gap
from playtest.reports.statistics.sample import Quantity
from playtest.simulator.batch.estimates import Estimate, critical_value
from playtest.simulator.model.objective import Objective

_NOTHING_RULED_OUT = 0.5
_Decided = TypeVar("_Decided", float, Quantity)


def fair_share(decided: _Decided, sides: int) -> _Decided:
    """Return each side's fair share of all games, given the share of them that somebody won."""
    return decided * (1 / sides)


@dataclass(frozen=True)
class Standing:
    result: Estimate
    """This is the win rate in all games or, for payouts, the gain over the average side."""
    share: Estimate
    """This is the same among the games that were decided. Every verdict rests on it."""
    even: float
    """The share would be this if nothing set the sides apart."""
    decided: float = 1
    objective: Objective = field(default_factory=Objective)
    has_twins: bool = False
    """Two masters that were trained apart shared the deals."""
    twins_reach: float = 0
    """If they differ by more than chance explains, each one's own share lies within this of their average."""

    @property
    def twins_disagree(self) -> bool:
        """If they do, that is what makes the interval as wide as it is."""
        return self.twins_reach > 0

    @property
    def for_these_twins(self) -> "Standing":
        """Narrow the intervals to cover these two masters, and not others that might have been trained."""
        if not self.twins_disagree:
            return self
        result, share = (
            each.within(each.value - self.twins_reach, each.value + self.twins_reach)
            for each in (self.result, self.share)
        )
        return replace(self, result=result, share=share)

    @property
    def gap(self) -> Estimate:
        return self.share + -self.even

    @property
    def fair(self) -> float:
        """The result would be this if nothing set the sides apart."""
        return self.even * self.decided

    @property
    def rates(self) -> list[Estimate]:
        """A page prints these, so `--precision` is held to them."""
        return [self.result, self.share] if self.decided else [self.result]


def unknown_share(sides: int) -> Estimate:
    return Estimate(fair_share(1.0, sides), 0.0, 1.0, 0)


def largest_gap(standings: Sequence[Standing]) -> Estimate:
    return worst_gap([each.gap for each in standings])


def fairest_first(gap: Estimate) -> tuple[bool, float]:
    """Give a sort key for largest gaps. Rules under which hardly anyone wins show no gap, but are not the fairest."""
    return gap.high >= _NOTHING_RULED_OUT, gap.value


def _chance_of_no_verdict(gaps: Sequence[NormalDist], tolerance: float, margin: float) -> float:
    """Return an upper bound. A verdict needs one gap surely beyond the tolerance, or all surely within it."""
    not_beyond = [gap.cdf(tolerance + margin) - gap.cdf(-tolerance - margin) for gap in gaps]
    within = [max(gap.cdf(tolerance - margin) - gap.cdf(margin - tolerance), 0) for gap in gaps]
    return min(*not_beyond, sum(not_beyond) - sum(within))


def masters_disagree(standings: Sequence[Standing], tolerance: float) -> bool:
    """Say whether a side is undecided because two masters play it differently, which no number of games can mend."""
    return any(each.twins_disagree and verdict(each.gap, tolerance) == UNDECIDED for each in standings)


def games_to_settle(
    standings: Sequence[Standing], tolerance: float, comparisons: int, adjusted: bool = False
) -> int | None:
    """Say how many games would very likely give a verdict, wherever in today's intervals the truth lies.

    That is always more than were played, and enough to clear seats that are exactly even. It is None if no game was
    decided, or if the masters disagree.
    """
    first, reach = standings[0], critical_value(comparisons)
    if not first.decided or masters_disagree(standings, tolerance):
        return None
    root = math.sqrt(first.decided * first.result.games)
    spread = root * max(each.share.margin for each in standings) / reach
    if not first.objective.is_for_payouts:
        of_wins = max(math.sqrt(share * (1 - share)) for each in standings for share in (each.even, each.share.value))
        spread = min(spread, of_wins) if adjusted else of_wins
    error_now = spread / root
    error = min(error_now / math.sqrt(2), tolerance / 2 / reach or math.inf)
    while True:
        gaps = [NormalDist(each.gap.value, math.hypot(error_now, error)) for each in standings]
        if _chance_of_no_verdict(gaps, tolerance, reach * error) <= 1 - POWER:
            return round_count((spread / error) ** 2 / first.decided)
        error *= 0.9
