"""Each side's chance through many games, and what those curves say."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.items import moments_by_item, reading, sample_of_item
from playtest.reports.statistics.sample import AMOUNT, SHARE, Limits, Ratio, Sample
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.batch.task import Tally
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.listening import LISTENING, Listener, notes_address
from playtest.simulator.jit import Entry, Record, compiled, record_type
from playtest.simulator.jit.native import address_of, call, copy_record, record_at
from playtest.simulator.model.records import BY_SEAT

SURE = 0.9
"""A game is decided once the winner's chance has reached this for good."""
HOPELESS = 0.1
"""A side has no hope once its chance has fallen below this share of an even one, for good."""
TENTHS = 10
_MOST_STEPS = 128
_CURVE = record_type(steps="i8", count="i8", halvings="i8", is_unknown="?", chances=(BY_SEAT, _MOST_STEPS))
_PARTS = 100
_LIMITS = (SHARE, SHARE, SHARE, AMOUNT, SHARE)  # of the figures of a `Tension`, in their order


@compiled
def _hear_step(state: int, listening: Record, kind: int) -> int:
    """Note the chances as a turn or round begins. When there is no more room, only every other one is kept."""
    if kind != listening.step:
        return 0
    curve = record_at(notes_address(listening), _CURVE)
    if curve.steps % (1 << curve.halvings) == 0:
        if curve.count == _MOST_STEPS:
            for index in range(_MOST_STEPS // 2):
                copy_record(curve.chances[index], curve.chances[2 * index])
            curve.count, curve.halvings = _MOST_STEPS // 2, curve.halvings + 1
        if call(listening.outlook, (state, listening.workspace, address_of(curve.chances[curve.count]))):
            curve.is_unknown = True
        curve.count += 1
    curve.steps += 1
    return 0


_LISTENER = Listener(Entry(_hear_step, int, LISTENING, int), _CURVE)


def _by_side(by_seat: np.ndarray, job: Job) -> np.ndarray:
    """Turn figures by seat into shares by side. A co-operative table plays against the game, which is a second side."""
    objective = job.rules.game.objective
    sides = by_seat[..., [seats[0] for seats in objective.sides(job.rules.players)]].astype("f8").clip(0, 1)
    if objective.is_cooperative:
        return np.concatenate([sides, 1 - sides], axis=-1)
    return np.asarray(sides / sides.sum(axis=-1, keepdims=True).clip(1e-9))


def _share_before_it_lasts(holds: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return the share of each game that is over when something starts to hold, and goes on holding to the end."""
    steps = np.arange(holds.shape[-1])
    fails = ~holds & (steps < counts[..., None])
    return np.asarray(((steps + 1) * fails).max(axis=-1) / counts)


def curve_figures(chances: np.ndarray, counts: np.ndarray, winners: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """Return the figures of a `Tension` for each game, in their order.

    `chances` is by game, step and side, and each game has so many steps as `counts` says. Each figure comes as an
    amount and the number of things that it is the total for.
    """
    games, sides = np.arange(len(counts)), chances.shape[2]
    winning, has_lost = chances[games, :, winners], np.arange(sides) != winners[:, None]
    is_hopeless = chances.transpose(0, 2, 1) < HOPELESS / sides
    hopeless = ((1 - _share_before_it_lasts(is_hopeless, counts[:, None])) * has_lost).sum(axis=1)
    at_half_time = chances[games, counts // 2]
    is_leading = at_half_time == at_half_time.max(axis=1, keepdims=True)
    is_sure = (chances.max(axis=2) >= SURE) & (np.arange(chances.shape[1]) < counts[:, None])
    was_called, favourite = is_sure.any(axis=1), chances[games, is_sure.argmax(axis=1)].argmax(axis=1)
    one = np.ones(len(games))
    figures = [
        (_share_before_it_lasts(winning >= SURE, counts), one),
        (1 - is_leading[games, winners] / is_leading.sum(axis=1), one),
        (hopeless, one * (sides - 1)),
        (hopeless * turns, one * (sides - 1)),
        (was_called & (favourite != winners), was_called),
        *((winning[games, counts * tenth // TENTHS], one) for tenth in range(TENTHS)),
    ]
    return np.array(figures, "f8").transpose(2, 0, 1)


def _count_curves(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    """Only games that one side won count."""
    (games,), (job,) = rows, jobs
    curves, results = games["notes"], _by_side(games["seat_payoffs"], job)
    counts = curves["count"].clip(1)
    chances = _by_side(curves["chances"]["seats"][:, : counts.max()], job)
    figures = curve_figures(chances, counts, results.argmax(axis=1), readings.turns(games, job))
    is_counted = (results.max(axis=1) == 1) & readings.finished(games, job) & (curves["count"] > 0)
    figures *= (is_counted & ~curves["is_unknown"])[:, None, None]
    figures[:, :, 0] = np.rint(figures[:, :, 0] * _PARTS)
    return moments_by_item(figures, readings.twin_mask(games, job))


@dataclass(frozen=True)
class Tension:
    players: int
    strategy: str
    decided: Estimate
    """On average, this share of a game has been played when it is decided."""
    comeback: Estimate
    """The side that leads at half time loses this share of the games."""
    hopeless: Estimate
    hopeless_turns: Estimate
    """A side that loses has no hope for this share of the game, which is so many of everyone's turns."""
    upset: Estimate | None
    """Of the sides that are the first to be called sure of winning, this share lose."""
    winners_chances: list[Estimate]
    """This has the winner's chance at the start of each tenth of the game."""


class _Curves(Experiment[Tension]):
    def __init__(self, job: Job) -> None:
        super().__init__(also=_count_curves)
        self._job = job
        self.add(job)

    def measured(self, sample: Sample) -> list[Tension]:
        def figure(position: int, limits: Limits = SHARE) -> Estimate | None:
            return sample_of_item(sample, position).estimate(Ratio(reading(0) * (1 / _PARTS), reading(1)), limits)

        decided, comeback, hopeless, turns, upset = (figure(*each) for each in enumerate(_LIMITS))
        if not (decided and comeback and hopeless and turns):
            return []
        chances = [each for tenth in range(TENTHS) if (each := figure(len(_LIMITS) + tenth))]
        players, strategy = self._job.rules.players, self._job.players[0].name
        return [Tension(players, strategy, decided, comeback, hopeless, turns, upset, chances)]

    def rates(self, sample: Sample) -> list[Estimate]:
        return [rate for each in self.measured(sample) for rate in (each.decided, each.comeback)]


def measure(request: Request, size: Size, play: Play) -> list[Tension]:
    """Return nothing for a count at which no game had one winner. The master gives the chances, whoever plays."""
    bots = request.bots
    critic = bots.main if bots.main.is_learned else bots.load(bots.roster.learned)
    jobs = [alike(rules, bots.main, request.seed, critic=critic, listener=_LISTENER) for rules in request.rule_sets()]
    return measure_all(play, [_Curves(job) for job in jobs], size)
