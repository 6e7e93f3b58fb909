"""Whether a simple plan is all that the game takes, and whether other plans come near the best one."""

from dataclasses import dataclass

from playtest.reports.measure.contests import Matchup
from playtest.reports.statistics.claims import Band, Position
from playtest.reports.tabletop.plans.measure import TriedPlan

ENOUGH, NOT_ENOUGH, NOT_CLEAR = "A simple plan is enough", "No simple plan was enough", "Not clear yet"
CLOSE, NONE_FOUND = "A simple plan comes close", "No easy way to win was found"
NEAR = 2.5
"""One player comes near another if it falls short of an even share by less than so many times the tolerance."""


@dataclass(frozen=True)
class PlanVerdicts:
    best: TriedPlan
    verdict: str
    near: list[TriedPlan]
    """These other plans surely come near the best one, and the next surely do not."""
    behind: list[TriedPlan]
    others: list[TriedPlan]
    unsettled: list[TriedPlan]
    """The best plan surely falls short of the master, but these others are not shown to."""


def _side(matchup: Matchup, tolerance: float) -> Position:
    return Band(-NEAR * tolerance, 1).side(matchup.standing.gap)


def _is_feeble(matchup: Matchup) -> bool:
    """A plan that hardly competes may show only that the search failed."""
    standing = matchup.standing
    return not standing.objective.is_for_payouts and standing.result.value < standing.fair / 2


def judge(tried: list[TriedPlan], tolerance: float) -> PlanVerdicts:
    best, *others = tried
    verdict = {Position.INSIDE: ENOUGH, Position.BELOW: NOT_ENOUGH}.get(_side(best.matchups[0], tolerance), NOT_CLEAR)
    if verdict == NOT_CLEAR and _side(best.matchups[0], 2 * tolerance) == Position.INSIDE:
        verdict = CLOSE
    unsettled = []
    if verdict == NOT_ENOUGH:
        unsettled = [each for each in others if _side(each.matchups[0], tolerance) != Position.BELOW]
    if unsettled:
        verdict = NOT_CLEAR
    elif verdict == NOT_ENOUGH and _is_feeble(best.matchups[0]):
        verdict = NONE_FOUND
    near, behind = (
        [each for each in others if _side(each.matchups[1], tolerance) == side]
        for side in (Position.INSIDE, Position.BELOW)
    )
    return PlanVerdicts(best, verdict, near, behind, others, unsettled)
