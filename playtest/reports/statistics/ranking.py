"""Ranking strategies so that adding a copy of one changes nothing, and finding cycles."""

import itertools
from collections.abc import Callable, Mapping

import numpy as np

from playtest.simulator.batch.estimates import Estimate

Matrix = Mapping[tuple[int, int], Estimate]
_SELECTION = 200.0
_MUTATION = 1e-12
_TIED = 1e-6


def beats(matrix: Matrix, fair: float) -> set[tuple[int, int]]:
    """Return the pairs in which the first strategy beats the second.

    That means that it surely does better than the fair share among copies of the second, and the reverse is not so.
    """
    return {(one, other) for (one, other), share in matrix.items() if share.low > fair >= matrix[other, one].low}


def cycles(wins: set[tuple[int, int]], count: int) -> list[list[int]]:
    """List the shortest cycle through each group of strategies that beat one another in a ring."""
    found: list[list[int]] = []
    for start in range(count):
        paths, reached = [[start]], set()
        for path in paths:
            if (path[-1], start) in wins:
                found += [] if any(set(path) == set(cycle) for cycle in found) else [path]
                break
            steps = [step for step in range(count) if (path[-1], step) in wins and step not in reached]
            reached.update(steps)
            paths += [[*path, step] for step in steps]
    return found


def clone_groups(matrix: Matrix, count: int, fair: float) -> list[list[int]]:
    """Group the strategies that the games cannot tell apart, against each other or against any third."""

    def alike(first: int, second: int) -> bool:
        thirds = [third for third in range(count) if third not in (first, second)]
        pairs = [(matrix[first, third], matrix[second, third]) for third in thirds]
        level = all(matrix[pair].low <= fair for pair in ((first, second), (second, first)))
        return level and all(one.low <= other.high and other.low <= one.high for one, other in pairs)

    groups: list[list[int]] = []
    for index in range(count):
        home = next((group for group in groups if all(alike(index, member) for member in group)), None)
        if home is None:
            groups.append([index])
        else:
            home.append(index)
    return groups


def nash_mixture(edges: np.ndarray) -> np.ndarray:
    """Return a mix of strategies that none of them beats. `edges[i, j]` is i's wins less j's."""
    from scipy.optimize import linprog

    count = len(edges)
    solved = linprog(np.zeros(count), A_ub=edges, b_ub=np.full(count, 1e-12), A_eq=np.ones((1, count)), b_eq=[1])
    return np.asarray(np.maximum(solved.x, 0))


def alpha_rank(share: Callable[[int, int, int], float], count: int, players: int) -> np.ndarray:
    """Return the share of its time that a group spends on each strategy, if players copy whatever wins.

    `share(a, b, k)` is a's win rate for each seat when it has k seats and b has the rest.
    """
    moves = np.zeros((count, count))
    for resident, invader in itertools.permutations(range(count), 2):
        deficits = [share(resident, invader, players - k) - share(invader, resident, k) for k in range(1, players)]
        resistance = np.logaddexp.reduce([0, *(_SELECTION * np.cumsum(deficits))])
        moves[resident, invader] = np.exp(-resistance) + _MUTATION
    balance = np.vstack([(moves - np.diag(moves.sum(axis=1))).T, np.ones(count)])
    return np.asarray(np.maximum(np.linalg.lstsq(balance, np.eye(count + 1)[-1], rcond=None)[0], 0))


def rank_in_tiers(mixture: Callable[[list[int]], np.ndarray], members: list[int]) -> list[list[int]]:
    """Rank strategies in tiers. Those in the best mix share the top tier; the rest are ranked again without them."""
    tiers = []
    while members:
        weights = mixture(members) if len(members) > 1 else np.ones(1)
        top = [member for member, weight in zip(members, weights, strict=True) if weight > max(weights) / 20 + _TIED]
        tiers.append(top)
        members = [member for member in members if member not in top]
    return tiers
