"""Holding the rules to the designer's targets."""

from playtest.reports import readings
from playtest.reports.experiment import Experiment
from playtest.reports.findings import RATE, Chart, Finding, Row, Section
from playtest.reports.lab import Lab
from playtest.reports.prose import in_100, with_range
from playtest.reports.stats import Estimate
from playtest.reports.studies.first_player import Seats
from playtest.simulator.errors import InputError

MET, MISSED, UNDECIDED = "met", "missed", "undecided"
_SECONDS = 6


def _judge(value: Estimate, least: float, most: float) -> str:
    if value.high < least or value.low > most:
        return MISSED
    return MET if least <= value.low and value.high <= most else UNDECIDED


def _row(table: Seats, target: str, value: Estimate, limits: list[float], unit: str) -> Row:
    least, most = limits
    result = _judge(value, least, most)
    if unit == RATE and most == 0 and value.value == 0:
        result = MET  # no number of games can show a rate of exactly zero; this target means "none seen"
    keys = {"players": table.players, "strategy": table.strategy, "target": target}
    shown = {
        "unit": unit,
        "axis": "in 100 games" if unit == RATE else unit,
        "reference": least if value.value < (least + most) / 2 and least else most,
    }
    return {**keys, **value.row(), "least": least, "most": most, "result": result, **shown}


def _sentence(row: Row) -> str:
    value = Estimate(row["estimate"], row["low"], row["high"], row["games"])
    if row["unit"] == RATE:
        measured, wanted = in_100(value, ""), f"at most {100 * row['most']:g}"
    else:
        measured, wanted = with_range(value, row["unit"]), f"{row['least']:g} to {row['most']:g}"
    advice = " Play more games with -n." if row["result"] == UNDECIDED else ""
    return (
        f"{row['result'].capitalize()}: {row['target']} with {row['players']} {row['strategy']} players is"
        f" {measured}; the target is {wanted}.{advice}"
    )


def check(lab: Lab) -> list[Section]:
    targets = lab.request.rules.targets
    if not targets.keys() - {"players"}:
        raise InputError(
            "The rules have no targets: add a [targets] table, as in the file that `playtest init` writes."
        )
    with lab.asking(players=lab.request.players or tuple(targets.get("players", ()))):
        levels = lab.request.strategies or (lab.main,)
        tables = [Seats(lab.alike(rules, player), Experiment()) for rules in lab.tables() for player in levels]
    lengths = [table.experiment.read(table.job, readings.column, "length") for table in tables]
    stuck = [table.experiment.read(table.job, readings.nobody_won) for table in tables]
    lab.play([table.experiment for table in tables], _SECONDS)
    rows = []
    for table, length, no_winner in zip(tables, lengths, stuck, strict=True):
        if "max_seat_gap" in targets:
            rows.append(_row(table, "max_seat_gap", table.worst, [0, targets["max_seat_gap"] / 100], RATE))
        if "length" in targets:
            rows.append(_row(table, "length", table.experiment.mean(length), targets["length"], lab.game.length_unit))
        if "max_blocked" in targets:
            rows.append(
                _row(table, "max_blocked", table.experiment.rate(no_winner), [0, targets["max_blocked"] / 100], RATE)
            )
    results = [row["result"] for row in rows]
    outcome = next(kind for kind in (MISSED, UNDECIDED, MET) if kind in results)
    title = f"Targets {outcome}: {results.count(outcome)} of {len(results)}"
    return [
        Section(
            "check",
            "Do the rules meet their targets?",
            [Finding(f"{title}."), *(Finding(_sentence(row)) for row in rows)],
            rows,
            Chart("rows", title, "", "$players players", "$strategy", "$target", reference="target"),
            method="A target is met or missed only if the whole range lies on one side of it.",
            data={"result": outcome},
        )
    ]
