"""What the headline figures show: whether one moves with a change, or over a grid."""

from collections.abc import Sequence
from dataclasses import dataclass

from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import RATE
from playtest.reports.measure.figures import LENGTH_TOLERANCE
from playtest.reports.measure.grid import GridValue
from playtest.reports.measure.shifts import Shift
from playtest.reports.statistics.claims import Band, Claim
from playtest.reports.statistics.intervals import Spread, spread_of
from playtest.reports.statistics.rows import by_level, where


def shift_claim(shift: Shift, shifts: Sequence[Shift]) -> Claim:
    """Claim that the figure moves by enough to matter, if the games show as much, or else just that it moves."""
    same = where(shifts, players=shift.players, change=shift.change, figure=shift.figure)
    levels = by_level(same)
    return Claim(levels, shift.strategy, Band.around(shift.notable if shift.matters else 0.0))


def worth_telling(shifts: Sequence[Shift], main: str) -> list[Shift]:
    """Return the main strategy's figures that moved, less a duel's second seat if it only mirrors the first."""
    moved = where(shifts, strategy=main, moved=True)
    if where(moved, players=2, figure="seat_0") and not where(moved, players=2, figure="no_winner"):
        return [each for each in moved if (each.players, each.figure) != (2, "seat_1")]
    return moved


@dataclass(frozen=True)
class FigureRange:
    """This is how far one figure varies over a grid's settings."""

    figure: GridValue
    spread: Spread
    least: float
    most: float
    settings: int
    is_slight: bool


def range_of(rows: Sequence[GridValue], figure: str, tolerance: float) -> FigureRange:
    """The rows must be one strategy's, at one player count unless the grid varies that."""
    own = where(rows, figure=figure)
    estimates = {row.point.setting: row.estimate for row in own}
    spread = spread_of(estimates)
    least, most = (estimates[ends[0]].value for ends in (spread.lowest, spread.highest))
    scale = Scale(own[0].point.rules.game.objective)
    slight = {scale.unit: tolerance * scale.span, RATE: tolerance}.get(own[0].unit, LENGTH_TOLERANCE * abs(most))
    return FigureRange(own[0], spread, least, most, len(own), spread.most <= slight)
