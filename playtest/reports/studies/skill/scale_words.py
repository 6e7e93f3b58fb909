"""The page that places a game's skill among that of the games that ship."""

from collections.abc import Sequence

from playtest.reports.findings.prose import counted
from playtest.reports.findings.sections import RATE, Chart, Finding, Row, Section
from playtest.reports.measure.bots import SLIPS
from playtest.reports.measure.request import Request
from playtest.reports.measure.yardsticks import Place, Yardstick
from playtest.reports.studies.placing import place_text
from playtest.reports.studies.skill.judge import LEAST_GAP, SkillVerdict
from playtest.simulator.batch.estimates import Estimate


def skill_text(place: Place) -> str:
    text = place_text(place, "more skill than {}", "less skill than {}", "about as much skill as {}")
    return text.replace("and less skill than", "and less than")


def _rows(title: str, players: int, figures: Sequence[Estimate], is_own: bool) -> list[Row]:
    name = f"{title}, {counted(players, 'players')}" + (" (this game)" if is_own else "")
    return [
        {"game": name, "its_players": players, "slips": f"1 in {slips}", **figure.row(), "unit": RATE, "reference": 0.5}
        for slips, figure in zip(SLIPS, figures, strict=True)
    ]


def pages(request: Request, judged: Sequence[SkillVerdict], others: Sequence[Yardstick]) -> list[Section]:
    placed = [each for each in judged if each.place]
    if not placed:
        return []
    games = [_rows(request.game.title, each.ladder.told.players, each.on_the_scale, True) for each in placed]
    games += [_rows(each.title, each.players, each.skill, False) for each in others]
    games.sort(key=lambda rows: -sum(row["estimate"] for row in rows))
    findings: list[Finding] = []
    for each in placed:
        assert each.place
        text = f"With {counted(each.ladder.told.players, 'players')}, going by what careless choices cost,"
        text += f" among our example games it takes {skill_text(each.place)}."
        if not findings:
            text += " That does not say how hard its best moves are to find."
        findings.append(Finding(text))
    chart = Chart(
        "rows",
        "How much slips are punished, in this game and in others",
        "duels in 100 that the best bot wins",
        "$game",
        "if $slips of the rival's choices is a slip",
        reference="pure luck",
    )
    method = (
        "Every game is measured alike: its best bot plays itself, with a share of the rivals' choices made at random."
        " With more than two sides, the result is turned into that of a duel. A game takes more skill than another only"
        " if at least two of the three handicaps surely put it over"
        f" {100 * LEAST_GAP:g} duels in 100 ahead, and none says otherwise. Slips stand for careless"
        " play. They do not show how hard the best moves are to find."
    )
    rows = [row for own in games for row in own]
    terms = {
        "A slip": "A choice that is made at random.",
        "A duel": "A game of one against one. Results with more players are turned into that, so that games compare.",
        "The other games": "They are examples that come with this program, and were measured in the same way.",
    }
    question = "How does its skill compare with other games?"
    return [Section("skill-scale", question, findings, rows, chart, method, terms=terms)]
