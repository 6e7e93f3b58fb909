"""The page for a game that everyone wins or loses together: how often does the table win?"""

from collections.abc import Sequence

from playtest.reports.findings.badges import CASUAL, casual_beside
from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import counted, in_100, number
from playtest.reports.findings.scores import bars_by_players
from playtest.reports.findings.sections import PLAIN, RATE, Chart, Finding, Score, Section, commands
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.request import Request
from playtest.reports.measure.seats import Seating
from playtest.reports.statistics.rows import first_where, where
from playtest.reports.studies.seats.judge import Difficulty

_AXIS = "games in 100 that the table wins"


def _answer(told: Seating, seatings: Sequence[Seating], bots: Bots) -> str:
    text = f"With {counted(told.players, 'players')} and {bots.title(told.strategy)} play,"
    text += f" the table wins {in_100(told.standings[0].result)}."
    if casual := first_where(casual_beside(seatings, told.strategy), players=told.players):
        text += f" With {CASUAL} play it wins {in_100(casual.standings[0].result, '')}."
    return text


def _across_counts(difficulty: Difficulty) -> str:
    if not difficulty.matters:
        return f"The number of players changes that by at most {number(100 * difficulty.most)} wins in 100."
    hardest, easiest = counted(difficulty.hardest, "players"), counted(difficulty.easiest, "players")
    return f"It is harder with {hardest} than with {easiest}, by {in_100(difficulty.gap, 'wins')}."


def page(request: Request, seatings: Sequence[Seating], difficulty: Difficulty | None) -> Section:
    bots = request.bots
    own = where(seatings, strategy=bots.main.name)
    told = first_where(own, players=request.game.default_players) or own[0]
    findings = [Finding(f"{_answer(told, seatings, bots)} {_across_counts(difficulty) if difficulty else ''}".strip())]
    advice = "Decide how often a new table should win, and set the difficulty by casual play."
    if difficulty and difficulty.matters:
        advice += " Give each number of players a start of its own."
    rows = bots.titled(
        [
            {"players": each.players, "strategy": each.strategy, **each.standings[0].result.row(), "unit": RATE}
            for each in seatings
        ]
    )
    bars = bars_by_players(rows, bots.main.name, [each.players for each in own])
    wins = sorted(100 * each.standings[0].result.value for each in own)
    label = " to ".join(dict.fromkeys(f"{each:.0f}" for each in (wins[0], wins[-1]))) + " in 100"
    title = "How often the table wins"
    return Section(
        "win-rate",
        "How often does the table win?",
        findings,
        rows,
        Chart("bars", title, _AXIS, "$players", "$level", label_axis="players", only={"strategy": bots.shown}),
        method=(
            "Every player is the same bot, and sees only its own hand. Bots do not talk, so people who share what"
            " they hold may win more often."
        ),
        advice=advice,
        headline=True,
        listing=listing_by_players(rows, "$level play", _AXIS),
        commands=commands({"List the options that sweep can vary": request.command("show")}),
        score=Score("The table's wins", label, PLAIN, "Wins in 100", bars, level=bots.title(told.strategy)),
    )
