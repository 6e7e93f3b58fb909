"""The page on matches."""

from collections.abc import Sequence

from playtest.reports.findings.prose import cell, counted, with_range
from playtest.reports.findings.scales import standing_text
from playtest.reports.findings.sections import Chart, Finding, Row, Section
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.request import Request
from playtest.reports.monkey.matches.measure import MatchResult
from playtest.reports.studies.skill.judge import SKILL_PAYS
from playtest.reports.studies.skill.words import matchup_row
from playtest.simulator.model.rules import Rules


def _result(result: MatchResult, bots: Bots) -> str:
    taken = standing_text(result.standing, "would be pure luck", "takes", "matches")
    length = f" A match runs {with_range(result.games, 'games')}." if result.games else ""
    return f"Against {bots.title(result.against)} play, {bots.title(result.strategy)} play {taken}.{length}"


def _row(result: MatchResult) -> Row:
    games = result.games.row("match_games") if result.games else {}
    return {**matchup_row(result), **games, "unfinished": 1 - result.standing.decided}


def page(request: Request, rules: Rules, results: Sequence[MatchResult], told: MatchResult, verdict: str) -> Section:
    bots, title = request.bots, "How often the better player takes a match"
    rows = bots.titled([_row(each) for each in results])
    lines = [[f"{row['level']} against {row['against_level']}", cell(row), cell(row, "match_games")] for row in rows]
    return Section(
        "matches",
        "Does the better player take a match?",
        [Finding(f"A match is a series of games, played for chips until the bank is empty. {_result(told, bots)}")],
        rows,
        Chart("rows", title, "matches won in 100", "$level against $against_level", reference="pure luck"),
        method=(
            f"{rules.players} players play until the bank of {counted(rules['chips'], 'chips')} is empty."
            " Most chips wins, and equal totals share the win."
        ),
        advice="For players who want skill to tell, suggest a match." if verdict == SKILL_PAYS else "",
        listing=[["", "matches won in 100", "games in a match"], *lines],
        details=[Finding(_result(each, bots)) for each in results if each is not told],
        joins="skill",
    )
