"""How much is luck? Each rung of the ladder against the others."""

import dataclasses
import itertools
from collections.abc import Callable, Sequence

from playtest.reports.findings.claims import Band, Claim, Wording
from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import number, wins
from playtest.reports.findings.sections import PLAIN, Bar, Chart, Finding, Row, Score, Section, rows_where
from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.contests import Contests, one_against
from playtest.reports.measure.fairness import standing_in
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.catalogue import usual_players
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

_NEIGHBOUR_WEIGHT = 5  # neighbours are the closest, so they need the most games
_COUNTER_WEIGHT = 10
STEP_UP = Wording(
    "pays", "does not pay: the higher rung loses", "matters little", "may or may not pay enough to matter"
)
EDGE = "The edge in 100"
_MOSTLY = 0.6
_ADVICE = {
    "Mostly luck": "Pitch it as a game that a newcomer can win.",
    "Mostly skill": "Pitch it as a game that rewards practice, and give newcomers some tips.",
    "Luck and skill": "Pitch it as a game in which practice tells, but anyone can win.",
    "Not clear yet": "Play more games before you say how much skill there is.",
}


def rungs(bots: Bots, rules: Rules) -> list[Player]:
    """The strategies named, weakest first; one alone joins the ladder at the top."""
    if len(bots.chosen) > 1:
        return bots.chosen
    ladder = [*bots.at_hand(bots.roster.ladder, rules), *bots.chosen]
    return list({player.name: player for player in ladder}.values())


def _luck(row: Row) -> Estimate | None:
    """The share of games that might as well be drawn by lot, if the better player won all the rest."""
    told = standing_in(row)
    return ((told.share * -1 + 1) * (1 / (1 - told.even))).within(0, 1) if told.gap.sign > 0 else None


def _pair(row: Row) -> str:
    return f"{row['level']} over {row['against_level']}"


def _finding(steps: Sequence[Row], told: Row, tolerance: float) -> Finding:
    """Of one player count."""
    better, weaker, standing = told["level"], told["against_level"], standing_in(told)
    if not standing.decided:
        return Finding(f"With {told['players']} players, no game of {better} against {weaker} had a winner.")
    evidence = f". Against {weaker} play, {better} play wins {standing.text('would be pure luck')}."
    gaps, subject = (
        {_pair(row): standing_in(row).gap for row in (*steps, told)},
        f"With {told['players']} players, more skill",
    )
    return Claim(subject, STEP_UP, gaps, _pair(told), Band.around(tolerance), evidence, quantity=EDGE).finding()


def _verdict(told: Row) -> str:
    if not (luck := _luck(told)):
        return "Not clear yet"
    return "Mostly luck" if luck.low > _MOSTLY else "Mostly skill" if luck.high < 1 - _MOSTLY else "Luck and skill"


def _score(told: Sequence[Row]) -> Score:
    first, luck = told[0], _luck(told[0])
    text = f"With {first['players']} players, {first['level']} play is not shown to beat {first['against_level']} play."
    if luck:
        text = (
            f"When {first['level']} play meets {first['against_level']} play with {first['players']} players, it is as"
        )
        text += f" if luck decided {number(100 * luck.value, 0)} games in 100."
    bars = [Bar(f"{row['players']} players", 100 * row["estimate"], None, 100 * row["fair_share"]) for row in told]
    caption = f"Wins in 100 against {first['against_level']} play"
    return Score("Luck or skill", _verdict(first), PLAIN, text, caption, bars, "pure luck", first["level"])


def _ladder_contests(rules: Rules, ladder: Sequence[Player], request: Request) -> Contests:
    weights = {
        one_against(upper, lower, rules.players): _NEIGHBOUR_WEIGHT if upper == lower + 1 else 1
        for lower, upper in itertools.combinations(range(len(ladder)), 2)
    }
    return Contests.between(rules, ladder, weights, request)


def _lone_contest(rules: Rules, one: Player, others: Player, weight: float, request: Request) -> Contests:
    return Contests.between(rules, [one, others], {one_against(0, 1, rules.players): weight}, request, one.name)


