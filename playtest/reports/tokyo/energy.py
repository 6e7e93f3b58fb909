"""How should energy be spent? The buying policies meet at every table that they can form."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from playtest.reports import readings
from playtest.reports.experiment import Experiment, Quantity
from playtest.reports.findings import RATE, Chart, Finding, Row, Section, across_levels, effect_across_levels
from playtest.reports.lab import Lab
from playtest.reports.prose import fair_share, in_100, listed, wins
from playtest.reports.stats import Estimate, estimate_in
from playtest.reports.tokyo.offers import buyers
from playtest.simulator.job import Job, fresh_seed
from playtest.simulator.player import Player
from playtest.simulator.rules import Rules
from playtest.strategies.loading import adjusted

POLICIES = {
    "never": "never buy",
    "cheapest": "cheapest first",
    "save": "save for the best",
    "points": "points cards only",
    "keep_early": "keep cards early",
    "best_value": "best value",
    "sweeping": "best value and sweep",
}
_APPETITES = (0.5, 1, 1.5, 2.5)
_LEDGER = {"energy_earned": "earned", "energy_spent": "spent", "cards_bought": "cards", "sweeps": "sweeps"}
_SUITING_SHARE = 0.2


def _own(rows: np.ndarray, job: Job, strategy: str, column: str) -> np.ndarray:
    return np.asarray((rows[column][:, : job.rules.players] * readings.seats_of(rows, job, strategy)).sum(axis=1))


def _wasted(rows: np.ndarray, job: Job, strategy: str) -> np.ndarray:
    return _own(rows, job, strategy, "energy_left") + _own(rows, job, strategy, "energy_lost")


def _with_policy(lab: Lab, player: Player, policy: str, appetite: float) -> Player:
    return adjusted(lab.game, player, buy=policy, appetite=appetite)


def _suit_dice(lab: Lab, tables: Sequence[Rules], seconds: float) -> dict[tuple[int, str], float]:
    """How keenly each policy should roll for energy, found on other deals than those that judge it."""
    base, seed, plans = lab.player(lab.roster.default), fresh_seed(lab.seed, "appetite"), []
    for rules in tables:
        experiment = Experiment()
        for policy, appetite in itertools.product(list(POLICIES)[1:], _APPETITES):
            job = lab.one_among(rules, _with_policy(lab, base, policy, appetite), base, seed=seed)
            plans.append((rules.players, policy, appetite, experiment, experiment.win_share(job, job.players[0].name)))
    with lab.asking(games=lab.request.games and max(1, lab.request.games // len(_APPETITES))):
        lab.play(list({id(plan[3]): plan[3] for plan in plans}.values()), seconds, exploring=True)
    ranked = sorted(plans, key=lambda plan: plan[3].mean(plan[4]).value)
    return {(players, policy): appetite for players, policy, appetite, _, _ in ranked}


class _League:
    def __init__(self, lab: Lab, rules: Rules, level: Player, appetites: Mapping[tuple[int, str], float]) -> None:
        self.players, self.level = rules.players, level.name
        self.experiment = experiment = Experiment(lab.share_of_time(level))
        self.appetites = {policy: appetites.get((rules.players, policy), 0) for policy in POLICIES}
        entrants = {policy: _with_policy(lab, level, policy, appetite) for policy, appetite in self.appetites.items()}
        jobs = {
            table: Job(rules, tuple(entrants[policy] for policy in table), lab.seed)
            for table in itertools.combinations(POLICIES, rules.players)
        }
        self.shares: dict[str, Quantity] = {}
        self._ledgers: dict[str, dict[str, Quantity]] = {}
        for policy, entrant in entrants.items():
            own = [job for table, job in jobs.items() if policy in table]
            self.shares[policy] = experiment.watch(experiment.read(own, readings.strategy_won, entrant.name))
            self._ledgers[policy] = {
                name: experiment.read(own, _own, entrant.name, column) for column, name in _LEDGER.items()
            }
            self._ledgers[policy]["wasted"] = experiment.read(own, _wasted, entrant.name)

    def edge(self, policy: str, over: str) -> Estimate:
        return self.experiment.mean(self.shares[policy] - self.shares[over], len(POLICIES) - 1)

    @property
    def ranking(self) -> list[str]:
        return sorted(POLICIES, key=lambda policy: -self.experiment.mean(self.shares[policy]).value)

    def rows(self) -> list[Row]:
        return [
            {
                "players": self.players,
                "policy": policy,
                "strategy": self.level,
                "label": POLICIES[policy],
                **self.experiment.rate(share, len(POLICIES)).row(),
                **{
                    key: value
                    for name, each in self._ledgers[policy].items()
                    for key, value in self.experiment.mean(each).row(name).items()
                },
                "appetite": self.appetites[policy],
                "reference": 1 / self.players,
                "unit": RATE,
            }
            for policy, share in self.shares.items()
        ]


def _best_policy(lab: Lab, main: _League, leagues: Sequence[_League]) -> Finding:
    best, *others = main.ranking
    tied = [f"'{POLICIES[policy]}'" for policy in others if not main.edge(best, policy).sign]
    share = main.experiment.rate(main.shares[best], len(POLICIES))
    text = (
        f"With {main.players} players the best policy is"
        f" '{POLICIES[best]}'{f', tied with {listed(tied)}' if tied else ''}:"
        f" it wins {in_100(share)}, where {fair_share(main.players)} is average and never buying wins"
        f" {100 * main.experiment.mean(main.shares['never']).value:.0f}."
    )
    answers = {}
    for league in (each for each in leagues if each.players == main.players):
        behind = league.edge(league.ranking[0], best)
        clear = any(league.edge(best, policy).sign > 0 for policy in others)
        answers[league.level] = (
            f"'{POLICIES[league.ranking[0]]}' is better" if behind.sign else "among the best" if clear else None
        )
    return across_levels(text, answers)


def _ledger_section(lab: Lab, focus: _League, leagues: Sequence[_League]) -> Section:
    rows = [
        {
            "players": row["players"],
            "policy": row["policy"],
            "label": row["label"],
            "energy": name,
            **estimate_in(row, name).row(),
            "unit": "energy",
        }
        for league in leagues
        if league.level == focus.level
        for row in league.rows()
        for name in ("earned", "spent", "wasted")
    ]
    best = next(row for row in focus.rows() if row["policy"] == focus.ranking[0])
    title = (
        f"With {focus.players} players,"
        f" '{best['label']}' earns {best['earned']:.1f} energy a game and wastes {best['wasted']:.1f}"
    )
    findings = [Finding(f"{title}. It spends {best['spent']:.1f}, and buys {best['cards']:.1f} cards.")]
    for main in (league for league in leagues if league.level == focus.level):
        edges = {each.level: each.edge("sweeping", "best_value") for each in leagues if each.players == main.players}
        answer = {1: "pays", -1: "does not pay", 0: "makes no clear difference"}[edges[main.level].sign]
        findings.append(
            effect_across_levels(
                f"With {main.players} players, sweeping {answer}: {wins(edges[main.level])}.", edges, lab.tolerance
            )
        )
    return Section(
        "energy-use",
        "Where does energy go, and does sweeping pay?",
        findings,
        rows,
        Chart(
            "rows", title, "energy for one monster in one game", "$label", "$energy", only={"players": [focus.players]}
        ),
        method=(
            "Wasted energy is what is left at the end, lost on elimination, or taken by a rival's card."
            " Sweeping is paying to replace the market."
        ),
    )


def study(lab: Lab, seconds: float) -> list[Section]:
    tables = lab.tables(lab.game.player_counts)
    with lab.portion(0, _SUITING_SHARE):
        appetites = _suit_dice(lab, tables, seconds * _SUITING_SHARE)
    leagues = [_League(lab, rules, level, appetites) for rules in tables for level in buyers(lab, rules)]
    tables_each = min(math.comb(len(POLICIES) - 1, rules.players - 1) for rules in tables)
    with (
        lab.portion(_SUITING_SHARE, 1),
        lab.asking(games=lab.request.games and math.ceil(lab.request.games / tables_each)),
    ):
        lab.play([league.experiment for league in leagues], seconds * (1 - _SUITING_SHARE))
    mains = sorted(
        (each for each in leagues if each.level == lab.main.name),
        key=lambda each: each.players != lab.game.default_players,
    )
    title = f"With {mains[0].players} players, '{POLICIES[mains[0].ranking[0]]}' wins most often ({lab.main.name} play)"
    chart = Chart("rows", title, "wins in 100", "$label", panel="$players players", reference="fair share")
    method = (
        "Every set of different policies shares a table, with seats rotated."
        " Each policy rolls for energy as keenly as suits it best."
        " 'Best value' buys a card when the bot thinks that it is worth more than its price."
    )
    findings = [_best_policy(lab, main, leagues) for main in mains]
    rows = [row for league in leagues if league.level == lab.main.name for row in league.rows()]
    others = [row for league in leagues if league.level != lab.main.name for row in league.rows()]
    return [
        Section("energy", "How should energy be spent?", findings, rows, chart, method, headline=True),
        _ledger_section(lab, mains[0], leagues),
        *([Section("energy-by-skill", "The same at other skill levels", [], others)] if others else []),
    ]
