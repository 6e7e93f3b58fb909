"""Whether the timing of a bomb matters, and which simple habit is best."""

from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.monkey.bomb_habits.measure import HABITS, HabitResults
from playtest.reports.statistics.claims import Band, Claim
from playtest.reports.statistics.intervals import extreme
from playtest.strategies.monkey.planner import Bombs

SIMPLE = [habit for habit in HABITS if habit != Bombs.JUDGED]


@dataclass(frozen=True)
class HabitVerdict:
    timing: Claim
    """Its quantity is the widest gap between two habits."""
    widest: tuple[Bombs, Bombs]
    simple: Bombs
    """This simple habit does best, though it may be `tied` with others."""
    tied: list[Bombs]
    judging: Claim
    """Its quantity is what judging case by case gains on that."""


def judge(levels: Sequence[HabitResults], quoted: str, tolerance: float) -> HabitVerdict:
    edges = {each.strategy: each.edges for each in levels}
    own = edges[quoted]
    simple = max(SIMPLE, key=lambda habit: own[habit, Bombs.JUDGED].value)
    return HabitVerdict(
        Claim({level: extreme(max, each.values()) for level, each in edges.items()}, quoted, Band(0, tolerance)),
        max(own, key=lambda pair: own[pair].value),
        simple,
        [other for other in SIMPLE if other != simple and not own[simple, other].sign],
        Claim({level: each[Bombs.JUDGED, simple] for level, each in edges.items()}, quoted, Band.around(tolerance)),
    )
