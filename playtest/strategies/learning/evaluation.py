"""How a learned bot fares among copies of another strategy, with its critic's measure of luck as a control variate."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.simulator.batch.estimates import Estimate, mean_of
from playtest.simulator.batch.frames import play_rows
from playtest.simulator.batch.runner import Runner, nominal_seconds
from playtest.simulator.engine.job import Job, fresh_seed
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules

_FEWEST_ROUNDS, _MOST_GAMES = 10, 200_000
_MOST_OVERRUN = 4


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


def _played(job: Job, seconds: float, threads: int | None) -> np.ndarray:
    players = job.rules.players
    rounds = min(seconds / nominal_seconds(job), _MOST_GAMES) / players
    # A few rounds say too little, so they may take longer than was meant; but not so long as to outlast the training.
    games = max(players * max(int(rounds), min(_FEWEST_ROUNDS, int(_MOST_OVERRUN * rounds)), 1), 2)
    with Runner(threads) as runner:
        return play_rows(job, games, runner)


def _mean(values: np.ndarray) -> Estimate:
    numbers, games = values.astype("f8").tolist(), len(values)
    mean = math.fsum(numbers) / games
    return mean_of(mean, math.fsum((each - mean) ** 2 for each in numbers) / games, games)


def evaluate(
    learned: Player, rival: Player, rules: Rules, seed: int, seconds: float, threads: int | None
) -> Evaluation:
    """Play the learned bot against a rival for about `seconds`, reckoned for one core from their declared speeds."""
    game, players = rules.game, rules.players
    if game.objective.is_cooperative:
        own, rivals = (_played(Job(rules, (each,) * players, seed), seconds / 2, threads) for each in (learned, rival))
        result, even = _mean(own["winner"] >= 0).within(0, 1), float((rivals["winner"] >= 0).mean())
    elif game.objective.teams:  # it plays a whole team, each in turn
        sides, won, decided = game.objective.sides(players), [], []
        for side in sides:
            seated = tuple(learned if seat in side else rival for seat in range(players))
            winners = _played(Job(rules, seated, fresh_seed(seed, str(side)), True), seconds / len(sides), threads)[
                "winner"
            ]
            won.append(np.isin(winners, side))
            decided.append(winners >= 0)
        fewest = min(map(len, won))
        result = _mean(np.concatenate([each[:fewest] for each in won])).within(0, 1)
        even = float(np.concatenate(decided).mean()) / len(sides)
    else:
        job = Job(rules, (learned, *[rival] * (players - 1)), seed, critic=learned)
        rows = _played(job, seconds, threads)
        own_seat = np.arange(len(rows)), (job.orders[rows["seating"]] == 0).argmax(axis=1)
        result = _mean((rows["winner"] == own_seat[1]) - rows["luck"][own_seat].astype("f8")).within(0, 1)
        even = float((rows["winner"] >= 0).mean()) / players
        if game.objective.unit:
            result, even = _mean(rows["score"][own_seat]), float(rows["score"][:, :players].mean())
    figures = result.value, result.low, result.high, even, result.games
    return Evaluation(rival.name, players, *figures, game.objective.unit, game.objective.is_cooperative)
