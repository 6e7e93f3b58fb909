"""How much is luck? Each rung of the ladder against the others."""

import itertools
from collections.abc import Mapping, Sequence

from playtest.reports.findings.claims import CASUAL, Band, Claim, Wording
from playtest.reports.findings.prose import listed, number, wins, with_range
from playtest.reports.findings.sections import Chart, Finding, Row, Section
from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.contests import Contests, one_against
from playtest.reports.measure.fairness import standing_in
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.studies.catalogue import usual_players
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

_NEIGHBOUR_WEIGHT = 5  # neighbours are the closest, so they need the most games
_COUNTER_WEIGHT = 10
STEP_UP = Wording(
    "pays", "does not pay: the higher rung loses", "matters little", "may or may not pay enough to matter"
)
EDGE = "The edge in 100"


def rungs(bots: Bots, rules: Rules) -> list[Player]:
    """The strategies named, weakest first; one alone joins the ladder at the top."""
    if len(bots.chosen) > 1:
        return bots.chosen
    ladder = [*bots.able(bots.roster.ladder, rules), *bots.chosen]
    return list({player.name: player for player in ladder}.values())


def _findings(
    names: Sequence[str], matrix: Mapping[tuple[int, int], Row], casual: Row | None, tolerance: float
) -> list[Finding]:
    """If the best bot also met casual players, that is the one to quote."""
    top = len(names) - 1
    steps = {f"{names[rung]} over {names[rung - 1]}": standing_in(matrix[rung, rung - 1]) for rung in range(1, top + 1)}
    quoted, best = list(steps.items())[-1]
    if not best.decided:
        return [Finding(f"With {best.players} players, no game of {names[top]} against {names[top - 1]} had a winner.")]
    evidence = f". Against {names[top - 1]}, {names[top]} wins {best.text('would be pure luck')}."
    gaps = {step: each.gap for step, each in steps.items()}
    if casual:
        quoted, told = f"{casual['strategy']} over {CASUAL}", standing_in(casual)
        gaps[quoted] = told.gap
        evidence = f". Against {CASUAL}, {casual['strategy']} wins {told.text('would be pure luck')}."
        evidence += f" Against {names[top - 1]}, {names[top]} wins {100 * best.wins.value:.1f}."
    elif top > 1:
        evidence += f" Against {names[0]} it wins {100 * matrix[top, 0]['estimate']:.1f}."
    claim = Claim(
        f"With {best.players} players, more skill",
        STEP_UP,
        gaps,
        quoted,
        Band.around(tolerance),
        evidence,
        quantity=EDGE,
    )
    edges = [f"{step} {number(100 * each.gap.value, signed=True)}" for step, each in steps.items() if each.decided]
    text = f"Extra wins in 100 decided games for each step up: {listed(edges)}."
    if best.gap.sign > 0:
        luck = (best.share * -1 + 1) * (100 / (1 - best.even))
        text += (
            f" Between the top two it is as if luck decided {with_range(luck, places=0)} in 100, and skill the rest."
        )
    return [claim.finding(), Finding(text)]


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
        f"With {row['players']} players, a bot trained only to beat {row['against']} gains"
        f" {wins(standing_in(row).gap)} over an even share."
    )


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
    casual_rows, counter_rows = ([each.matrix(results)[0, 1] for each in kind] for kind in (casuals, counters))
    top = len(contests[0].names) - 1
    told = casual_rows[0] if casual_rows else matrices[0][top, top - 1]
    title = (
        f"With {told['players']} players, {told['strategy']} wins {100 * told['estimate']:.0f} in 100"
        f" against {told['against']}"
    )
    return [
        Section(
            "skill",
            question,
            [
                finding
                for each, matrix, casual in itertools.zip_longest(contests, matrices, casual_rows)
                for finding in _findings(each.names, matrix, casual, request.tolerance)
            ]
            + [_counter_finding(row) for row in counter_rows],
            [{**row, "charted": one > others} for matrix in matrices for (one, others), row in matrix.items()]
            + [{**row, "charted": True} for row in (*casual_rows, *counter_rows)],
            Chart(
                "rows",
                title,
                "wins in 100 games",
                "$strategy against $against",
                panel="$players players",
                reference="pure luck",
                only={"charted": [True]},
            ),
            method=(
                "One bot plays copies of another, taking every seat of every deal. Bots that you name are taken to be"
                " in order, weakest first. People may be better than the best bot, and leave more room for skill."
            ),
            headline=True,
        )
    ]