def _counter_finding(row: Row) -> Finding:
    return Finding(
        f"With {row['players']} players, a bot trained only to beat {row['against_level']} play gains"
        f" {wins(standing_in(row).gap)} over an even share."
    )


def beaten_warning(title: str, gain: str) -> str:
    return (
        f"Warning: {title} play can be beaten, by {gain}. It may lack a bluff or a plan that this game rewards, so"
        " expert people could get other figures."
    )


def outplayed_warning(rows: Sequence[Row], bots: Bots, gap_of: Callable[[Row], Estimate]) -> str:
    """With a space before it, if a learned bot that is quoted as the best surely loses to one below it."""
    own = rows_where(rows, strategy=bots.main.name) if bots.main.name == bots.roster.learned else []
    return "".join(
        f" Warning: {row['level']} play loses to {row['against_level']} play here, so its figures may not be those of"
        " good players. Train it for longer."
        for row in [row for row in own if gap_of(row).sign < 0 and row["against"] != bots.roster.perfect][:1]
    )


def _counter_warning(counters: Sequence[Row], tolerance: float) -> str:
    beaten = [row for row in counters if standing_in(row).gap.low > tolerance]
    return "".join(f" {beaten_warning(row['against_level'], wins(standing_in(row).gap))}" for row in beaten[:1])


def study(request: Request, size: Size, play: Play) -> list[Section]:
    question, counts, bots = "How much is luck?", usual_players(request.game), request.bots
    ladders = [(rules, rungs(bots, rules)) for rules in request.rule_sets(sorted({counts[0], counts[-1]}))]
    ladders = [(rules, ladder) for rules, ladder in ladders if len(ladder) > 1]
    if not ladders:
        return [Section("skill", question, [Finding("This needs two or more strategies: name them with -s.")])]
    contests = [_ladder_contests(rules, ladder, request) for rules, ladder in ladders]
    casuals = [_lone_contest(rules, bots.main, each, 1, request) for rules, _ in ladders for each in bots.beside]
    counter = [bots.load(bots.roster.counter)] if bots.roster.counter and bots.main.name == bots.roster.learned else []
    counters = [
        _lone_contest(rules, each, bots.main, _COUNTER_WEIGHT, request) for rules, _ in ladders for each in counter
    ]
    results = play([one for each in (*contests, *casuals, *counters) for one in each.experiments.values()], size)
    matrices = [each.matrix(results) for each in contests]
    ladder = bots.titled(
        [{**row, "charted": one == others + 1} for each in matrices for (one, others), row in each.items()]
    )
    casual_rows, counter_rows = (
        bots.titled([{**each.matrix(results)[0, 1], "charted": True} for each in kind]) for kind in (casuals, counters)
    )
    steps = [rows_where(ladder, charted=True, players=each.players) for each in contests]
    told = casual_rows or [each[-1] for each in steps]
    answer, *details = (_finding(*each, request.tolerance) for each in zip(steps, told, strict=True))
    counter_findings, rows = [_counter_finding(row) for row in counter_rows], [*ladder, *casual_rows, *counter_rows]
    pair, axis, score = "$level against $against_level", "wins in 100 games", _score(told)
    warning = outplayed_warning(ladder, bots, lambda row: standing_in(row).gap)
    score = dataclasses.replace(score, text=score.text + warning + _counter_warning(counter_rows, request.tolerance))
    title = "How often each kind of player beats the one below"
    return [
        Section(
            "skill",
            question,
            [Finding(f"{score.verdict}. {score.text}"), answer, *counter_findings[:1]],
            rows,
            Chart("rows", title, axis, pair, panel="$players players", reference="pure luck", only={"charted": [True]}),
            method=(
                "One bot plays copies of another, taking every seat of every deal. Bots that you name are taken to be"
                " in order, weakest first. People may be better than the best bot, and leave more room for skill."
            ),
            advice=_ADVICE[score.verdict],
            headline=True,
            listing=listing_by_players(rows_where(rows, charted=True), pair, axis),
            details=[*details, *counter_findings[1:]],
            score=score,
        )
    ]
