"""How should energy be spent? The buying policies meet in every mix that they can form."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from playtest.reports.findings.claims import CASUAL, Band, Claim, Wording, casual_beside
from playtest.reports.findings.listings import listing_by_players
from playtest.reports.findings.prose import listed
from playtest.reports.findings.sections import GOOD, PLAIN, RATE, Bar, Chart, Finding, Row, Score, Section, rows_where
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play, Results
from playtest.reports.measure.experiment import Experiment, one_among
from playtest.reports.measure.fairness import standing, standing_in
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.intervals import estimate_in, extreme
from playtest.reports.statistics.sample import AMOUNT, CHANGE_OF_SHARE, Sample
from playtest.reports.tokyo.buy_or_pass import buyers
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import adjusted

POLICIES = {
    "never": "never buy",
    "cheapest": "cheapest first",
    "save": "save for the best",
    "points": "points cards only",
    "keep_early": "keep cards early",
    "best_value": "best value",
    "sweeping": "best value and sweep",
}
_HABITS = {
    "never": "buy nothing",
    "cheapest": "buy the cheapest card at every chance",
    "save": "save up for the best card on show",
    "points": "buy only cards that give points",
    "keep_early": "buy keep cards early, and points later",
    "best_value": "buy the best bargain on show, if there is one",
    "sweeping": "buy the best bargain on show, and sweep a poor market when rich",
}
_OWN = "own"
_LABELS = {**POLICIES, _OWN: "judging each card"}
_APPETITES = (0.5, 1, 1.5, 2.5)
_LEDGER = {"energy_earned": "earned", "energy_spent": "spent", "cards_bought": "cards", "sweeps": "sweeps"}
_SUITING_SHARE, _LEARNED_SUITING_SHARE = 0.2, 0.07
_RANKING = Wording("is among the best policies", "is beaten", "", "won most often, which may be luck")
_SWEEPING = Wording("pays", "loses games", "matters little", "may or may not matter")

Appetites = Mapping[tuple[int, str], float]
"""By player count and policy."""


def _own(rows: np.ndarray, job: Job, strategy: str, column: str) -> np.ndarray:
    return np.asarray((rows[column][:, : job.rules.players] * readings.seats_of(rows, job, strategy)).sum(axis=1))


def _wasted(rows: np.ndarray, job: Job, strategy: str) -> np.ndarray:
    return _own(rows, job, strategy, "energy_left") + _own(rows, job, strategy, "energy_lost")


class _AppetiteTrial(Experiment):
    """How much each policy should prize energy dice, found on other deals than those that judge it."""

    def __init__(self, request: Request, rules: Rules) -> None:
        super().__init__(counts_as=len(_APPETITES))
        base, seed = request.bots.load(request.bots.roster.default), fresh_seed(request.seed, "appetite")
        self._players, self._wins = rules.players, {}
        for policy, appetite in itertools.product(list(POLICIES)[1:], _APPETITES):
            entrant = adjusted(request.game, base, buy=policy, appetite=appetite)
            self._wins[policy, appetite] = self.wins_of(one_among(rules, entrant, base, seed), entrant.name)

    def rows(self, sample: Sample) -> list[Row]:
        return [
            {"players": self._players, "policy": policy, "appetite": appetite, **sample.rate(won).row(), "unit": RATE}
            for (policy, appetite), won in self._wins.items()
        ]


class _League(Experiment):
    def __init__(self, request: Request, rules: Rules, level: Player, appetites: Appetites) -> None:
        self.players, self.level = rules.players, level.name
        # A learned bot has no appetite to set: it keeps the dice that suit its own buying.
        self._appetites = (
            {} if level.is_learned else {each: appetites.get((rules.players, each), 0) for each in POLICIES}
        )
        suited = {policy: {"appetite": appetite} for policy, appetite in self._appetites.items()}
        entrants = {policy: adjusted(request.game, level, buy=policy, **suited.get(policy, {})) for policy in POLICIES}
        entrants |= {_OWN: level} if level.is_learned else {}
        self.policies, is_usual = list(entrants), rules.players == request.game.default_players
        weight = request.bots.weight(level) * (4 if is_usual and level.is_learned else 1)
        super().__init__(weight, counts_as=math.comb(len(entrants) - 1, rules.players - 1))
        jobs = {
            mix: request.bots.with_control_variate(
                Job(rules, tuple(entrants[policy] for policy in mix), fresh_seed(request.seed, str(mix)))
            )
            for mix in itertools.combinations(entrants, rules.players)
        }
        self._wins, self._decided, self._ledgers = {}, {}, {}
        for policy, entrant in entrants.items():
            own = [job for mix, job in jobs.items() if policy in mix]
            self._wins[policy] = self.read_wins(own, readings.strategy_won, entrant.name)
            self._decided[policy] = self.read(own, readings.somebody_won)
            self._ledgers[policy] = {
                **{name: self.read_finished(own, _own, entrant.name, column) for column, name in _LEDGER.items()},
                "wasted": self.read_finished(own, _wasted, entrant.name),
            }

    def edge(self, sample: Sample, policy: str, over: str) -> Estimate:
        return sample.mean(self._wins[policy] - self._wins[over], CHANGE_OF_SHARE, math.comb(len(self.policies), 2))

    def also_printed(self, sample: Sample) -> list[Estimate]:
        return [self.edge(sample, "sweeping", "best_value")]

    def _ledger(self, sample: Sample, policy: str) -> Row:
        amounts = {name: sample.estimate(amount, AMOUNT) for name, amount in self._ledgers[policy].items()}
        return {key: value for name, amount in amounts.items() if amount for key, value in amount.row(name).items()}

    def rows(self, sample: Sample) -> list[Row]:
        return [
            {
                "players": self.players,
                "policy": policy,
                "strategy": self.level,
                "label": _LABELS[policy],
                **standing(sample, won, self._decided[policy], self.players, len(self.policies)).row(),
                **self._ledger(sample, policy),
                "appetite": self._appetites.get(policy),
            }
            for policy, won in self._wins.items()
        ]


def _best_row(rows: Sequence[Row]) -> Row:
    return max(rows, key=lambda row: row["estimate"])


def _best_policy(results: Results, main: _League, leagues: Sequence[_League], request: Request) -> Finding:
    """`leagues` are each level's at one player count. To be among the best, no policy may be ahead by the tolerance."""
    rows, tolerance = results.rows(main), request.tolerance
    best = _best_row(rows)
    others = [policy for policy in main.policies if policy != best["policy"]]
    edges = {
        each.level: {
            other: each.edge(results[each], best["policy"], other) for other in others if other in each.policies
        }
        for each in leagues
        if best["policy"] in each.policies
    }
    tied = [f"'{_LABELS[other]}'" for other in others if not edges[main.level][other].sign]
    casual = casual_beside([_best_row(results.rows(each)) for each in leagues], main.level)
    aside = "".join(f" With {CASUAL} play, '{row['label']}' wins most." for row in casual)
    if len(tied) == len(others):
        return Finding(f"With {main.players} players, no policy is shown to be better than another.{aside}")
    evidence = f": it wins {standing_in(best).text('is average')}."
    evidence += f" It is too close to tell from {listed(tied)}." * bool(tied) + aside
    leads = {level: extreme(min, each.values()) for level, each in edges.items()}
    subject, band = f"With {main.players} players, '{best['label']}'", Band(-tolerance, -tolerance)
    claim = Claim(subject, _RANKING, leads, main.level, band, evidence, quantity="Its lead over the best of the rest")
    return claim.finding(request.bots.title)


