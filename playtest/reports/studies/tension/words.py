"""The page on whether a game stays open."""

from collections.abc import Sequence

from playtest.reports.findings.prose import counted, in_100, with_players
from playtest.reports.findings.sections import BAD, GOOD, PLAIN, RATE, Bar, Chart, Finding, Row, Score, Section
from playtest.reports.measure.figures import FigureValue
from playtest.reports.measure.request import Request
from playtest.reports.studies.headlines.words import figure_row
from playtest.reports.studies.placing import place_text
from playtest.reports.studies.tension.judge import EARLY, LATE, MIDWAY, MOSTLY_OPEN, TensionVerdict
from playtest.reports.studies.tension.measure import SURE, TENTHS, Tension

_QUESTION = "Does a game stay open until the end?"
_TONES = {EARLY: BAD, MIDWAY: PLAIN, MOSTLY_OPEN: PLAIN, LATE: GOOD}
_ADVICE = {
    EARLY: "End the game sooner, or give those who are behind a way back.",
    MIDWAY: "If losers tire of the last part, end the game a little sooner.",
    MOSTLY_OPEN: "Change nothing, unless losers tire of the last part.",
    LATE: "Leave the ending as it is: the result stays open for most of the game.",
}
_CURVE = "winners_chance"


def _rows(found: Tension) -> list[Row]:
    figures = [
        ("decided", "share of the game played when it is decided", found.decided, RATE),
        ("comeback", "games that the leader at half time loses", found.comeback, RATE),
        ("hopeless", "share of the game for which a loser has no hope", found.hopeless, RATE),
        ("hopeless_turns", "turns for which a loser has no hope", found.hopeless_turns, "turns"),
        ("upset", "games lost by the first side that seemed sure to win", found.upset, RATE),
    ]
    rows = [
        figure_row(FigureValue(found.players, found.strategy, name, label, estimate, unit))
        for name, label, estimate, unit in figures
        if estimate
    ]
    for tenth, chance in enumerate(found.winners_chances):
        value = FigureValue(found.players, found.strategy, _CURVE, "the winner's chance", chance, RATE)
        rows.append({**figure_row(value), "played": 100 * tenth // TENTHS, "axis": "the winner's chance, in 100"})
    return rows


def _answer(found: Tension, play: str) -> str:
    share, low, high = (f"{100 * end:.0f}" for end in (found.decided.value, found.decided.low, found.decided.high))
    share += "%" if low == high else f"% ({low} to {high})"
    return (
        f"In {play} {with_players([found.players])}, the result is clear, on average, once {share} of a game is played."
    )


def _findings(judged: TensionVerdict, request: Request) -> list[Finding]:
    found, game = judged.found, request.game
    texts = [f"{judged.verdict}. {_answer(found, f'{request.bots.title(found.strategy)} play')}"]
    if place := place_text(judged.place, "later than in {}", "sooner than in {}", "about as late as in {}"):
        texts.append(f"Among our example games, the result is clear {place}.")
    if game.objective.is_cooperative:
        texts.append(f"The result that looks likelier at half time fails to come in {in_100(found.comeback)}.")
    else:
        texts.append(f"Whoever leads at half time goes on to lose {in_100(found.comeback)}.")
        texts.append(f"On average, a loser has next to no hope for the last {found.hopeless.value:.0%} of a game.")
    if judged.is_overconfident and found.upset:
        texts.append(
            f"The bot calls games too soon: its first sure winner loses {in_100(found.upset)}. So take these figures"
            " as rough."
        )
    return list(map(Finding, texts))


def pages(request: Request, judged: Sequence[TensionVerdict]) -> list[Section]:
    if not judged:
        text = "Not measured: no game had a single winner whose chances the bot could follow."
        return [Section("tension", _QUESTION, [Finding(text)])]
    first = judged[0]
    chart = Chart(
        "curves",
        "How soon the winner shows",
        "the winner's chance, in 100",
        "$played",
        "$players players",
        label_axis="share of the game played, in %",
        only={"figure": [_CURVE]},
    )
    method = (
        "As each turn or round begins, the best bot gives each side's chance of winning, with every hand in view."
        " A game is decided once the winner's chance stays at"
        f" {100 * SURE:g} in 100 or more. A side has next to no hope once its chance stays under a tenth of an even"
        " one. The leader is the side with the best chance. Draws and shared wins are left out."
    )
    bars = [Bar(counted(each.found.players, "players"), 100 * each.found.decided.value, None, 100) for each in judged]
    caption, level = "Share of a game before the result is clear, in %", request.bots.title(first.found.strategy)
    score = Score("Tension", first.verdict, _TONES[first.verdict], caption, bars, "the end", level)
    findings = [finding for each in judged for finding in _findings(each, request)]
    rows = [row for each in judged for row in _rows(each.found)]
    terms = {
        "Clear": f"From then on, the best bot gives the winner a chance of at least {100 * SURE:g} in 100. It sees"
        " every hand, so people may feel that a game is open for longer.",
        "The chart": "It is an average of all the games. Some stay open to the last turn, which holds the line down.",
    }
    return [
        Section(
            "tension",
            _QUESTION,
            findings,
            rows,
            chart,
            method,
            _ADVICE[first.verdict],
            True,
            terms=terms,
            score=score,
        )
    ]
