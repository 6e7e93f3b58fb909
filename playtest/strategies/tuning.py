"""Fitting weights with CMA-ES. All the candidates of a generation meet the same deals, and each generation new ones."""

import dataclasses
import warnings
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

import numpy as np

from playtest.simulator.job import Job
from playtest.simulator.player import Player
from playtest.simulator.rules import Rules
from playtest.simulator.runner import Runner, Stretch
from playtest.simulator.task import Tally, Task
from playtest.strategies.loading import Recipe

POPULATION = 24
_DIAGONAL_ABOVE = 12  # weights; noisy win rates cannot pin down a larger covariance matrix


@dataclass(frozen=True)
class Contest:
    """One candidate at a table of rivals, taking every seat of each deal."""

    rules: Rules
    rival: Player | None = None
    """None stands for the strategy itself, as tuned so far."""

    def job(self, candidate: Player, itself: Player, seed: int) -> Job:
        rival = self.rival or itself
        renamed = dataclasses.replace(candidate, name=f"{rival.name} (candidate)")
        return Job(self.rules, (renamed, *[rival] * (self.rules.players - 1)), seed, paired=True)


def first_entrant_wins(rows: np.ndarray, job: Job) -> np.ndarray:
    """For each deal, how many of its games `job.players[0]` won."""
    won = (rows["winner"] >= 0) & (job.orders[rows["seating"], rows["winner"]] == 0)
    return np.asarray(won.reshape(-1, job.games_per_deal).sum(axis=1))


def _count_wins(rows: Sequence[np.ndarray], jobs: Sequence[Job]) -> Tally:
    return {"wins": np.array([first_entrant_wins(*each).sum() for each in zip(rows, jobs, strict=True)])}


def _fitness(runner: Runner, jobs: Sequence[tuple[Job, ...]], games: int, generation: int) -> np.ndarray:
    """Wins as a multiple of the fair share, so that every player count weighs the same."""
    stretches = []
    for contest in jobs:
        deals = max(1, games // len(jobs) // contest[0].rules.players)
        stretches.append(Stretch(Task(contest, _count_wins), generation * deals, (generation + 1) * deals))
    return np.asarray(np.mean([tally["wins"] / tally["deals"] for tally in runner.tally(stretches)], axis=0))


def fit_weights(
    runner: Runner,
    recipe: Recipe,
    names: Sequence[str],
    contests: Sequence[Contest],
    *,
    seed: int,
    generations: int,
    games: int,
    during: Callable[[int], AbstractContextManager[None]],
) -> dict[str, float]:
    """The average of the search's centre over its last third, which is steadier than its luckiest candidate."""
    with warnings.catch_warnings(action="ignore"):
        import cma

    weights = [recipe.adjustable[name] for name in names]
    start, steps = np.array([recipe.values[name] for name in names]), np.array([weight.step for weight in weights])
    bounds = np.array([(weight.least, weight.most) for weight in weights]).T

    def values_at(point: np.ndarray) -> dict[str, float]:
        clipped = np.clip(start + steps * point[: len(names)], *bounds)
        return {name: float(f"{value:.4g}") for name, value in zip(names, clipped, strict=True)}

    luck = np.random.default_rng(seed)
    options = {
        "popsize": POPULATION,
        "verbose": -9,
        "CMA_diagonal": len(names) > _DIAGONAL_ABOVE,
        "randn": lambda *shape: luck.standard_normal(shape),
        "seed": np.nan,  # leave numpy's global generator alone
    }
    search = cma.CMAEvolutionStrategy(np.zeros(max(2, len(names))), 1.0, options)  # it needs two dimensions
    centres = []
    for generation in range(generations):
        points = search.ask()
        players = [recipe.player(values_at(point)) for point in points]
        centre = recipe.player(values_at(search.mean))
        jobs = [tuple(contest.job(player, centre, seed) for player in players) for contest in contests]
        with during(generation):
            fitness = _fitness(runner, jobs, games, generation)
        with warnings.catch_warnings(action="ignore"):
            search.tell(points, list(-fitness))
        centres.append(np.array(search.mean))
    return values_at(np.mean(centres[2 * generations // 3 :], axis=0))
