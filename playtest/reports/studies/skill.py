"""How much is luck? Each rung of the ladder against the others."""

import itertools

from playtest.reports.catalogue import usual_players
from playtest.reports.contests import Contests, one_among
from playtest.reports.findings import DEPENDS, HOLDS, UNCONFIRMED, Chart, Finding, Section
from playtest.reports.lab import Lab
from playtest.reports.prose import fair_share, in_100, listed
from playtest.simulator.player import Player
from playtest.simulator.rules import Rules


def rungs(lab: Lab, rules: Rules) -> list[Player]:
    """The strategies named, weakest first; one alone joins the ladder at the top."""
    named = {player.name: player for player in lab.request.strategies}
    if len(named) > 1:
        return list(named.values())
    return list(({player.name: player for player in lab.able(lab.roster.ladder, rules)} | named).values())


def _findings(lab: Lab, contest: Contests) -> list[Finding]:
    names, matrix, fair = contest.names, contest.matrix(), 1 / contest.players
    top = len(names) - 1
    steps = {f"{names[rung]} over {names[rung - 1]}": matrix[rung, rung - 1] + -fair for rung in range(1, len(names))}
    text = (
        f"With {contest.players} players, {names[top]} wins {in_100(matrix[top, top - 1])} against {names[top - 1]}"
        + (f" and {100 * matrix[top, 0].value:.1f} against {names[0]}" if top > 1 else "")
        + f"; pure luck would give {fair_share(contest.players)}."
    )
    edges = listed([f"{step} {100 * edge.value:+.1f}" for step, edge in steps.items()])
    luck = (1 - matrix[top, top - 1].value) / (1 - fair)
    status, because = HOLDS if len(steps) > 1 else UNCONFIRMED, "Each rung beats the one below."
    for sign, outcome, words in (
        (0, UNCONFIRMED, "More games are needed to show"),
        (-1, DEPENDS, "The ladder is upside down for"),
    ):
        if found := [step for step, edge in steps.items() if edge.sign == sign]:
            status, because = outcome, f"{words} {listed(found)}."
    return [
        Finding(text, status, because),
        Finding(
            f"Extra wins in 100 for each step up: {edges}. Between the top two it is as if luck decided"
            f" {100 * min(luck, 1):.0f} games in 100 and skill the rest."
        ),
    ]


def study(lab: Lab, seconds: float) -> list[Section]:
    contests = []
    counts = usual_players(lab.game)
    for rules in lab.tables(sorted({counts[0], counts[-1]})):
        ladder = rungs(lab, rules)
        pairs = itertools.combinations(range(len(ladder)), 2)
        contests.append(
            Contests(lab, rules, ladder, [one_among(upper, lower, rules.players) for lower, upper in pairs])
        )
        for rung in range(1, len(ladder)):  # neighbours are the closest, so they need the most games
            contests[-1].experiments[one_among(rung, rung - 1, rules.players)].weight *= 5
    question = "How much is luck?"
    if len(contests[0].names) < 2:
        return [Section("skill", question, [Finding("This needs two or more strategies: name them with -s.")])]
    lab.play([experiment for contest in contests for experiment in contest.experiments.values()], seconds)
    first, top = contests[0], len(contests[0].names) - 1
    best = 100 * first.matrix()[top, top - 1].value
    title = (
        f"With {first.players} players, {first.names[top]} wins {best:.0f} games in 100 against {first.names[top - 1]}"
    )
    return [
        Section(
            "skill",
            question,
            [finding for contest in contests for finding in _findings(lab, contest)],
            [
                {**row, "charted": contest.names.index(row["strategy"]) > contest.names.index(row["against"])}
                for contest in contests
                for row in contest.matrix_rows()
            ],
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
                "One bot plays a table of another, taking every seat of every deal."
                " People may be better than the best bot, so the room for skill is at least this large."
            ),
            headline=True,
        )
    ]
