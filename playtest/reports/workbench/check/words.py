"""The page on whether the rules meet their targets."""

from collections import Counter
from collections.abc import Sequence

from playtest.reports.findings.prose import counted, in_100, with_range
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section
from playtest.reports.measure.request import Request
from playtest.reports.workbench.check.judge import MET, MISSED, UNDECIDED, result_of
from playtest.reports.workbench.check.measure import Attempt, Attempts


def _row(attempt: Attempt) -> Row:
    band, keys = attempt.band, {"players": attempt.players, "strategy": attempt.strategy, "target": attempt.target}
    row = {**keys, **attempt.estimate.row(), "least": band.least, "most": band.most, "result": result_of(attempt)}
    is_nearer_the_least = band.least and attempt.estimate.value < (band.least + band.most) / 2
    row |= {"unit": attempt.unit, "axis": "in 100 games" if attempt.unit == RATE else attempt.unit}
    row["reference"] = band.least if is_nearer_the_least else band.most
    return row if attempt.unfinished is None else {**row, "unfinished": attempt.unfinished}


def _sentence(attempt: Attempt) -> str:
    if attempt.unit == RATE:
        least = f"{100 * attempt.band.least:g} to" if attempt.band.least else "at most"
        measured, wanted = in_100(attempt.estimate, ""), f"{least} {100 * attempt.band.most:g}"
    else:
        measured, wanted = (
            with_range(attempt.estimate, attempt.unit),
            f"{attempt.band.least:g} to {attempt.band.most:g}",
        )
    if attempt.unfinished:
        measured += f", leaving out {counted(attempt.unfinished, 'games')} cut short"
    advice = " Play more games with -n." if result_of(attempt) == UNDECIDED else ""
    return (
        f"{result_of(attempt).capitalize()}: {attempt.target} with {attempt.players} {attempt.strategy} players is"
        f" {measured}; the target is {wanted}.{advice}"
    )


def pages(request: Request, found: Attempts, results: Sequence[str]) -> list[Section]:
    rows, aside, total = found.counted, found.aside, found.total
    outcome = next(kind for kind in (MISSED, UNDECIDED, MET) if kind in results)
    title = f"Targets {outcome}: {results.count(outcome)} of {total}"
    texts = [f"{title}.", *map(_sentence, rows)]
    if aside:
        missed = sum(result_of(each) == MISSED for each in aside)
        texts[0] += f" That is for {request.bots.main.name} players; {aside[0].strategy} ones miss {missed}."
    if len(rows) < total:
        times_measured = Counter(each.target for each in rows)
        names = [name for name in request.rules.targets if name != "players"]
        for name in (name for name in names if times_measured[name] < total // len(names)):
            texts.append(f"Undecided: {name}, where no game {'finished' if name == 'length' else 'recorded it'}.")
    return [
        Section(
            "check",
            "Do the rules meet their targets?",
            [Finding(text) for text in texts] + [Finding(f"Not counted. {_sentence(row)}") for row in aside],
            [_row(each) for each in (*rows, *aside)],
            Chart("rows", title, "", "$players players", "$strategy", "$target", reference="target") if rows else None,
            method="A target is met or missed only if the whole range lies on one side of it.",
            data={"result": outcome},
        )
    ]
