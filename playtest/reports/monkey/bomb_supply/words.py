"""The page on how many bombs belong in the box."""

from collections.abc import Sequence

from playtest.reports.findings.prose import cell, counted, counts_text, listed
from playtest.reports.findings.sections import Chart, Finding, Recommendation, Row, Section, row_where, rows_where
from playtest.reports.measure.grid import SEAT_GAP, GridFigures
from playtest.reports.measure.request import Request
from playtest.reports.monkey.bomb_supply.judge import NEAR_THE_LIMIT, SUITS, TOO_FEW, TOO_MANY
from playtest.reports.monkey.bomb_supply.measure import DEALT, PLAYED
from playtest.reports.statistics.rows import where
from playtest.reports.studies.headlines.judge import range_of
from playtest.reports.studies.headlines.words import charted_figures, grid_row, not_measured, range_finding
from playtest.simulator.model.rules import Rules

_COLUMNS = {
    PLAYED: "games in 100 with a bomb played",
    DEALT: "hands in 100 dealt a bomb",
    "seat_0": "first player's wins in 100",
    "length": "rounds",
}


def _answer(verdicts: dict[int, str], players: int) -> str:
    suiting = [count for count, verdict in verdicts.items() if verdict == SUITS]
    if not suiting:
        unclear = [count for count, verdict in verdicts.items() if verdict == NEAR_THE_LIMIT]
        if unclear:
            return f"Not clear yet: perhaps {listed(unclear, joint='or')}."
        return "No number is both common enough to turn up and rare enough to be special."
    answer = counts_text(suiting, "or")
    answer = f"Any from {answer}" if " to " in answer else answer
    return f"{answer} in a set. Then most games of {players} see a bomb played, and most opening hands have none."


def _recommendation(own: Sequence[Row], verdicts: dict[int, str], today: int) -> list[Recommendation]:
    suiting = [count for count, verdict in verdicts.items() if verdict == SUITS]
    if not suiting or verdicts[today] not in (TOO_FEW, TOO_MANY) or not today:
        return []
    nearest, figure = (
        min(suiting, key=lambda count: abs(count - today)),
        PLAYED if verdicts[today] == TOO_FEW else DEALT,
    )
    before, after = (rows_where(own, figure=figure, bombs=count)[0] for count in (today, nearest))
    effect = f"Of 100, the {before['label']} go from {100 * before['estimate']:.0f} to {100 * after['estimate']:.0f}."
    return [Recommendation(f"A set has {counted(nearest, 'bombs')}.", effect)]


def pages(request: Request, rules: Rules, grid: GridFigures, verdicts: dict[int, str]) -> list[Section]:
    bots, today, rows = request.bots, rules["bombs"], [grid_row(each, request.tolerance) for each in grid.rows]
    own, measured = rows_where(rows, strategy=bots.main.name), where(grid.rows, strategy=bots.main.name)
    lines = []
    for count, verdict in verdicts.items():
        cells = [cell(row_where(own, bombs=count, figure=name)) for name in _COLUMNS]
        lines.append([f"{count} (today)" if count == today else str(count), *cells, verdict])
    changes = _recommendation(own, verdicts, today)
    by_verdict = {SUITS: f"Keep {today}.", NEAR_THE_LIMIT: "Play more games before you change the number."}
    advice = by_verdict.get(verdicts[today], "Use the table to pick a number by your own taste.")
    shown: dict[str, list[object]] = {"figure": list(_COLUMNS), "strategy": [*bots.shown]}
    title, templates = "What the number of bombs changes", ("$bombs", "$level", "$label", "bombs in a set")
    return [
        Section(
            "bomb-count",
            "How many bombs belong in the box?",
            [Finding(_answer(verdicts, rules.players)), *not_measured(grid.lacking)],
            bots.titled(rows),
            Chart("curves", title, "", *templates, reference="fair share", only=shown),
            method=(
                f"Games of {rules.players} players. A number suits if a bomb is surely played in over half of the games"
                " and dealt to under half of the hands, and the seats are not surely less fair than today. Those halves"
                " are a matter of taste: the table lets you draw your own lines."
            ),
            advice=changes[0].sentence if changes else advice,
            data={"bombs_in_a_set": [count for count, verdict in verdicts.items() if verdict == SUITS]},
            listing=[["bombs", *_COLUMNS.values(), "verdict"], *lines],
            details=[
                range_finding(range_of(measured, name, request.tolerance))
                for name in charted_figures(measured)
                if name != SEAT_GAP
            ],
            recommendations=changes,
        )
    ]
