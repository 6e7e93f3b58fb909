"""Fitting weights with CMA-ES. All the candidates of a generation meet the same deals, and each generation new ones."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np

from playtest.simulator.engine.player import Player
from playtest.strategies.loading.recipes import Recipe

POPULATION = 24
_DIAGONAL_ABOVE = 12  # weights; noisy win rates cannot pin down a larger covariance matrix

Fitness = Callable[[Sequence[Player], Player, int], np.ndarray]
"""A fitness function scores the candidates.

It is also given the strategy as tuned so far and the generation's number.
"""


def fit_weights(
    recipe: Recipe, names: Sequence[str], fitness: Fitness, *, seed: int, generations: int
) -> dict[str, float]:
    """Tune the named weights, and return their values.

    The result is the average of the search's centre over the last third of the generations, which is steadier than the
    luckiest candidate.
    """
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
        scores = fitness(players, recipe.player(values_at(search.mean)), generation)
        with warnings.catch_warnings(action="ignore"):
            search.tell(points, list(-scores))
        centres.append(np.array(search.mean))
    return values_at(np.mean(centres[2 * generations // 3 :], axis=0))
