"""How each buying policy fares, and where its energy goes."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from playtest.reports.decks.roles import buyers
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.measure.stages import Stage, screen_then_confirm
from playtest.reports.measure.takings import Takings, edges_between
from playtest.reports.statistics.sample import AMOUNT, Sample
from playtest.reports.statistics.standings import Standing
from playtest.reports.studies.catalogue import usual_players
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.line_ups import one_against_copies
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules
from playtest.strategies.loading.recipes import adjusted

NEVER = "never"
POLICIES = (NEVER, "cheapest", "save", "points", "keep_early", "best_value", "sweeping")
OWN = "own"
"""A learned bot's own buying joins the policies under this name."""
_APPETITES = (0.5, 1, 1.5, 2.5)
_LEDGER = {"energy_earned": "earned", "energy_spent": "spent", "cards_bought": "cards", "sweeps": "sweeps"}
_SUITING_SHARE, _LEARNED_SUITING_SHARE = 0.2, 0.03

Appetites = Mapping[tuple[int, str], float]
"""There is one for each player count and policy."""


def _wasted(rows: np.ndarray, job: Job, strategy: str) -> np.ndarray:
    left, lost = (readings.summed_over_seats(rows, job, strategy, name) for name in ("energy_left", "energy_lost"))
    return np.asarray(left + lost)


class _AppetiteTrial(Experiment[None]):
    """It finds how much each policy should prize energy dice."""

    def __init__(self, request: Request, rules: Rules, seed: int) -> None:
        super().__init__(counts_as=len(_APPETITES))
        base = request.bots.load(request.bots.roster.default)
        self._players, self._wins = rules.players, {}
        for policy, appetite in itertools.product(POLICIES[1:], _APPETITES):
            entrant = adjusted(request.game, base, buy=policy, appetite=appetite)
            jobs = one_against_copies(rules, entrant, base, seed)
            self._wins[policy, appetite] = Takings.of_strategy(self, jobs, entrant.name).own

    def best(self, sample: Sample) -> Appetites:
        ranked = sorted(self._wins, key=lambda key: sample.average(self._wins[key]))
        return {(self._players, policy): appetite for policy, appetite in ranked}


@dataclass(frozen=True)
class PolicyResult:
    policy: str
    standing: Standing
    ledger: Mapping[str, Estimate]
    """It has what was earned, spent, wasted and so on in a finished game. It is empty if none finished."""
    appetite: float | None


@dataclass(frozen=True)
class League:
    players: int
    strategy: str
    results: Mapping[str, PolicyResult]
    edges: Mapping[tuple[str, str], Estimate]
    """Each policy gets so many more wins than each other."""


class _PolicyContest(Experiment[League]):
    def __init__(self, request: Request, rules: Rules, level: Player, appetites: Appetites) -> None:
        self._players, self._level = rules.players, level.name
        # A learned bot has no appetite to set: it keeps the dice that suit its own buying.
        self._appetites = (
            {} if level.is_learned else {each: appetites.get((rules.players, each), 0) for each in POLICIES}
        )
        suited = {policy: {"appetite": appetite} for policy, appetite in self._appetites.items()}
        entrants = {policy: adjusted(request.game, level, buy=policy, **suited.get(policy, {})) for policy in POLICIES}
        entrants |= {OWN: level} if level.is_learned else {}
        is_usual = rules.players == request.game.default_players
        weight = request.bots.weight(level) * (6 if is_usual and level.is_learned else 1)
        super().__init__(weight, counts_as=math.comb(len(entrants) - 1, rules.players - 1))
        jobs = {
            mix: request.bots.with_control_variate(
                Job(rules, tuple(entrants[policy] for policy in mix), fresh_seed(request.seed, str(mix)))
            )
            for mix in itertools.combinations(entrants, rules.players)
        }
        self._takings, self._ledgers = {}, {}
        for policy, entrant in entrants.items():
            own = [job for mix, job in jobs.items() if policy in mix]
            self._takings[policy] = Takings.of_strategy(self, own, entrant.name)
            self._ledgers[policy] = {
                **{
                    name: self.read_finished(own, readings.summed_over_seats, entrant.name, column)
                    for column, name in _LEDGER.items()
                },
                "wasted": self.read_finished(own, _wasted, entrant.name),
            }

    def measured(self, sample: Sample) -> list[League]:
        takings, results = self._takings, {}
        for policy, each in takings.items():
            amounts = {name: sample.estimate(amount, AMOUNT) for name, amount in self._ledgers[policy].items()}
            ledger = {name: amount for name, amount in amounts.items() if amount}
            standing = each.standing(sample, len(takings))
            results[policy] = PolicyResult(policy, standing, ledger, self._appetites.get(policy))
        return [League(self._players, self._level, results, edges_between(takings, sample))]

    def rates(self, sample: Sample) -> list[Estimate]:
        (league,) = self.measured(sample)
        wins = (rate for each in league.results.values() for rate in each.standing.rates)
        return [*wins, league.edges["sweeping", "best_value"]]


def measure(request: Request, size: Size, play: Play) -> list[League]:
    """Each policy's appetite is picked on other deals than those that judge it.

    A learned bot needs all of its games to tell the policies apart, so it keeps to the usual player counts.
    """
    is_learned = request.bots.main.is_learned
    rule_sets = request.rule_sets(usual_players(request.game) if is_learned else request.game.player_counts)
    share = _LEARNED_SUITING_SHARE if is_learned else _SUITING_SHARE

    def pick(_: list[Appetites], seed: int, size: Size) -> list[Appetites]:
        trials = [_AppetiteTrial(request, rules, seed) for rules in rule_sets]
        results = play(trials, size)
        return [{key: best for each in trials for key, best in each.best(results[each]).items()}]

    def meet(picked: list[Appetites], seed: int, size: Size) -> list[League]:
        levels = [(rules, level) for rules in rule_sets for level in buyers(request.bots, rules)]
        return measure_all(play, [_PolicyContest(request.with_seed(seed), *each, picked[0]) for each in levels], size)

    return screen_then_confirm([{}], [Stage(share, pick, "appetite")], Stage(1 - share, meet), request.seed, size)
