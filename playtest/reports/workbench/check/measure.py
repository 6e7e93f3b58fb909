"""The figures that the targets speak of."""

import dataclasses
from dataclasses import dataclass
from functools import partial

from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import RATE
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.figures import recorded_figures
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import SeatReadings
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.claims import Band
from playtest.reports.statistics.rows import where
from playtest.reports.statistics.sample import AMOUNT, Sample
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import Job
from playtest.simulator.errors import InputError


@dataclass(frozen=True)
class Attempt:
    """One figure is held to one target."""

    players: int
    strategy: str
    target: str
    estimate: Estimate
    band: Band
    unit: str
    unfinished: int | None = None
    """So many games were cut short, and are left out of a length."""


class _Targets(Experiment[Attempt]):
    def __init__(self, job: Job, request: Request, comparisons: int) -> None:
        super().__init__(request.bots.weight(job.players[0]))
        self._seats, self._rules, self._comparisons = (
            SeatReadings(self, job, request, comparisons),
            job.rules,
            comparisons,
        )
        self._length = self.read_finished(self._seats.job, readings.column, "length")
        # A table that loses by the rules is not blocked, though it has no winner.
        is_blocked = readings.cut_short if request.game.objective.is_cooperative else readings.nobody_won
        self._no_winner = self.read(self._seats.job, is_blocked)
        self._recorded = recorded_figures(self, self._seats.job, request.bots)

    def measured(self, sample: Sample) -> list[Attempt]:
        targets, rows = self._rules.targets, []
        attempt = partial(Attempt, self._seats.players, self._seats.strategy)
        if "max_seat_gap" in targets:
            scale = Scale(self._rules.game.objective)
            gap, most = self._seats.seating(sample).largest_gap, targets["max_seat_gap"] / 100
            rows.append(attempt("max_seat_gap", gap * scale.span, Band(0, most * scale.span), scale.unit))
        if "length" in targets and (length := sample.estimate(self._length, AMOUNT, self._comparisons)):
            band, unit = Band(*targets["length"]), self._rules.game.length_unit
            rows.append(attempt("length", length, band, unit, sample.deals - length.games))
        if "max_blocked" in targets:
            rate = sample.rate(self._no_winner, self._comparisons)
            rows.append(attempt("max_blocked", rate, Band(0, targets["max_blocked"] / 100), RATE))
        for name, figure in self._recorded.items():
            if name in targets and (average := figure.estimate(sample, self._comparisons)):
                least, most = (end / 100 if figure.unit == RATE else end for end in targets[name])
                rows.append(attempt(name, average, Band(least, most), figure.unit))
        return rows

    def rates(self, sample: Sample) -> list[Estimate]:
        span, rows = Scale(self._rules.game.objective).span, self.measured(sample)
        gaps = [each.estimate * (1 / span) for each in where(rows, target="max_seat_gap")]
        return [*gaps, *(each.estimate for each in where(rows, target="max_blocked"))]


@dataclass(frozen=True)
class Attempts:
    counted: list[Attempt]
    aside: list[Attempt]
    """Casual play's are shown, but not counted."""
    total: int
    """So many were to be counted. An average is missing where no game finished, or none recorded it."""


def measure(request: Request, size: Size, play: Play) -> Attempts:
    targets = request.rules.targets
    if not (measured := targets.keys() - {"players"}):
        raise InputError(
            "The rules have no targets: add a [targets] table, as in the file that `playtest init` writes."
        )
    rule_sets = dataclasses.replace(request, players=request.players or tuple(targets.get("players", ()))).rule_sets()
    jobs = [alike(rules, player, request.seed) for rules in rule_sets for player in request.bots.chosen]
    total = len(jobs) * len(measured)
    beside = [alike(rules, player, request.seed) for rules in rule_sets for player in request.bots.beside]
    every = measure_all(play, [_Targets(job, request, total) for job in (*jobs, *beside)], size)
    uncounted = {player.name for player in request.bots.beside}
    aside = [row for row in every if row.strategy in uncounted]
    rows = [row for row in every if row.strategy not in uncounted]
    return Attempts(rows, aside, total)
