"""The figures at every point, and the fairest point's seats again on fresh deals."""

from dataclasses import dataclass

from playtest.reports.findings.prose import listed
from playtest.reports.measure.bench import Play
from playtest.reports.measure.figures import Topic, basic_figures
from playtest.reports.measure.grid import SEAT_GAP, GridFigures, GridValue, Point, measure_grid
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.rows import where
from playtest.reports.statistics.standings import fairest_first
from playtest.reports.studies.catalogue import topics_of
from playtest.reports.workbench.variations import Vary, grid
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.errors import InputError

_MOST_POINTS_TIMED = 40
_CHECKS_SHARE = 0.05


def _points(request: Request, vary: Vary) -> list[Point]:
    if not 1 <= len(vary) <= 2:
        raise InputError("A sweep varies one or two options: add --vary KEY=1,2,3.")
    return [
        Point(values, listed([f"{key} = {value}" for key, value in values.items()]), changed)
        for rules in request.rule_sets()[: 1 if "players" in vary else None]
        for values, changed in grid(rules, vary)
    ]


def gap_as_a_share(gap: GridValue) -> Estimate:
    assert gap.seating
    return gap.seating.largest_gap


@dataclass(frozen=True)
class Swept:
    grid: GridFigures
    told: list[GridValue]
    """The sentences speak of these rows: the main strategy's, at the first player count."""
    fairest: tuple[GridValue, GridValue] | None
    """The smallest gap between the seats was the first of these, and on fresh deals the second."""


def time_for_a_check(size: Size) -> Size:
    return size.part(_CHECKS_SHARE).scaled(1 / _CHECKS_SHARE)


def measure(request: Request, size: Size, play: Play, vary: Vary) -> Swept:
    points, levels, topics = _points(request, vary), request.bots.chosen, topics_of(request.game)
    timed = min(len(points) * (len(levels) + len(topics) - 1), _MOST_POINTS_TIMED)
    levels += request.bots.beside
    found = measure_grid(request, size.part(1 - 2 * _CHECKS_SHARE).scaled(timed), play, points, levels, topics)
    counts = {point.rules.players for point in (points if "players" in vary else points[:1])}
    told = [row for row in where(found.rows, strategy=levels[0].name) if row.players in counts]
    if not (gaps := where(told, figure=SEAT_GAP)):
        return Swept(found, told, None)
    fairest = min(gaps, key=lambda row: fairest_first(gap_as_a_share(row)))
    fresh, topics = request.on_fresh_deals("sweep"), [Topic("games", basic_figures)]
    again = measure_grid(fresh, time_for_a_check(size), play, [fairest.point], levels[:1], topics).rows[0]
    return Swept(found, told, (fairest, again))
