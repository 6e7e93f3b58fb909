"""Holding the rules to the designer's targets."""

import dataclasses

from playtest.reports.findings.claims import Band, Side
from playtest.reports.findings.prose import counted, in_100, with_range
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.experiment import alike
from playtest.reports.measure.fairness import largest_gap
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seats
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in
from playtest.reports.statistics.sample import AMOUNT, Sample
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import Job
from playtest.simulator.errors import InputError

MET, MISSED, UNDECIDED = "met", "missed", "undecided"
SECONDS = 6
_RESULTS = {Side.ABOVE: MISSED, Side.BELOW: MISSED, Side.INSIDE: MET, Side.UNCLEAR: UNDECIDED}


class _Targets(Seats):
    def __init__(self, job: Job, request: Request, comparisons: int) -> None:
        super().__init__(job, request, request.bots.weight(job.players[0]), comparisons)
        self._targets, self._figures = job.rules.targets, comparisons
        self._length = self.read_finished(job, readings.column, "length")
        self._no_winner = self.read(job, readings.nobody_won)

    def _row(self, target: str, value: Estimate, band: Band, unit: str) -> Row:
        result = _RESULTS[band.side(value)]
        if target == "max_blocked" and band.most == value.value == 0:
            result = MET  # no number of games can show a rate of exactly zero; this target means "none seen"
        nearer_the_least = band.least and value.value < (band.least + band.most) / 2
        return {
            **{"players": self.players, "strategy": self.strategy, "target": target},
            **{**value.row(), "least": band.least, "most": band.most, "result": result, "unit": unit},
            "axis": "in 100 games" if unit == RATE else unit,
            "reference": band.least if nearer_the_least else band.most,
        }

    def rows(self, sample: Sample) -> list[Row]:
        targets, rows = self._targets, []
        if "max_seat_gap" in targets:
            gap = largest_gap(self.standings(sample))
            rows.append(self._row("max_seat_gap", gap, Band(0, targets["max_seat_gap"] / 100), RATE))
        if "length" in targets and (length := sample.estimate(self._length, AMOUNT, self._figures)):
            row = self._row("length", length, Band(*targets["length"]), self.job.rules.game.length_unit)
            rows.append({**row, "unfinished": sample.deals - length.games})
        if "max_blocked" in targets:
            rate = sample.rate(self._no_winner, self._figures)
            rows.append(self._row("max_blocked", rate, Band(0, targets["max_blocked"] / 100), RATE))
        return rows


def _sentence(row: Row) -> str:
    if row["unit"] == RATE:
        measured, wanted = in_100(estimate_in(row), ""), f"at most {100 * row['most']:g}"
    else:
        measured, wanted = with_range(estimate_in(row), row["unit"]), f"{row['least']:g} to {row['most']:g}"
        measured += f", leaving out {counted(row['unfinished'], 'games')} cut short" * bool(row["unfinished"])
    advice = " Play more games with -n." if row["result"] == UNDECIDED else ""
    return (
        f"{row['result'].capitalize()}: {row['target']} with {row['players']} {row['strategy']} players is"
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
    every = play([_Targets(job, request, total) for job in (*jobs, *beside)], size).rows()
    uncounted = {player.name for player in request.bots.beside}
    aside = [row for row in every if row["strategy"] in uncounted]
    rows = [row for row in every if row["strategy"] not in uncounted]
    lengthless = total - len(rows)
    results = [row["result"] for row in rows] + [UNDECIDED] * lengthless
    outcome = next(kind for kind in (MISSED, UNDECIDED, MET) if kind in results)
    title = f"Targets {outcome}: {results.count(outcome)} of {total}"
    missed = sum(row["result"] == MISSED for row in aside)
    casual = (
        f" That is for {jobs[0].players[0].name} players; {aside[0]['strategy']} ones miss {missed}." if aside else ""
    )
    texts = [
        f"{title}.{casual}",
        *map(_sentence, rows),
        *["Undecided: length, where no game finished."] * bool(lengthless),
    ]
    return [
        Section(
            "check",
            "Do the rules meet their targets?",
            [Finding(text) for text in texts] + [Finding(f"Not counted. {_sentence(row)}") for row in aside],
            every,
            Chart("rows", title, "", "$players players", "$strategy", "$target", reference="target") if rows else None,
            method="A target is met or missed only if the whole range lies on one side of it.",
            data={"result": outcome},
        )
    ]