def _sweeping(results: Results, main: _League, leagues: Sequence[_League], request: Request) -> Finding:
    if not rows_where(results.rows(main), policy="sweeping")[0].get("sweeps"):
        return Finding(
            f"With {main.players} players the bot never swept in a finished game, so sweeping was not measured."
        )
    edges = {each.level: each.edge(results[each], "sweeping", "best_value") for each in leagues}
    subject, band = f"With {main.players} players, sweeping", Band.around(request.tolerance)
    return Claim(subject, _SWEEPING, edges, main.level, band).finding(request.bots.title)


def _worth_buying(own: Sequence[Row]) -> tuple[Row, Row, Row, bool]:
    """The best policy, the best rule of thumb, never buying, and whether the best is clearly ahead of that."""
    best, (never,) = _best_row(own), rows_where(own, policy="never")
    return best, _best_row([row for row in own if row["policy"] != _OWN]), never, best["low"] > never["high"]


def _score(own: Sequence[Row], title: str) -> Score:
    """Of the main strategy at one player count."""
    best, rule, never, pays = _worth_buying(own)
    text = f"With {best['players']} players, a monster that never buys a card is"
    text += " clearly behind." if pays else " not shown to be behind."
    text += f" A good simple habit is to {_HABITS[rule['policy']]}." * (pays and rule is not never)
    shown = {row["label"]: row for row in (best, rule, *rows_where(own, policy="cheapest"), never)}
    bars = [Bar(label, 100 * row["estimate"], None, 100 * row["fair_share"]) for label, row in shown.items()]
    verdict, tone = ("Worth spending", GOOD) if pays else ("Not clear yet", PLAIN)
    return Score("Energy", verdict, tone, text, "Wins in 100, by how a monster buys", bars, "average", title)


