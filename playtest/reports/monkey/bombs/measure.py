"""What swapping a tile into an opening hand adds."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.reports.findings.sections import RATE
from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.experiment import Experiment, alike
from playtest.reports.measure.figures import Figure
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.rows import where
from playtest.reports.statistics.sample import CHANGE_OF_SHARE, SHARE, UNBOUNDED, Quantity, Ratio, Sample
from playtest.reports.studies.catalogue import usual_players
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules
from playtest.simulator.monkey.options import box
from playtest.simulator.monkey.state import BOMB, MAX_SWAPS, MONKEY

TOLD_SEAT = 1


def swapping(job: Job, seat: int, *tiles: int) -> Job:
    """A swap is not luck, so no critic can measure the deal's."""
    padded = [*tiles, *[0] * (MAX_SWAPS - len(tiles))]
    return dataclasses.replace(job, intervention={"swap_seat": seat, "swap_for": padded}, critic=None)


def _swapped(rows: np.ndarray, job: Job, swaps: int) -> np.ndarray:
    return np.asarray(rows["swaps"] == swaps)


def _bombers(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray((rows["bombs_played"] > 0).sum(axis=1) * (rows["winner"] >= 0))


def _bomber_won(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray((rows["winner"] >= 0) & (rows["bombs_played"][np.arange(len(rows)), rows["winner"]] > 0))


@dataclass(frozen=True)
class _Swap:
    """This reads what the last of some tiles adds, in the deals whose pile has it."""

    seat: int
    tiles: tuple[int, ...]
    wins: tuple[Quantity, Quantity]
    points: tuple[Quantity, Quantity]
    possible: Quantity

    @classmethod
    def read(cls, experiment: Experiment[Any], job: Job, seat: int, *tiles: int) -> "_Swap":
        after, before = swapping(job, seat, *tiles), swapping(job, seat, *tiles[:-1]) if tiles[:-1] else job
        return cls(
            seat,
            tiles,
            (experiment.read(after, readings.seat_won, seat), experiment.read(before, readings.seat_won, seat)),
            (
                experiment.read(after, readings.column, "points", seat),
                experiment.read(before, readings.column, "points", seat),
            ),
            experiment.read(after, _swapped, len(tiles)),
        )

    def gain(self, sides: tuple[Quantity, Quantity]) -> Ratio:
        return Ratio(sides[0] - sides[1], self.possible)


def bomb_figure(experiment: Experiment[Any], job: Job, bots: Bots) -> dict[str, Figure]:
    swap = _Swap.read(experiment, job, TOLD_SEAT, BOMB)
    lacking = "no bomb could be swapped in"
    return {"bomb": Figure("wins that a bomb adds", swap.gain(swap.wins), RATE, CHANGE_OF_SHARE, lacking)}


@dataclass(frozen=True)
class TileValue:
    players: int
    strategy: str
    seat: int
    tiles: tuple[int, ...]
    estimate: Estimate
    """The last of the tiles adds so many wins."""
    points: Estimate


@dataclass(frozen=True)
class TileValues:
    rows: list[TileValue]
    won_when_played: Mapping[tuple[int, str], Estimate]
    """For each count and strategy, those who played a bomb won this share of the decided games."""
    variance_saved: float


class _Tiles(Experiment[TileValue]):
    """It swaps each of some kinds of tile into every seat, and a second bomb into one."""

    def __init__(self, job: Job, kinds: Sequence[int], bots: Bots) -> None:
        self.players = players = job.rules.players
        super().__init__(bots.weight(job.players[0]) * players)
        self.strategy = job.players[0].name
        self.swaps = [_Swap.read(self, job, seat, kind) for seat in range(players) for kind in kinds]
        self.swaps.append(_Swap.read(self, job, TOLD_SEAT, BOMB, BOMB))
        self._naive = Ratio(self.read(job, _bomber_won), self.read(job, _bombers))

    def measured(self, sample: Sample) -> list[TileValue]:
        rows = []
        for swap in self.swaps:
            gain = sample.estimate(swap.gain(swap.wins), CHANGE_OF_SHARE)
            if gain and (points := sample.estimate(swap.gain(swap.points), UNBOUNDED)):
                rows.append(TileValue(self.players, self.strategy, swap.seat, swap.tiles, gain, points))
        return rows

    def won_when_played(self, sample: Sample) -> Estimate | None:
        return sample.estimate(self._naive, SHARE)

    def rates(self, sample: Sample) -> list[Estimate]:
        return [*(each.estimate for each in self.measured(sample)), *filter(None, [self.won_when_played(sample)])]


def _kinds(request: Request, rules: Rules, player: Player) -> list[int]:
    """Only one fast bot, or those that were named, value every tile. The others keep their games for the bomb."""
    kinds = sorted(box(rules), key=lambda kind: (kind != BOMB, kind != MONKEY))
    if request.strategies or player.name == request.bots.usual.name:
        return kinds
    is_first_count = rules.players == request.rule_sets(usual_players(request.game))[0].players
    return [BOMB, MONKEY] if player is request.bots.main and is_first_count and MONKEY in kinds else [BOMB]


def measure(request: Request, size: Size, play: Play) -> TileValues:
    main, rule_sets = request.bots.main.name, request.rule_sets(usual_players(request.game))
    experiments = [
        _Tiles(alike(rules, player, request.seed), _kinds(request, rules, player), request.bots)
        for rules in rule_sets
        for player in request.bots.levels(rules, search=rules is rule_sets[0])
    ]
    results = play(experiments, size)
    (told, *_), naive = where(experiments, strategy=main), {}
    for each in experiments:
        if rate := each.won_when_played(results[each]):
            naive[each.players, each.strategy] = rate
    return TileValues(results.of(*experiments), naive, results[told].variance_saved(*told.swaps[0].wins))
