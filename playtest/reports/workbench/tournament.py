"""Who beats whom."""

import dataclasses
import itertools
from collections import Counter
from collections.abc import Sequence

import numpy as np

from playtest.reports.findings.prose import listed
from playtest.reports.findings.sections import Chart, Finding, Row, Section, rows_where
from playtest.reports.measure.bench import Play, Results
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.contests import Contests, every_mix
from playtest.reports.measure.fairness import fair_share, standing_in
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics import ranking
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


class _Outcome:
    """One player count's results, all in shares of the decided games."""

    def __init__(self, contests: Contests, results: Results) -> None:
        self._contests, self._results = contests, results
        self.names, self.players, self.rows = contests.names, contests.players, contests.matrix(results)
        self._shares = {pair: standing_in(row).share for pair, row in self.rows.items()}
        self._even = fair_share(1.0, self.players)
        self._beats = ranking.beats(self._shares, self._even)
        cycles = ranking.cycles(self._beats, len(self.names))
        self.cycles = [[self.names[index] for index in cycle] for cycle in cycles]

    def _edges(self, members: list[int]) -> np.ndarray:
        shares = self._shares
        return np.array([[shares[i, j].value - shares[j, i].value if i != j else 0 for j in members] for i in members])

    def _mixture(self, members: list[int]) -> np.ndarray:
        def share(one: int, other: int, seats: int) -> float:
            mix = tuple(sorted([members[one]] * seats + [members[other]] * (self.players - seats)))
            return self._contests.standing(self._results, mix, members[one]).share.value

        if self.players == 2:
            return ranking.nash_mixture(self._edges(members))
        return ranking.alpha_rank(share, len(members), self.players)

    def standings(self) -> list[Row]:
        groups = {group[0]: group for group in ranking.clone_groups(self._shares, len(self.names), self._even)}
        leaders = list(groups)
        weights = self._mixture(leaders) if len(leaders) > 1 else np.ones(1)
        averages = (1 + self._edges(leaders) @ weights) / 2
        return [
            {
                "players": self.players,
                "rank": rank,
                "strategy": self.names[member],
                **self._contests.overall(self._results, member).row(),
                "weight": float(weights[leaders.index(leader)]) / len(groups[leader]),
                "nash_average": float(averages[leaders.index(leader)]) if self.players == 2 else None,
            }
            for rank, tier in enumerate(ranking.rank_in_tiers(self._mixture, leaders), start=1)
            for leader in tier
            for member in groups[leader]
        ]

    def verdict(self) -> tuple[str, str]:
        """A title, and its detail."""
        names, beats = self.names, self._beats
        if not any(row["no_winner"] < 1 for row in self.rows.values()):
            return f"No game of {self.players} players had a winner", "The strategies cannot be compared."
        for one, name in enumerate(names):
            beaten = [pair for pair in beats if pair[0] == one]
            if len(beaten) == len(names) - 1:
                narrowest = self.rows[min(beaten, key=lambda pair: (self._shares[pair].value, pair))]
                return (
                    f"{name} dominates with {self.players} players: it beats every other strategy",
                    f"Against {narrowest['against']} it wins {standing_in(narrowest).text('would be even')}.",
                )
        unbeaten = [name for index, name in enumerate(names) if all(pair[1] != index for pair in beats)]
        detail = f"Nothing is shown to beat {listed(unbeaten)}." if unbeaten else "Each one is beaten by another."
        return f"No strategy is shown to dominate with {self.players} players", detail

    def findings(self) -> list[Finding]:
        cycles = [f"There is a cycle: {' beats '.join([*cycle, cycle[0]])}." for cycle in self.cycles]
        return [Finding(text) for text in (". ".join(self.verdict()), *(cycles or ["No cycle was found."]))]

    def order(self, standings: Sequence[Row]) -> Finding:
        ranks = sorted({row["rank"] for row in standings})
        tiers = [[row["strategy"] for row in rows_where(standings, rank=rank)] for rank in ranks]
        if len(tiers) == 1 and not self._beats:
            return Finding(f"With {self.players} players, these games do not tell the strategies apart.")
        unproven = [
            f"{upper[0]} over {lower[0]}"
            for upper, lower in itertools.pairwise(tiers)
            if not any(
                (self.names.index(one), self.names.index(other)) in self._beats for one in upper for other in lower
            )
        ]
        text = f"The ranking with {self.players} players, best first: {', then '.join(map(' = '.join, tiers))}."
        return Finding(f"{text} Not shown head to head: {listed(unproven)}." if unproven else text)


def tournament(request: Request, size: Size, play: Play) -> list[Section]:
    contests = []
    for rules in request.rule_sets():
        entrants = _entrants(request.bots, rules)
        weights = dict.fromkeys(every_mix(len(entrants), rules.players), 1.0)
        contests.append(Contests.between(rules, entrants, weights, request))
    results = play([experiment for each in contests for experiment in each.experiments.values()], size)
    outcomes = [_Outcome(each, results) for each in contests]
    standings = [outcome.standings() for outcome in outcomes]
    orders = [outcome.order(rows) for outcome, rows in zip(outcomes, standings, strict=True)]
    panel, ranked = "$players players", [row for rows in standings for row in rows]
    axes = ("wins in 100 games", "$against", "$strategy", panel, "against copies of", "one player using")
    return [
        Section(
            "tournament",
            "Who beats whom?",
            [finding for outcome in outcomes for finding in outcome.findings()],
            [row for outcome in outcomes for row in outcome.rows.values()],
            Chart("grid", outcomes[0].verdict()[0], *axes),
            method=(
                "Each square is the win rate of one player of its row against copies of its column,"
                " over every seat order."
            ),
            data={"cycles": [cycle for outcome in outcomes for cycle in outcome.cycles], "ranking": ranked},
        ),
        Section(
            "ranking",
            "Which strategy is best?",
            orders,
            ranked,
            Chart(
                "rows",
                orders[0].text.rstrip("."),
                "wins in 100 games, against all comers",
                "$strategy",
                panel=panel,
                reference="fair share",
            ),
            method=(
                "The average win rate depends on who else entered; the ranking, which rests on the decided games,"
                " does not change when a strategy enters twice. Strategies share a rank if the games cannot tell them"
                " apart, or if they beat each other in a ring."
            ),
        ),
    ]
