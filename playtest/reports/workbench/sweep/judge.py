"""How far each figure varies over the grid."""

from collections.abc import Sequence

from playtest.reports.studies.headlines.judge import FigureRange, range_of
from playtest.reports.workbench.sweep.measure import Swept


def judge(found: Swept, figures: Sequence[str], tolerance: float) -> list[FigureRange]:
    measured = [row for row in found.told if row.estimate.games]
    return [range_of(measured, figure, tolerance) for figure in figures]
