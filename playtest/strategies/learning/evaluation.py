"""How one strategy fares among copies of another, under any objective."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.simulator.batch.estimates import Estimate, mean_of
from playtest.simulator.batch.frames import play_rows
from playtest.simulator.batch.line_ups import one_against_copies, with_critic_if_quicker
from playtest.simulator.batch.runner import Runner, nominal_seconds
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

_FEWEST_DEALS, _MOST_GAMES = 10, 200_000
_MOST_OVERRUN = 4
_LEAST_SPREAD = 0.01


@dataclass(frozen=True)
class Evaluation:
    strategy: str
    """This is the rival's name."""
    players: int
    estimate: float
    low: float
    high: float
    fair_share: float
    games: int
    payout_unit: str = ""
    """If this is set, the figures are in this unit for one game. Otherwise they are win rates."""
    is_whole_table: bool = False
    """If this is true, the bot took every seat, and `fair_share` is what a table of its rival won."""

    @property
    def text(self) -> str:
        if self.payout_unit:
            paid = f"{self.estimate:+.3f} {self.payout_unit} a game ({self.low:+.3f} to {self.high:+.3f})"
            return f"{paid} against {self.strategy}, where {self.fair_share:.3g} would be even"
        rate = f"{100 * self.estimate:.1f} games in 100 ({100 * self.low:.1f} to {100 * self.high:.1f})"
        if self.is_whole_table:
            return f"{rate} as a whole table, where a table of {self.strategy} wins {100 * self.fair_share:.1f}"
        return f"{rate} against {self.strategy}, where {100 * self.fair_share:.3g} would be even"


def curve_label(point: Mapping[str, Any]) -> str:
    """Return the label for a learning curve, from the fields of one `Evaluation`.

    It is for figures multiplied by 100.
    """
    what = f"{point['payout_unit']} in 100 games" if point.get("payout_unit") else "wins in 100"
    return f"a table's {what}" if point.get("is_whole_table") else f"{what} against {point['strategy']}"


@dataclass(frozen=True)
class Payoffs:
    """These hold an average payoff for each deal. Any luck that a critic measured has been taken off."""

    own: np.ndarray
    """The lone strategy's side got this."""
    even: np.ndarray
    """The average side got this or, in a co-operative game, the other strategy's table."""
    games_per_deal: int
    spread: float
    """This is the standard deviation of a side's payoff in one game. It is never 0."""

    @classmethod
    def joined(cls, parts: Sequence["Payoffs"]) -> "Payoffs":
        """Put the deals of one contest's parts together. The spread is that of the last."""
        own, even = np.concatenate([each.own for each in parts]), np.concatenate([each.even for each in parts])
        return dataclasses.replace(parts[-1], own=own, even=even)

    def mean(self, by_deal: np.ndarray, comparisons: int = 1) -> Estimate:
        """Estimate the mean of a figure that has a value for each of these deals."""
        numbers, deals = by_deal.tolist(), len(by_deal)
        mean = math.fsum(numbers) / deals
        variance = math.fsum((each - mean) ** 2 for each in numbers) / deals
        estimate = mean_of(mean, variance, deals, comparisons, step=1 / math.sqrt(self.games_per_deal))
        return dataclasses.replace(estimate, games=deals * self.games_per_deal)


class OneAgainstCopies:
    """One strategy takes each side of each deal in turn, and copies of another take the rest.

    The critic measures the luck only where that reaches a given precision sooner.
    """

    def __init__(self, rules: Rules, one: Player, others: Player, critic: Player, seed: int) -> None:
        if one.name == others.name:  # seats go by name
            one = dataclasses.replace(one, name=f"{one.name}#2")
        self._name, self._objective = one.name, rules.game.objective
        self._leaders = [seats[0] for seats in self._objective.sides(rules.players)]
        self._jobs = [with_critic_if_quicker(job, critic) for job in one_against_copies(rules, one, others, seed)]

    def deals_in(self, seconds: float, fewest: int = 1, overrun: float = 1) -> int:
        """Say how many deals one core plays in this time, going by counted work. That is at least one.

        A few deals say too little, so to reach the `fewest` they may take up to `overrun` times as long.
        """
        fitting = seconds / sum(map(nominal_seconds, self._jobs))
        most = _MOST_GAMES / sum(job.games_per_deal for job in self._jobs)
        return max(int(min(max(fitting, min(fewest, overrun * fitting)), most)), 1)

    def _sides(self, job: Job, deals: int, runner: Runner) -> tuple[np.ndarray, np.ndarray]:
        """Play a job. For each deal and each side of its games, return the payoff and whether the lone one got it."""
        rows = play_rows(job, deals * job.games_per_deal, runner)
        payoffs = rows["seat_payoffs"].astype("f8")
        if job.critic:
            payoffs -= rows["luck"]
        is_own = (job.seated == self._name)[rows["seating"]]
        return payoffs[:, self._leaders].reshape(deals, -1), is_own[:, self._leaders].reshape(deals, -1)

    def play(self, deals: int, threads: int | None) -> Payoffs:
        with Runner(threads) as runner:
            played = [self._sides(job, deals, runner) for job in self._jobs]
        payoffs, is_own = (np.hstack(each) for each in zip(*played, strict=True))
        own, others = payoffs[is_own].reshape(deals, -1), payoffs[~is_own].reshape(deals, -1)
        even = others if self._objective.is_cooperative else payoffs
        mean = math.fsum(payoffs.ravel().tolist()) / payoffs.size
        variance = math.fsum(((payoffs - mean) ** 2).ravel().tolist()) / payoffs.size
        return Payoffs(own.mean(axis=1), even.mean(axis=1), own.shape[1], max(math.sqrt(variance), _LEAST_SPREAD))


def evaluate(
    learned: Player, rival: Player, rules: Rules, seed: int, seconds: float, threads: int | None
) -> Evaluation:
    """Play the learned bot against a rival for about `seconds`, reckoned for one core from their declared speeds."""
    objective, contest = rules.game.objective, OneAgainstCopies(rules, learned, rival, learned, seed)
    payoffs = contest.play(contest.deals_in(seconds, _FEWEST_DEALS, _MOST_OVERRUN), threads)
    own, even = payoffs.mean(payoffs.own).within(0, 1), payoffs.mean(payoffs.even)
    if objective.is_for_payouts:
        own, even = ((each + -0.5) * (objective.payoff_span * objective.most_paid) for each in (own, even))
    figures = own.value, own.low, own.high, even.value, own.games
    return Evaluation(rival.name, rules.players, *figures, objective.unit, objective.is_cooperative)
