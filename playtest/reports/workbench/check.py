"""Holding the rules to the designer's targets."""

import dataclasses
from dataclasses import dataclass
from functools import partial

from playtest.reports.findings.prose import counted, in_100, with_range
from playtest.reports.findings.scales import Scale
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import SeatReadings
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.claims import Band, Position
from playtest.reports.statistics.rows import where
from playtest.reports.statistics.sample import AMOUNT, Sample
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import Job
from playtest.simulator.errors import InputError

MET, MISSED, UNDECIDED = "met", "missed", "undecided"
SECONDS = 6
_RESULTS = {Position.ABOVE: MISSED, Position.BELOW: MISSED, Position.INSIDE: MET, Position.UNCLEAR: UNDECIDED}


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

    @property
    def result(self) -> str:
        if self.target == "max_blocked" and self.band.most == self.estimate.value == 0:
            return MET  # no number of games can show a rate of exactly zero; this target means "none seen"
        return _RESULTS[self.band.side(self.estimate)]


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
        return rows

    def rates(self, sample: Sample) -> list[Estimate]:
        span, rows = Scale(self._rules.game.objective).span, self.measured(sample)
        gaps = [each.estimate * (1 / span) for each in where(rows, target="max_seat_gap")]
        return [*gaps, *(each.estimate for each in where(rows, target="max_blocked"))]


def _row(attempt: Attempt) -> Row:
    band, keys = attempt.band, {"players": attempt.players, "strategy": attempt.strategy, "target": attempt.target}
    row = {**keys, **attempt.estimate.row(), "least": band.least, "most": band.most, "result": attempt.result}
    is_nearer_the_least = band.least and attempt.estimate.value < (band.least + band.most) / 2
    row |= {"unit": attempt.unit, "axis": "in 100 games" if attempt.unit == RATE else attempt.unit}
    row["reference"] = band.least if is_nearer_the_least else band.most
    return row if attempt.unfinished is None else {**row, "unfinished": attempt.unfinished}


def _sentence(attempt: Attempt) -> str:
    if attempt.unit == RATE:
        measured, wanted = in_100(attempt.estimate, ""), f"at most {100 * attempt.band.most:g}"
    else:
        measured, wanted = (
            with_range(attempt.estimate, attempt.unit),
            f"{attempt.band.least:g} to {attempt.band.most:g}",
        )
    if attempt.unfinished:
        measured += f", leaving out {counted(attempt.unfinished, 'games')} cut short"
    advice = " Play more games with -n." if attempt.result == UNDECIDED else ""
    return (
        f"{attempt.result.capitalize()}: {attempt.target} with {attempt.players} {attempt.strategy} players is"
        f" {measured}; the target is {wanted}.{advice}"
    )


def check(request: Request, size: Size, play: Play) -> list[Section]:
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
    lengthless = total - len(rows)
    results = [row.result for row in rows] + [UNDECIDED] * lengthless
    outcome = next(kind for kind in (MISSED, UNDECIDED, MET) if kind in results)
    title = f"Targets {outcome}: {results.count(outcome)} of {total}"
    texts = [f"{title}.", *map(_sentence, rows)]
    if aside:
        missed = len(where(aside, result=MISSED))
        texts[0] += f" That is for {jobs[0].players[0].name} players; {aside[0].strategy} ones miss {missed}."
    if lengthless:
        texts.append("Undecided: length, where no game finished.")
    return [
        Section(
            "check",
            "Do the rules meet their targets?",
            [Finding(text) for text in texts] + [Finding(f"Not counted. {_sentence(row)}") for row in aside],
            [_row(each) for each in every],
            Chart("rows", title, "", "$players players", "$strategy", "$target", reference="target") if rows else None,
            method="A target is met or missed only if the whole range lies on one side of it.",
            data={"result": outcome},
        )
    ]
