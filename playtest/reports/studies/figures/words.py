"""The page of the author's own figures."""

from collections.abc import Sequence
from typing import Any

from playtest.reports.findings.prose import capitalised, cell, counted, in_100, listed, number, with_range
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section, row_where, rows_where
from playtest.reports.measure.request import Request
from playtest.reports.statistics.intervals import apart
from playtest.reports.statistics.rows import first_where, grouped, where
from playtest.reports.studies.figures.measure import EVERYONE, LOSERS, WINNERS, OwnFigure
from playtest.reports.studies.headlines.words import figure_row
from playtest.simulator.model.declaration import Game

_QUESTION = "What do the game's own figures come to?"


def _ending_findings(own: Sequence[OwnFigure], game: Game) -> list[str]:
    texts = {each.column: each.text for each in game.reasons}
    endings = sorted(where(own, unit=RATE), key=lambda each: -each.estimate.value)
    met = [f"{in_100(each.estimate)} end because {texts[each.figure]}" for each in endings if each.estimate.value]
    unmet = [texts[each.figure] for each in endings if not each.estimate.value]
    sentences = [f"{listed(met)}."] if met else []
    if unmet:
        sentences.append(f"No game ended because {listed(unmet, joint='or because')}.")
    return sentences


def _number_finding(name: str, groups: Sequence[OwnFigure]) -> str:
    whole, winners, losers = (first_where(groups, group=each) for each in (EVERYONE, WINNERS, LOSERS))
    if not whole:
        return f"No game recorded '{name}'."
    text = f"'{name}' averages {with_range(whole.estimate, places=2)}, and ran from {whole.least:,} to {whole.most:,}."
    if winners and losers and apart(winners.estimate, losers.estimate).sign:
        text += f" It is {number(winners.estimate.value, 2)} for winners,"
        text += f" and {number(losers.estimate.value, 2)} for losers."
    return text


def _findings(own: Sequence[OwnFigure], players: int, request: Request) -> list[Finding]:
    game = request.game
    first, *others = [
        *_ending_findings(own, game),
        *(_number_finding(each.name, where(own, figure=each.column)) for each in game.recorded),
    ]
    opening = f"In {request.bots.play} with {counted(players, 'players')}, {first.replace('No game', 'no game', 1)}"
    return [Finding(opening), *(Finding(capitalised(text)) for text in others)]


def _listing(rows: Sequence[Row], request: Request) -> list[list[str]]:
    levels, lines = list(dict.fromkeys(row["strategy"] for row in rows)), []
    for (players, _, group), own in grouped(rows, lambda row: (row["players"], row["figure"], row["group"])).items():
        label = own[0]["label"] + (
            ", in 100" if own[0]["unit"] == RATE else "" if group == EVERYONE else f" for {group}"
        )
        lines.append([label, str(players), *(cell(row_where(own, strategy=level), places=2) for level in levels)])
    return [["figure", "players", *(f"{request.bots.title(level)} play" for level in levels)], *lines]


def page(request: Request, found: Sequence[OwnFigure]) -> Section:
    bots, own = request.bots, where(found, strategy=request.bots.main.name)
    counts = [rules.players for rules in request.rule_sets()]
    findings = [each for count in counts for each in _findings(where(own, players=count), count, request)]
    rows = bots.titled(
        [figure_row(each) | {"group": each.group, "least": each.least, "most": each.most} for each in found]
    )
    for row in rows:
        row["axis"] = "games in 100" if row["unit"] == RATE else row["label"]
        row["across"] = row["label"].removeprefix("games that end because ") if row["unit"] == RATE else row["group"]
    only: dict[str, list[Any]] = {"players": counts[:1], "strategy": bots.shown}
    chart = Chart(
        "rows",
        f"The game's own figures, with {counted(counts[0], 'players')}",
        "",
        "$across",
        "$level",
        "$axis",
        only=only,
    )
    return Section(
        "figures",
        _QUESTION,
        findings,
        rows,
        chart if rows_where(rows, players=counts[0]) else None,
        "An average is over the games and the players that recorded the figure. What winners have more of may come of"
        " being ahead, rather than cause it.",
        "See whether these figures are what you meant them to be.",
        listing=_listing(rows, request),
    )
