"""The author's own figures at each skill level. A number that each seat records is also split by seat and by result."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.figures import Figure, FigureValue, recorded_figures
from playtest.reports.measure.readings import winners_and_losers
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.sample import UNBOUNDED, Ratio, Sample
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.model.declaration import ordinal
from playtest.simulator.model.recorded import LARGEST_RECORDED, Recorded

EVERYONE, WINNERS, LOSERS = "everyone", "winners", "losers"


@dataclass(frozen=True)
class OwnFigure(FigureValue):
    group: str
    """The average is over these players."""
    least: int | None = None
    most: int | None = None


def _members(rows: np.ndarray, job: Job, group: str) -> np.ndarray:
    """Say, for each game and seat, whether it belongs to the group."""
    players = job.rules.players
    payoffs = rows["seat_payoffs"][:, :players]
    if group in (WINNERS, LOSERS):
        winners, losers = winners_and_losers(payoffs, job)
        return winners if group == WINNERS else losers
    return np.broadcast_to([_seat_group(seat) == group for seat in range(players)], payoffs.shape)


def _seat_group(seat: int) -> str:
    return f"the {ordinal(seat)} player"


def _group_total(rows: np.ndarray, job: Job, figure: Recorded, group: str) -> np.ndarray:
    numbers, are_recorded = figure.numbers_in(rows, job.rules.players)
    return np.asarray((numbers * are_recorded * _members(rows, job, group)).sum(axis=1))


def _group_count(rows: np.ndarray, job: Job, figure: Recorded, group: str) -> np.ndarray:
    return np.asarray((figure.numbers_in(rows, job.rules.players)[1] & _members(rows, job, group)).sum(axis=1))


def _extremes(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    """Only a maximum can be merged, so the least is kept with its sign changed."""
    ends = []
    for figure in jobs[0].rules.game.recorded:
        numbers, are_recorded = figure.numbers_in(rows[0], jobs[0].rules.players)
        ends += [(sign * numbers[are_recorded]).max(initial=-LARGEST_RECORDED) for sign in (-1, 1)]
    return {"max_ends": np.array(ends, "i8")}


class _OwnFigures(Experiment[OwnFigure]):
    def __init__(self, job: Job, bots: Bots) -> None:
        super().__init__(bots.weight(job.players[0]), also=_extremes)
        self._job = job
        self._figures = {(name, EVERYONE): each for name, each in recorded_figures(self, job, bots).items()}
        groups = [WINNERS, LOSERS, *map(_seat_group, range(job.rules.players))]
        for figure in (each for each in job.rules.game.recorded if each.is_by_seat):
            whole = self._figures[figure.column, EVERYONE]
            for group in groups:
                average = Ratio(*(self.read(job, read, figure, group) for read in (_group_total, _group_count)))
                self._figures[figure.column, group] = Figure(whole.label, average, whole.unit, UNBOUNDED)

    def measured(self, sample: Sample) -> list[OwnFigure]:
        rules, strategy, rows = self._job.rules, self._job.players[0].name, []
        pairs = zip(rules.game.recorded, sample.tally["max_ends"].reshape(-1, 2).tolist(), strict=True)
        ends = {(figure.column, EVERYONE): (-least, most) for figure, (least, most) in pairs}
        for (name, group), figure in self._figures.items():
            if estimate := figure.estimate(sample):
                least, most = ends.get((name, group), (None, None))
                rows.append(
                    OwnFigure(rules.players, strategy, name, figure.label, estimate, figure.unit, group, least, most)
                )
        return rows

    def rates(self, sample: Sample) -> list[Estimate]:
        return [each.estimate for each in self.measured(sample) if each.group == EVERYONE and each.least is None]


def measure(request: Request, size: Size, play: Play) -> list[OwnFigure]:
    bots = request.bots
    jobs = [
        alike(rules, player, request.seed) for rules in request.rule_sets() for player in (*bots.chosen, *bots.beside)
    ]
    return measure_all(play, [_OwnFigures(job, bots) for job in jobs], size)
