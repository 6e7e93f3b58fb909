"""How much is luck? Each rung of the ladder against the others."""

import itertools
from collections.abc import Mapping, Sequence

from playtest.reports.findings.claims import Band, Claim, Wording
from playtest.reports.findings.prose import listed, number, with_range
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


def _findings(names: Sequence[str], matrix: Mapping[tuple[int, int], Row], tolerance: float) -> list[Finding]:
    top = len(names) - 1
    steps = {f"{names[rung]} over {names[rung - 1]}": standing_in(matrix[rung, rung - 1]) for rung in range(1, top + 1)}
    quoted, best = list(steps.items())[-1]
    if not best.decided:
        return [Finding(f"With {best.players} players, no game of {names[top]} against {names[top - 1]} had a winner.")]
    evidence = f". Against {names[top - 1]}, {names[top]} wins {best.text('would be pure luck')}."
    evidence += f" Against {names[0]} it wins {100 * matrix[top, 0]['estimate']:.1f}." * (top > 1)
    gaps = {step: each.gap for step, each in steps.items()}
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


def _contests(rules: Rules, ladder: Sequence[Player], seed: int) -> Contests:
    weights = {
        one_against(upper, lower, rules.players): _NEIGHBOUR_WEIGHT if upper == lower + 1 else 1
        for lower, upper in itertools.combinations(range(len(ladder)), 2)
    }
    return Contests.between(rules, ladder, weights, seed)


def study(request: Request, size: Size, play: Play) -> list[Section]:
    question, counts = "How much is luck?", usual_players(request.game)
    ladders = [(rules, rungs(request.bots, rules)) for rules in request.rule_sets(sorted({counts[0], counts[-1]}))]
    contests = [_contests(rules, ladder, request.seed) for rules, ladder in ladders if len(ladder) > 1]
    if not contests:
        return [Section("skill", question, [Finding("This needs two or more strategies: name them with -s.")])]
    results = play([experiment for each in contests for experiment in each.experiments.values()], size)
    matrices = [each.matrix(results) for each in contests]
    top = len(contests[0].names) - 1
    told = matrices[0][top, top - 1]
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
                for each, matrix in zip(contests, matrices, strict=True)
                for finding in _findings(each.names, matrix, request.tolerance)
            ],
            [{**row, "charted": one > others} for matrix in matrices for (one, others), row in matrix.items()],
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
