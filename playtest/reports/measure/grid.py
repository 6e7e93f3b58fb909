"""The headline figures at each point of a grid of options."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playtest.reports.findings.scales import Scale
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.figures import FigureValue, Topic, results_among
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seating, SeatReadings
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.sample import Sample
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

SEAT_GAP = "seat_gap"


@dataclass(frozen=True, eq=False)
class Point:
    values: Mapping[str, object]
    """The varied options have these values here."""
    setting: str
    """This says the same in words."""
    rules: Rules


@dataclass(frozen=True)
class GridValue(FigureValue):
    point: Point
    seating: Seating | None = None
    """The seats stood like this in the same games, if the game has more than one side."""


@dataclass(frozen=True)
class GridFigures:
    rows: list[GridValue]
    lacking: Mapping[str, str]
    """For the label of each figure that could not be measured somewhere, this says why."""


class _AtAPoint(Experiment[GridValue]):
    def __init__(self, request: Request, point: Point, player: Player, topic: Topic, has_seats: bool) -> None:
        effort, job = topic.effort(point.rules), alike(point.rules, player, request.seed)
        super().__init__(request.bots.weight(player), effort=effort, counts_as=effort)
        self._point, self._strategy, self._seats = point, player.name, None
        if has_seats and not request.game.objective.is_cooperative:
            self._seats = SeatReadings(self, job, request)
            job = self._seats.job
        self.figures = dict(topic.read(self, job, request.bots))

    def measured(self, sample: Sample) -> list[GridValue]:
        seating, rules = self._seats.seating(sample) if self._seats else None, self._point.rules

        def value(name: str, label: str, estimate: Estimate, unit: str) -> GridValue:
            return GridValue(rules.players, self._strategy, name, label, estimate, unit, self._point, seating)

        rows, scale = [], Scale(rules.game.objective)
        if seating:
            rows.append(value(SEAT_GAP, "largest gap from a fair share", seating.largest_gap * scale.span, scale.unit))
        for name, figure in self.figures.items():
            if estimate := figure.estimate(sample):
                rows.append(value(name, figure.label, estimate, figure.unit))
        return rows

    def rates(self, sample: Sample) -> list[Estimate]:
        return results_among(self.measured(sample), self._point.rules.game.objective)


def measure_grid(
    request: Request, size: Size, play: Play, points: Sequence[Point], levels: Sequence[Player], topics: Sequence[Topic]
) -> GridFigures:
    """Measure the seats and the first topic at each level, and the other topics for the main strategy alone."""
    experiments = []
    for point in points:
        experiments += [_AtAPoint(request, point, player, topics[0], has_seats=True) for player in levels]
        experiments += [_AtAPoint(request, point, request.bots.main, topic, has_seats=False) for topic in topics[1:]]
    results = play(experiments, size)
    lacking = {
        figure.label: figure.lacking
        for each in experiments
        for figure in each.figures.values()
        if not figure.estimate(results[each])
    }
    return GridFigures(results.of(*experiments), lacking)
