"""Who beats whom."""

import dataclasses
import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playtest.reports.findings.prose import counted, listed
from playtest.reports.findings.scales import Scale, standing_columns, standing_text
from playtest.reports.findings.sections import Chart, Finding, Row, Section
from playtest.reports.measure.bench import Play, Results
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.contests import Contests, every_mix
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.measure.takings import contestants
from playtest.reports.statistics import ranking
from playtest.reports.statistics.rows import grouped
from playtest.reports.statistics.standings import Standing
from playtest.reports.studies.skill.words import matchup_row
from playtest.simulator.engine.player import Player
from playtest.simulator.errors import InputError
from playtest.simulator.model.rules import Rules

MAX_ENTRANTS = 12
SECONDS = 20


def _entrants(bots: Bots, rules: Rules) -> list[Player]:
    """One strategy alone meets the ladder. A strategy named twice plays as two."""
    named = list(bots.named)
    if len(named) < 2:
        named = list(
            {player.name: player for player in (*named, *bots.able(bots.roster.ladder, rules), *bots.chosen)}.values()
        )
    if not 2 <= len(named) <= MAX_ENTRANTS:
        raise InputError(f"A tournament takes 2 to {MAX_ENTRANTS} strategies, not {len(named)}: name each with -s.")
    seen: Counter[str] = Counter()
    entrants = []
    for player in named:
        seen[player.name] += 1
        entrants.append(
            dataclasses.replace(player, name=f"{player.name} #{seen[player.name]}") if seen[player.name] > 1 else player
        )
    return entrants


@dataclass(frozen=True)
class Placing:
    players: int
    rank: int
    strategy: str
    overall: Standing
    weight: float
    """This is its share of the best mix of strategies."""
    nash_average: float | None


class _RoundRobin:
    """This holds one player count's results. Every comparison goes by the gap from an even share."""

    def __init__(self, contests: Contests, results: Results) -> None:
        self._contests, self._results = contests, results
        self.names, self.players, self.matchups = contests.names, contests.players, contests.matrix(results)
        self._sides = len(next(iter(contests.experiments)))
        self._gaps = {pair: row.standing.gap for pair, row in self.matchups.items()}
        self._beats = ranking.beats(self._gaps, 0)
        cycles = ranking.cycles(self._beats, len(self.names))
        self.cycles = [[self.names[index] for index in cycle] for cycle in cycles]

    def _edges(self, members: list[int]) -> np.ndarray:
        gaps = self._gaps
        return np.array([[gaps[i, j].value - gaps[j, i].value if i != j else 0 for j in members] for i in members])

    def _mixture(self, members: list[int]) -> np.ndarray:
        def share(one: int, other: int, seats: int) -> float:
            mix = tuple(sorted([members[one]] * seats + [members[other]] * (self._sides - seats)))
            return self._contests.standing(self._results, mix, members[one]).gap.value

        if self._sides == 2:
            return ranking.nash_mixture(self._edges(members))
        return ranking.alpha_rank(share, len(members), self._sides)

    def standings(self) -> list[Placing]:
        groups = {group[0]: group for group in ranking.clone_groups(self._gaps, len(self.names), 0)}
        leaders = list(groups)
        weights = self._mixture(leaders) if len(leaders) > 1 else np.ones(1)
        # Each gap is at most a half where two sides share the wins, but reaches 1 between tables or for payouts.
        objective = next(iter(self.matchups.values())).standing.objective
        reach = 2 if objective.is_cooperative or objective.is_for_payouts else 1
        averages = (1 + self._edges(leaders) @ weights / reach) / 2
        return [
            Placing(
                self.players,
                rank,
                self.names[member],
                self._contests.overall(self._results, member),
                float(weights[leaders.index(leader)]) / len(groups[leader]),
                float(averages[leaders.index(leader)]) if self._sides == 2 else None,
            )
            for rank, tier in enumerate(ranking.rank_in_tiers(self._mixture, leaders), start=1)
            for leader in tier
            for member in groups[leader]
        ]

    def verdict(self) -> tuple[str, str]:
        """Return a title, and its detail."""
        names, beats = self.names, self._beats
        if not any(row.standing.decided for row in self.matchups.values()):
            return f"No game of {counted(self.players, 'players')} had a winner", "The strategies cannot be compared."
        for one, name in enumerate(names):
            beaten = [pair for pair in beats if pair[0] == one]
            if len(beaten) == len(names) - 1:
                narrowest = self.matchups[min(beaten, key=lambda pair: (self._gaps[pair].value, pair))]
                return (
                    f"{name} dominates with {counted(self.players, 'players')}: it beats every other strategy",
                    f"Against {narrowest.against} it {standing_text(narrowest.standing, 'would be even')}.",
                )
        unbeaten = [name for index, name in enumerate(names) if all(pair[1] != index for pair in beats)]
        detail = f"Nothing is shown to beat {listed(unbeaten)}." if unbeaten else "Each one is beaten by another."
        return f"No strategy is shown to dominate with {counted(self.players, 'players')}", detail

    def findings(self) -> list[Finding]:
        cycles = [f"There is a cycle: {' beats '.join([*cycle, cycle[0]])}." for cycle in self.cycles]
        return [Finding(text) for text in (". ".join(self.verdict()), *(cycles or ["No cycle was found."]))]

    def order(self, standings: Sequence[Placing]) -> Finding:
        tiers = [[row.strategy for row in own] for own in grouped(standings, lambda row: row.rank).values()]
        if len(tiers) == 1 and not self._beats:
            return Finding(f"With {counted(self.players, 'players')}, these games do not tell the strategies apart.")
        unproven = [
            f"{upper[0]} over {lower[0]}"
            for upper, lower in itertools.pairwise(tiers)
            if not any(
                (self.names.index(one), self.names.index(other)) in self._beats for one in upper for other in lower
            )
        ]
        order = ", then ".join(map(" = ".join, tiers))
        text = f"The ranking with {counted(self.players, 'players')}, best first: {order}."
        return Finding(f"{text} Not shown head to head: {listed(unproven)}." if unproven else text)


def _placing_row(placing: Placing) -> Row:
    keys = {"players": placing.players, "rank": placing.rank, "strategy": placing.strategy}
    return {**keys, **standing_columns(placing.overall), "weight": placing.weight, "nash_average": placing.nash_average}


def tournament(request: Request, size: Size, play: Play) -> list[Section]:
    contests = []
    for rules in request.rule_sets():
        entrants = _entrants(request.bots, rules)
        weights = dict.fromkeys(every_mix(len(entrants), contestants(rules)), 1.0)
        contests.append(Contests.between(rules, entrants, weights, request))
    results = play([experiment for each in contests for experiment in each.experiments.values()], size)
    leagues = [_RoundRobin(each, results) for each in contests]
    standings = [league.standings() for league in leagues]
    orders = [league.order(rows) for league, rows in zip(leagues, standings, strict=True)]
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
            [finding for league in leagues for finding in league.findings()],
            [matchup_row(row) for league in leagues for row in league.matchups.values()],
            Chart("grid", leagues[0].verdict()[0], *axes),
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
