"""The page that places a game's skill among that of the games that ship."""

from collections.abc import Sequence

from playtest.reports.findings.prose import counted, listed, with_range
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section
from playtest.reports.measure.bots import SLIPS
from playtest.reports.measure.request import Request
from playtest.reports.measure.yardsticks import Place, Yardstick
from playtest.reports.studies.placing import place_text
from playtest.reports.studies.skill.judge import SkillVerdict
from playtest.simulator.batch.estimates import Estimate


def skill_text(place: Place) -> str:
    text = place_text(place, "more skill than {}", "less skill than {}", "about as much skill as {}")
    return text.replace("and less skill than", "and less than")


def _rows(title: str, players: int, figures: Sequence[Estimate], is_own: bool) -> list[Row]:
    name = f"{title}, {counted(players, 'players')}" + (" (this game)" if is_own else "")
    return [
        {"game": name, "players": players, "slips": f"1 in {slips}", **figure.row(), "unit": RATE, "reference": 0.5}
        for slips, figure in zip(SLIPS, figures, strict=True)
    ]


def pages(request: Request, judged: Sequence[SkillVerdict], others: Sequence[Yardstick]) -> list[Section]:
    placed = [each for each in judged if each.place]
    if not placed:
        return []
    games = [_rows(request.game.title, each.ladder.told.players, each.on_the_scale, True) for each in placed]
    games += [_rows(each.title, each.players, each.skill, False) for each in others]
    games.sort(key=lambda rows: -sum(row["estimate"] for row in rows))
    findings = []
    for each in placed:
        assert each.place
        figures = [with_range(figure * 100, places=0) for figure in each.on_the_scale]
        text = f"With {counted(each.ladder.told.players, 'players')}, it takes {skill_text(each.place)}. Against a"
        text += f" player who slips once in {listed(SLIPS, joint='or')} choices, the best bot wins"
        text += f" {listed(figures, joint='or')} duels in 100. If only luck counted, it would win 50."
        findings.append(Finding(text))
    chart = Chart(
        "rows",
        "How much slips are punished, in this game and in others",
        "duels in 100 that the best bot wins",
        "$game",
        "a rival who slips $slips",
        reference="pure luck",
    )
    method = (
        "Every game is measured alike: its best bot plays itself, with a share of the rivals' choices made at random."
        " With more than two sides, the result is turned into that of a duel. A game takes more skill than another only"
        " if at least two of the three handicaps clearly say so, and none says otherwise. Slips stand for careless"
        " play. They do not show how hard the best moves are to find."
    )
    rows = [row for own in games for row in own]
    return [Section("skill-scale", "How does its skill compare with other games?", findings, rows, chart, method)]
