"""Which rules of thumb cost little to follow."""

from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.statistics.rows import grouped
from playtest.reports.studies.tips.measure import TOGETHER, TipCost


@dataclass(frozen=True)
class AidVerdict:
    """This sums up the tips for one player count."""

    whole: TipCost
    """Following all of the tips costs this."""
    cheap: list[str]
    """The tips on these topics surely cost no more than the tolerance."""
    costly: list[str]


def judge(costs: Sequence[TipCost], tolerance: float) -> list[AidVerdict]:
    verdicts = []
    for own in grouped(costs, lambda each: each.players).values():
        singles = [each for each in own if each.topic != TOGETHER]
        cheap = [each.topic for each in singles if each.lost.high <= tolerance]
        verdicts.append(AidVerdict(own[-1], cheap, [each.topic for each in singles if each.lost.low > tolerance]))
    return verdicts
