"""How a learned bot fares among copies of another strategy, with its own judge taking the luck out."""

import math
from dataclasses import dataclass

import numpy as np

from playtest.simulator.batch.estimates import mean_of
from playtest.simulator.batch.frames import play_rows
from playtest.simulator.batch.runner import Runner, nominal_seconds
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

_FEWEST_ROUNDS, _MOST_GAMES = 10, 200_000


@dataclass(frozen=True)
class Trial:
    strategy: str
    """The rival."""
    players: int
    estimate: float
    low: float
    high: float
    fair_share: float
    games: int

    @property
    def text(self) -> str:
        rate = f"{100 * self.estimate:.1f} games in 100 ({100 * self.low:.1f} to {100 * self.high:.1f})"
        return f"{rate} against {self.strategy}, where {100 * self.fair_share:.3g} would be even"


def trial(learned: Player, rival: Player, rules: Rules, seed: int, seconds: float, threads: int | None) -> Trial:
    """`seconds` is on one core, by the declared speeds."""
    job = Job(rules, (learned, *[rival] * (rules.players - 1)), seed, judge=learned)
    games = rules.players * max(_FEWEST_ROUNDS, int(min(seconds / nominal_seconds(job), _MOST_GAMES) / rules.players))
    with Runner(threads) as runner:
        rows = play_rows(job, games, runner)
    seats = (job.orders[rows["seating"]] == 0).argmax(axis=1)
    adjusted = ((rows["winner"] == seats) - rows["luck"][np.arange(games), seats].astype("f8")).tolist()
    mean = math.fsum(adjusted) / games
    rate = mean_of(mean, math.fsum((each - mean) ** 2 for each in adjusted) / games, games).within(0, 1)
    decided = float((rows["winner"] >= 0).mean())
    return Trial(rival.name, rules.players, rate.value, rate.low, rate.high, decided / rules.players, games)
