"""Whole numbers read off each game's row. Each function takes a job's rows and the job."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.simulator.engine.job import Job
from playtest.simulator.engine.streams import skip
from playtest.simulator.model.declaration import CUT_SHORT
from playtest.simulator.model.objective import Objective, Side
from playtest.simulator.model.recorded import Recorded
from playtest.simulator.model.records import UNDER_WAY

WHOLE_WIN = 1 << 10
"""Luck is counted in fixed point, so that chunks add exactly."""
PARTS_OF_A_SHARED_WIN = 840
"""Any number of sides can share this many parts equally."""


def by_second_twin(rows: np.ndarray, job: Job) -> np.ndarray:
    """Say whether a learned player's twin 1 played each game. This is `twin_of`, for a whole array of rows."""
    return np.asarray(rows["game"] // job.games_per_deal * np.int64(skip(0, 1)) < 0)  # which is the product's top bit


def has_twins(jobs: Sequence[Job]) -> bool:
    return any(player.has_twins for job in jobs for player in job.players)


def twin_mask(rows: np.ndarray, job: Job) -> np.ndarray | None:
    return by_second_twin(rows, job) if has_twins([job]) else None


def of_tested_seat(by_seat: np.ndarray, rows: np.ndarray, job: Job) -> np.ndarray:
    """Pick from some figures by game and seat those of each game's `tested_seat`."""
    return np.asarray(by_seat[np.arange(len(rows)), rows["game"] % job.rules.players])


def payoffs_less_luck(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray(rows["seat_payoffs"] - rows["luck"] if job.critic else rows["seat_payoffs"])


def winners_and_losers(payoffs: np.ndarray, job: Job) -> tuple[np.ndarray, np.ndarray]:
    """Say which of some payoffs are above an even share, and which below. The share is rounded as they are."""
    even = np.float32(job.rules.game.objective.even_payoff(job.rules.players))
    return payoffs > even, payoffs < even


def seat_won(rows: np.ndarray, job: Job, seat: int) -> np.ndarray:
    return np.asarray(rows["winner"] == seat)


def side_won(rows: np.ndarray, job: Job, seats: Side) -> np.ndarray:
    return np.isin(rows["winner"], seats) if seats[1:] else seat_won(rows, job, seats[0])


def parts_of_a_whole(objective: Objective, less_luck: bool) -> int:
    """Say how many of the parts in which takings are counted make a win, or the most that can be paid.

    Luck needs finer parts. They divide the plain ones exactly, so that only the luck is rounded.
    """
    whole = objective.most_paid if objective.is_for_payouts else PARTS_OF_A_SHARED_WIN
    return whole * math.ceil(WHOLE_WIN / whole) if less_luck else whole


def _takings(rows: np.ndarray, job: Job, less_luck: bool) -> np.ndarray:
    """Return what each seat took from each game, in parts: its payout, or its side's share of the win."""
    objective = job.rules.game.objective
    whole = parts_of_a_whole(objective, less_luck)
    if objective.is_for_payouts:
        taken = rows["score"] * np.int64(whole // objective.most_paid)
    else:
        taken = np.asarray(np.rint(rows["seat_payoffs"] * whole) * somebody_won(rows, job)[:, None], "i8")
    if less_luck:  # which the critic measures in payoffs
        taken -= np.rint(rows["luck"].astype("f8") * (objective.payoff_span * whole)).astype("i8")
    return np.asarray(taken)


def taken_by_seats(rows: np.ndarray, job: Job, less_luck: bool, seats: Side, strategy: str | None) -> np.ndarray:
    """Add up what these seats took; or, given a strategy, what those of them took in which it sat."""
    taken = _takings(rows, job, less_luck)[:, seats]
    if strategy is not None:
        taken = taken * seats_of(rows, job, strategy)[:, seats]
    return np.asarray(taken.sum(axis=1))


def nobody_won(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray(rows["winner"] < 0)


def somebody_won(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray(rows["winner"] >= 0)


def finished(rows: np.ndarray, job: Job) -> np.ndarray:
    """Say whether each game ended by its own rules, and not at the cap on its length."""
    game = job.rules.game
    capped = next((code for code, name in game.endings.items() if name == CUT_SHORT), UNDER_WAY)
    return np.asarray(rows["ending"] != int(capped))


def cut_short(rows: np.ndarray, job: Job) -> np.ndarray:
    return ~finished(rows, job)


@dataclass(frozen=True)
class IfFinished:
    """This gives another reading, or 0 for a game that was cut short."""

    read: Callable[..., np.ndarray]

    @property
    def __name__(self) -> str:
        return f"{self.read.__name__} if finished"

    def __call__(self, rows: np.ndarray, job: Job, *arguments: Any) -> np.ndarray:
        return np.asarray(self.read(rows, job, *arguments) * finished(rows, job))


@dataclass(frozen=True)
class LessLuck:
    """This is a reading of who won, less what each seat's luck adds to it, in parts of `WHOLE_WIN`.

    Apart from the winner, the reading may use only what is fixed before the game.
    """

    read: Callable[..., np.ndarray]

    @property
    def __name__(self) -> str:
        return f"{self.read.__name__} less luck"

    def __call__(self, rows: np.ndarray, job: Job, *arguments: Any) -> np.ndarray:
        total, supposed = self.read(rows, job, *arguments) * np.int64(WHOLE_WIN), rows.copy()
        for seat in range(job.rules.players):
            supposed["winner"] = seat
            total -= self.read(supposed, job, *arguments) * in_parts(rows["luck"][:, seat])
        return np.asarray(total)


def in_parts(wins: np.ndarray) -> np.ndarray:
    return np.asarray(np.rint(wins * WHOLE_WIN), "i8")


def ended(rows: np.ndarray, job: Job, ending: int) -> np.ndarray:
    return np.asarray(rows["ending"] == ending)


def column(rows: np.ndarray, job: Job, name: str, seat: int | None = None) -> np.ndarray:
    return rows[name] if seat is None else rows[name][:, seat]


def turns(rows: np.ndarray, job: Job) -> np.ndarray:
    game = job.rules.game
    return rows["turns" if game.has_column("turns") else "length"]


def _seats_by_order(job: Job, strategy: str) -> np.ndarray:
    return np.asarray(job.seated == strategy)


def seats_of(rows: np.ndarray, job: Job, strategy: str) -> np.ndarray:
    """Say, for each game and seat, whether a strategy sat there."""
    return np.asarray(_seats_by_order(job, strategy).take(rows["seating"], axis=0))


def summed_over_seats(rows: np.ndarray, job: Job, strategy: str, name: str) -> np.ndarray:
    """Add up a column over the seats in which a strategy sat. numpy is slow along short rows, so this goes by seat."""
    total = np.zeros(len(rows), "i8")
    for seat, is_there in enumerate(_seats_by_order(job, strategy).T):
        if is_there.all():
            total += rows[name][:, seat]
        else:
            total += rows[name][:, seat] * is_there.take(rows["seating"])
    return total


def strategy_won(rows: np.ndarray, job: Job, strategy: str) -> np.ndarray:
    return np.asarray(_seats_by_order(job, strategy)[rows["seating"], rows["winner"]] & (rows["winner"] >= 0))


def won_at_once(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray((rows["winner"] >= 0) & (turns(rows, job) == 1))


def all_seats(rows: np.ndarray, job: Job, name: str) -> np.ndarray:
    return np.asarray(rows[name][:, : job.rules.players].sum(axis=1))


def recorded_total(rows: np.ndarray, job: Job, figure: Recorded) -> np.ndarray:
    numbers, are_recorded = figure.numbers_in(rows, job.rules.players)
    return np.asarray((numbers * are_recorded).sum(axis=1))


def times_recorded(rows: np.ndarray, job: Job, figure: Recorded) -> np.ndarray:
    return np.asarray(figure.numbers_in(rows, job.rules.players)[1].sum(axis=1))


def ended_because(rows: np.ndarray, job: Job, code: int) -> np.ndarray:
    return np.asarray(rows["recorded"]["because"] == code)