def _advice(own: Sequence[Row]) -> str:
    _, rule, never, pays = _worth_buying(own)
    if not pays or rule is never:
        return "If cards are meant to matter, make them cheaper or stronger, or play more games to be sure."
    return f"Leave the energy rules alone. Tell new players to {_HABITS[rule['policy']]}."


def _ledger_section(rows: Sequence[Row], players: int, sweeping: list[Finding]) -> Section:
    question, counted = "Where does energy go, and does sweeping pay?", [row for row in rows if "earned" in row]
    if not rows_where(counted, players=players):
        return Section(
            "energy-use", question, [Finding(f"No game of {players} players finished."), *sweeping], joins="energy"
        )
    amounts = [
        {
            **{key: row[key] for key in ("players", "policy", "label")},
            "energy": name,
            **estimate_in(row, name).row(),
            "unit": "energy",
        }
        for row in counted
        for name in ("earned", "spent", "wasted")
    ]
    best = _best_row(rows_where(counted, players=players))
    ledger = (
        f"In a game of {players}, '{best['label']}' earns {best['earned']:.1f} energy, buys {best['cards']:.1f} cards"
    )
    title, axis = f"Where energy goes, with {players} players", "energy for one monster in one game"
    return Section(
        "energy-use",
        question,
        [sweeping[0], Finding(f"{ledger} and wastes {best['wasted']:.1f} energy.")],
        amounts,
        Chart("rows", title, axis, "$label", "$energy", only={"players": [players]}),
        method=(
            "Wasted energy is what is left at the end, lost on elimination, or taken by a rival's card."
            " Sweeping is paying to replace the market."
        ),
        advice="If much energy is wasted, or sweeping never pays, try a cheaper sweep or cheaper cards.",
        listing=listing_by_players(rows_where(amounts, energy="wasted"), "$label", "energy wasted"),
        details=sweeping[1:],
        joins="energy",
    )


def study(request: Request, size: Size, play: Play) -> list[Section]:
    rule_sets, main = request.rule_sets(request.game.player_counts), request.bots.main.name
    share = _LEARNED_SUITING_SHARE if request.bots.main.is_learned else _SUITING_SHARE
    trials = play([_AppetiteTrial(request, rules) for rules in rule_sets], size.part(share).to_explore())
    ranked = sorted(trials.rows(), key=lambda row: row["estimate"])
    appetites = {(row["players"], row["policy"]): row["appetite"] for row in ranked}
    leagues = [
        _League(request, rules, level, appetites) for rules in rule_sets for level in buyers(request.bots, rules)
    ]
    results = play(leagues, size.part(1 - share))

    mains = sorted(
        (each for each in leagues if each.level == main), key=lambda each: each.players != request.game.default_players
    )
    groups = [(told, [each for each in leagues if each.players == told.players]) for told in mains]
    answer, *details = (_best_policy(results, *group, request) for group in groups)
    sweeping, players = [_sweeping(results, *group, request) for group in groups], mains[0].players
    title = f"How often each way of buying wins, with {players} players"
    chart = Chart("rows", title, "wins in 100", "$label", reference="average", only={"players": [players]})
    method = (
        "Every set of different policies plays together, with seats rotated. With a hand-written bot's dice, each"
        " prizes energy as much as suits it best. 'Judging each card' is the best bot's own way, which its dice favour."
        " 'Best value' buys a card when the bot thinks that it is worth more than its price."
    )
    rows = results.rows()
    own, others = rows_where(rows, strategy=main), [row for row in rows if row["strategy"] != main]
    first = rows_where(own, players=players)
    return [
        Section(
            "energy",
            "How should energy be spent?",
            [answer, *[Finding("Never buying a card clearly loses.")] * _worth_buying(first)[-1]],
            own,
            chart,
            method,
            _advice(first),
            headline=True,
            listing=listing_by_players(own, "$label", "wins in 100"),
            details=details,
            score=_score(first, request.bots.title(main)),
        ),
        _ledger_section(own, mains[0].players, sweeping),
        *([Section("energy-by-skill", "The same at other skill levels", [], others)] if others else []),
    ]
