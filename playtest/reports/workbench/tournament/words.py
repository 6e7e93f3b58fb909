"""The pages on who beats whom."""

import itertools
from collections.abc import Sequence

from playtest.reports.findings.prose import counted, listed
from playtest.reports.findings.scales import Scale, standing_columns, standing_text
from playtest.reports.findings.sections import Chart, Finding, Row, Section
from playtest.reports.measure.request import Request
from playtest.reports.statistics.rows import grouped
from playtest.reports.studies.skill.words import matchup_row
from playtest.reports.workbench.tournament.judge import Placing, RoundRobin


def _verdict(league: RoundRobin) -> tuple[str, str]:
    """Return a title, and its detail."""
    names, beats = league.names, league.beats
    if not any(row.standing.decided for row in league.matchups.values()):
        return f"No game of {counted(league.players, 'players')} had a winner", "The strategies cannot be compared."
    for one, name in enumerate(names):
        beaten = [pair for pair in beats if pair[0] == one]
        if len(beaten) == len(names) - 1:
            narrowest = league.matchups[min(beaten, key=lambda pair: (league.gaps[pair].value, pair))]
            return (
                f"{name} dominates with {counted(league.players, 'players')}: it beats every other strategy",
                f"Against {narrowest.against} it {standing_text(narrowest.standing, 'would be even')}.",
            )
    unbeaten = [name for index, name in enumerate(names) if all(pair[1] != index for pair in beats)]
    detail = f"Nothing is shown to beat {listed(unbeaten)}." if unbeaten else "Each one is beaten by another."
    return f"No strategy is shown to dominate with {counted(league.players, 'players')}", detail


def _findings(league: RoundRobin) -> list[Finding]:
    cycles = [f"There is a cycle: {' beats '.join([*cycle, cycle[0]])}." for cycle in league.cycles]
    return [Finding(text) for text in (". ".join(_verdict(league)), *(cycles or ["No cycle was found."]))]


def _order(league: RoundRobin, standings: Sequence[Placing]) -> Finding:
    tiers = [[row.strategy for row in own] for own in grouped(standings, lambda row: row.rank).values()]
    if len(tiers) == 1 and not league.beats:
        return Finding(f"With {counted(league.players, 'players')}, these games do not tell the strategies apart.")
    unproven = [
        f"{upper[0]} over {lower[0]}"
        for upper, lower in itertools.pairwise(tiers)
        if not any(
            (league.names.index(one), league.names.index(other)) in league.beats for one in upper for other in lower
        )
    ]
    order = ", then ".join(map(" = ".join, tiers))
    text = f"The ranking with {counted(league.players, 'players')}, best first: {order}."
    return Finding(f"{text} Not shown head to head: {listed(unproven)}." if unproven else text)


def _placing_row(placing: Placing) -> Row:
    keys = {"players": placing.players, "rank": placing.rank, "strategy": placing.strategy}
    return {**keys, **standing_columns(placing.overall), "weight": placing.weight, "nash_average": placing.nash_average}


def pages(request: Request, leagues: Sequence[RoundRobin]) -> list[Section]:
    standings = [league.standings() for league in leagues]
    orders = [_order(league, rows) for league, rows in zip(leagues, standings, strict=True)]
    panel, ranked = "$players players", [_placing_row(row) for rows in standings for row in rows]
    objective = request.game.objective
    noun, figure, axis = objective.side_noun, "win rate", "wins in 100 games"
    if objective.is_for_payouts:
        figure, axis = "gain", f"extra {Scale(objective).noun}"
    rivals = "beside a table of" if objective.is_cooperative else "against copies of"
    order = "on the same deals" if objective.is_cooperative else "over every seat order"
    axes = (axis, "$against", "$strategy", panel, rivals, f"one {noun} using")
    return [
        Section(
            "tournament",
            "Who beats whom?",
            [finding for league in leagues for finding in _findings(league)],
            [matchup_row(row) for league in leagues for row in league.matchups.values()],
            Chart("grid", _verdict(leagues[0])[0], *axes),
            method=f"Each square is the {figure} of one {noun} of its row {rivals} its column, {order}.",
            data={"cycles": [cycle for league in leagues for cycle in league.cycles], "ranking": ranked},
        ),
        Section(
            "ranking",
            "Which strategy is best?",
            orders,
            ranked,
            Chart(
                "rows",
                orders[0].text.rstrip("."),
                f"{axis}, against all comers",
                "$strategy",
                panel=panel,
                reference="fair share",
            ),
            method=(
                f"The average {figure} depends on who else entered; the ranking, which rests on the decided games,"
                " does not change when a strategy enters twice. Strategies share a rank if the games cannot tell them"
                " apart, or if they beat each other in a ring."
            ),
        ),
    ]
