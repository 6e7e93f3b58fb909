"""Whether the timing of a bomb matters, and which simple habit is best."""

from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.monkey.bomb_habits.measure import HABITS, HabitResults
from playtest.reports.statistics.claims import Band, Claim
from playtest.strategies.monkey.planner import Bombs

SIMPLE: list[Bombs] = [habit for habit in HABITS if habit != Bombs.JUDGED]


@dataclass(frozen=True)
class HabitVerdict:
    simple: Bombs
    """This simple habit does best, though it may be `tied` with others."""
    tied: list[Bombs]
    worst: Bombs
    timing: Claim
    """Its quantity is what the best simple habit gains on the worst."""
    judging: Claim
    """Its quantity is what judging case by case gains on the best simple habit."""


def judge(levels: Sequence[HabitResults], quoted: str, tolerance: float) -> HabitVerdict:
    edges = {each.strategy: each.edges for each in levels}
    own = edges[quoted]
    worst, *_, simple = sorted(SIMPLE, key=lambda habit: own[habit, Bombs.JUDGED].value)

    def claim(better: Bombs, worse: Bombs) -> Claim:
        return Claim({level: each[better, worse] for level, each in edges.items()}, quoted, Band.around(tolerance))

    tied = [other for other in SIMPLE if other != simple and not own[simple, other].sign]
    return HabitVerdict(simple, tied, worst, claim(simple, worst), claim(Bombs.JUDGED, simple))
