"""Who beats whom."""

import dataclasses
from collections import Counter

import numpy as np

from playtest.reports import ranking
from playtest.reports.contests import Contests, every_table
from playtest.reports.findings import RATE, Chart, Finding, Row, Section
from playtest.reports.lab import Lab
from playtest.reports.prose import fair_share, in_100, listed
from playtest.simulator.errors import InputError
from playtest.simulator.player import Player
from playtest.simulator.rules import Rules

MAX_ENTRANTS = 12
_SECONDS = 20


def _entrants(lab: Lab, rules: Rules) -> list[Player]:
    """One strategy alone meets the ladder. A strategy named twice plays as two."""
    named = list(lab.request.strategies)
    if len(named) < 2:
        named += [
            player for player in lab.able(lab.roster.ladder, rules) if all(player.name != each.name for each in named)
        ]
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


def _standings(contest: Contests) -> list[Row]:
    matrix, players, count = contest.matrix(), contest.players, len(contest.names)
    groups = {group[0]: group for group in ranking.clone_groups(matrix, count, 1 / players)}

    def edges(rows: list[int], columns: list[int]) -> np.ndarray:
        return np.array([[matrix[i, j].value - matrix[j, i].value if i != j else 0 for j in columns] for i in rows])

    def mixture(members: list[int]) -> np.ndarray:
        def share(one: int, other: int, seats: int) -> float:
            table = tuple(sorted([members[one]] * seats + [members[other]] * (players - seats)))
            return contest.share(table, members[one]).value

        return (
            ranking.nash_mixture(edges(members, members))
            if players == 2
            else ranking.alpha_rank(share, len(members), players)
        )

    leaders = list(groups)
    weights = mixture(leaders) if len(leaders) > 1 else np.ones(1)
    averages = (1 + edges(leaders, leaders) @ weights) / 2
    return [
        {
            "players": players,
            "rank": rank,
            "strategy": contest.names[member],
            **contest.overall(member).row(),
            "weight": float(weights[leaders.index(leader)]) / len(groups[leader]),
            "nash_average": float(averages[leaders.index(leader)]) if players == 2 else None,
            "reference": 1 / players,
            "unit": RATE,
        }
        for rank, tier in enumerate(ranking.rank_in_tiers(mixture, leaders), start=1)
        for leader in tier
        for member in groups[leader]
    ]


def _verdict(contest: Contests) -> tuple[str, list[Finding], list[list[str]]]:
    names, matrix, players = contest.names, contest.matrix(), contest.players
    wins = ranking.beats(matrix, 1 / players)
    rings = [[names[index] for index in cycle] for cycle in ranking.cycles(wins, len(names))]
    dominant = [one for one in range(len(names)) if sum(pair[0] == one for pair in wins) == len(names) - 1]
    if dominant:
        closest = min((pair for pair in wins if pair[0] == dominant[0]), key=lambda pair: matrix[pair].value)
        title = f"{names[dominant[0]]} dominates with {players} players: it beats every other strategy"
        detail = (
            f"Its closest rival is {names[closest[1]]}, against which it wins {in_100(matrix[closest])};"
            f" {fair_share(players)} would be even."
        )
    else:
        unbeaten = [name for index, name in enumerate(names) if all(pair[1] != index for pair in wins)]
        title = f"No strategy is shown to dominate with {players} players"
        detail = f"Nothing clearly beats {listed(unbeaten)}." if unbeaten else "Each one is beaten by another."
    findings = [Finding(f"{title}. {detail}")]
    findings += [Finding(f"There is a cycle: {' beats '.join([*ring, ring[0]])}.") for ring in rings]
    return title, findings if rings else [*findings, Finding("No cycle was found.")], rings


def tournament(lab: Lab) -> list[Section]:
    contests = []
    for rules in lab.tables():
        entrants = _entrants(lab, rules)
        contests.append(Contests(lab, rules, entrants, every_table(len(entrants), rules.players)))
    lab.play([experiment for contest in contests for experiment in contest.experiments.values()], _SECONDS)
    titles, findings, rings = zip(*map(_verdict, contests), strict=True)
    standings = [_standings(contest) for contest in contests]
    orders = []
    for rows in standings:
        tiers = [
            " = ".join(row["strategy"] for row in rows if row["rank"] == rank)
            for rank in sorted({row["rank"] for row in rows})
        ]
        orders.append(Finding(f"The ranking with {rows[0]['players']} players, best first: {', then '.join(tiers)}."))
    panel, ranked = "$players players", [row for rows in standings for row in rows]
    return [
        Section(
            "tournament",
            "Who beats whom?",
            [finding for each in findings for finding in each],
            [row for contest in contests for row in contest.matrix_rows()],
            Chart(
                "grid",
                titles[0],
                "wins in 100 games",
                "$against",
                "$strategy",
                panel,
                "at a table of",
                "one player using",
            ),
            method=(
                "Each square is the win rate of one player of its row at a table of its column, over every seat order."
            ),
            data={"cycles": [ring for each in rings for ring in each], "ranking": ranked},
        ),
        Section(
            "ranking",
            "Which strategy is best?",
            orders,
            ranked,
            Chart(
                "rows",
                orders[0].text.rstrip("."),
                "wins in 100 games, over all its tables",
                "$strategy",
                panel=panel,
                reference="fair share",
            ),
            method=(
                "The average win rate depends on who else entered;"
                " the ranking does not change when a strategy enters twice."
                " Strategies share a rank if the games cannot tell them apart, or if they beat each other in a ring."
            ),
        ),
    ]
