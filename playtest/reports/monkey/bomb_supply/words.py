"""The page on how many bombs belong in the box."""

from collections.abc import Sequence

from playtest.reports.findings.prose import capitalised, cell, counted, counts_text, listed, with_players
from playtest.reports.findings.sections import Chart, Finding, Recommendation, Row, Section, row_where, rows_where
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.grid import GridFigures
from playtest.reports.measure.request import Request
from playtest.reports.monkey.bomb_supply.judge import LESS_FAIR, NEAR_THE_LIMIT, SUITS, TOO_FEW, TOO_MANY
from playtest.reports.monkey.bomb_supply.measure import DEALT, PLAYED
from playtest.reports.studies.headlines.words import grid_row, not_measured
from playtest.simulator.model.rules import Rules

_COLUMNS = {PLAYED: "games in 100 with a bomb played", DEALT: "opening hands in 100 with a bomb"}
_MEANINGS = {
    SUITS: "A bomb is played in most games, and most opening hands have none.",
    TOO_FEW: "Most games see no bomb.",
    TOO_MANY: "Most opening hands have a bomb, so it is nothing special.",
    NEAR_THE_LIMIT: "One of those two figures is too near a half to tell.",
    LESS_FAIR: "The seats are surely less fair than today.",
}


def _answer(verdicts: dict[int, str], rules: Rules, bots: Bots) -> str:
    suiting = [count for count, verdict in verdicts.items() if verdict == SUITS]
    if not suiting:
        unclear = [count for count, verdict in verdicts.items() if verdict == NEAR_THE_LIMIT]
        if unclear:
            return f"Not clear yet: perhaps {listed(unclear, joint='or')}."
        return "No number is both common enough to turn up and rare enough to be special."
    today, numbers = rules["bombs"], counts_text(suiting, "or")
    text = f"Put {numbers} bombs in each set of tiles, not {today}."
    if today in suiting:
        text = f"Keep today's {counted(today, 'bombs')} in each set of tiles."
        text += f" Any number from {numbers} would do." if " to " in numbers else ""
    elif verdicts[today] == NEAR_THE_LIMIT:
        text = f"{capitalised(numbers)} bombs in each set of tiles would do, and today's {today} may too."
    where_true = f"In {bots.play} {with_players([rules.players])},"
    return f"{text} {where_true} most games then see a bomb played, and most opening hands have none."


def _recommendation(own: Sequence[Row], verdicts: dict[int, str], today: int) -> list[Recommendation]:
    suiting = [count for count, verdict in verdicts.items() if verdict == SUITS]
    if not suiting or verdicts[today] not in (TOO_FEW, TOO_MANY):
        return []
    nearest, figure = (
        min(suiting, key=lambda count: abs(count - today)),
        PLAYED if verdicts[today] == TOO_FEW else DEALT,
    )
    before, after = (rows_where(own, figure=figure, bombs=count)[0] for count in (today, nearest))
    effect = f"With {before['players']} players, the {before['label']} go from {100 * before['estimate']:.0f}"
    effect += f" to {100 * after['estimate']:.0f} in 100."
    return [Recommendation(f"A set has {counted(nearest, 'bombs')}.", effect, f"A set has {counted(today, 'bombs')}.")]


def pages(request: Request, rules: Rules, grid: GridFigures, verdicts: dict[int, str]) -> list[Section]:
    bots, today, rows = request.bots, rules["bombs"], [grid_row(each, request.tolerance) for each in grid.rows]
    own = rows_where(rows, strategy=bots.main.name)
    lines = []
    for count, verdict in verdicts.items():
        cells = [cell(row_where(own, bombs=count, figure=name)) for name in _COLUMNS]
        lines.append([f"{count} (today)" if count == today else str(count), verdict, *cells])
    changes = _recommendation(own, verdicts, today)
    by_verdict = {SUITS: f"Keep {today}.", NEAR_THE_LIMIT: "Play more games before you change the number."}
    advice = by_verdict.get(verdicts[today], "Use the table to pick a number by your own taste.")
    shown: dict[str, list[object]] = {"figure": list(_COLUMNS), "strategy": [*bots.shown]}
    title, templates = "What the number of bombs changes", ("$bombs", "$level play", "$label", "bombs in a set")
    return [
        Section(
            "bomb-count",
            "How many bombs belong in the box?",
            [Finding(_answer(verdicts, rules, bots)), *not_measured(grid.lacking)],
            bots.titled(rows),
            Chart("curves", title, "", *templates, reference="fair share", only=shown),
            method=(
                f"Games of {rules.players} players. That a bomb should be in half of the games, and not in half of the"
                " hands, is a matter of taste: the table lets you draw your own lines."
            ),
            advice=changes[0].sentence if changes else advice,
            data={"bombs_in_a_set": [count for count, verdict in verdicts.items() if verdict == SUITS]},
            listing=[["bombs", "verdict", *_COLUMNS.values()], *lines],
            terms={"A set": "The tiles of one box. Larger groups put two or three sets together."}
            | {capitalised(name): meaning for name, meaning in _MEANINGS.items() if name in verdicts.values()},
            recommendations=changes,
        )
    ]
