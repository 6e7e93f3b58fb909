"""Matches between skill levels, and the headline figures of a match."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from playtest.reports.measure import readings
from playtest.reports.measure.bench import Play, measure_all
from playtest.reports.measure.bots import Bots
from playtest.reports.measure.contests import Matchup
from playtest.reports.measure.experiment import Experiment
from playtest.reports.measure.figures import Figure, Topic
from playtest.reports.measure.readings import PARTS_OF_A_SHARED_WIN
from playtest.reports.measure.request import Request
from playtest.reports.measure.sizing import Size
from playtest.reports.statistics.sample import AMOUNT, SHARE, Quantity, Ratio, Sample
from playtest.reports.statistics.standings import Standing, fair_share, unknown_share
from playtest.simulator.batch.estimates import Estimate
from playtest.simulator.engine.job import Job
from playtest.simulator.engine.player import Player
from playtest.simulator.model.rules import Rules
from playtest.simulator.monkey.match import MATCH_KERNEL

_USUAL_POINTS = 3
_SEARCH_WEIGHT = 8


def _match_job(rules: Rules, one: Player, others: Player, seed: int) -> Job:
    return Job(rules, (one, *[others] * (rules.players - 1)), seed, fixed_seats=True, kernel=MATCH_KERNEL)


def _games_in_a_match(rules: Rules) -> float:
    return float(1 + rules["chips"] / _USUAL_POINTS / (rules.players - 1))


def _first_places_share(rows: np.ndarray, job: Job) -> np.ndarray:
    chips = rows["chips"][:, : job.rules.players]
    level = chips == chips.max(axis=1, keepdims=True)
    return np.asarray(level[:, 0] * rows["finished"] * (PARTS_OF_A_SHARED_WIN // level.sum(axis=1)))


def _games(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray(rows["games"] * rows["finished"])


def _most_starts(rows: np.ndarray, job: Job) -> np.ndarray:
    return np.asarray(rows["starts"].max(axis=1) * rows["finished"])


def _winning_margin(rows: np.ndarray, job: Job) -> np.ndarray:
    chips = np.sort(rows["chips"], axis=1)
    return np.asarray((chips[:, -1] - chips[:, -2]) * rows["finished"])


def _finished(experiment: Experiment[Any], job: Job) -> Quantity:
    return experiment.read(job, readings.column, "finished")


def _taken(experiment: Experiment[Any], job: Job) -> Ratio:
    """Read the share of the finished matches that the job's first player takes."""
    return Ratio(experiment.read(job, _first_places_share) * (1 / PARTS_OF_A_SHARED_WIN), _finished(experiment, job))


def _match_figures(experiment: Experiment[Any], games: Job, bots: Bots) -> dict[str, Figure]:
    rules, player, lacking = games.rules, games.players[0], "no match finished"
    job = _match_job(rules, player, player, games.seed)
    length, margin, starts = (experiment.read(job, read) for read in (_games, _winning_margin, _most_starts))
    finished = _finished(experiment, job)
    figures = {
        "match_games": Figure("length of a match", Ratio(length, finished), "games", AMOUNT, lacking),
        "match_margin": Figure("winning margin in a match", Ratio(margin, finished), "chips", AMOUNT, lacking),
        "match_starts": Figure(
            "share of a match's games begun by its most frequent starter", Ratio(starts, length), lacking=lacking
        ),
    }
    if weaker := bots.weaker(player, rules):
        taken = _taken(experiment, _match_job(rules, player, weaker, games.seed))
        figures["match_skill"] = Figure(
            f"matches that {bots.title(player.name)} play takes from {bots.title(weaker.name)}", taken, lacking=lacking
        )
    return figures


MATCHES = Topic("matches", _match_figures, _games_in_a_match)


@dataclass(frozen=True)
class MatchResult(Matchup):
    games: Estimate | None
    """A match that finished ran to so many games."""


class _Matches(Experiment[MatchResult]):
    def __init__(self, job: Job) -> None:
        games = _games_in_a_match(job.rules)
        super().__init__(_SEARCH_WEIGHT if job.players[0].searches else 1, effort=games, counts_as=games)
        self._job, self._taken = job, _taken(self, job)
        self._length = Ratio(self.read(job, _games), self._taken.bottom)

    def measured(self, sample: Sample) -> list[MatchResult]:
        players, (one, other, *_) = self._job.rules.players, self._job.players
        share = sample.estimate(self._taken, SHARE) or unknown_share(players)
        finished = sample.average(self._taken.bottom)
        standing = Standing(sample.mean(self._taken.top, SHARE), share, fair_share(1.0, players), finished)
        return [MatchResult(players, one.name, other.name, standing, sample.estimate(self._length, AMOUNT))]

    def rates(self, sample: Sample) -> list[Estimate]:
        return self.measured(sample)[0].standing.rates


def measure(request: Request, size: Size, play: Play, rules: Rules) -> list[MatchResult]:
    steps = [
        *((each, request.bots.main) for each in request.bots.beside),
        *itertools.pairwise(request.bots.rungs(rules)),
    ]
    return measure_all(
        play, [_Matches(_match_job(rules, better, weaker, request.seed)) for weaker, better in steps], size
    )
