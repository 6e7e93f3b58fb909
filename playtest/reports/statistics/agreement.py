"""Whether a few games could have come from a bot: they are set against many imagined logs of the same shape."""

from collections.abc import Mapping

import numpy as np

from playtest.simulator.batch.estimates import CONFIDENCE

IMAGINED_LOGS = 4000


def imagined_counts(counts: np.ndarray, games: int, luck: np.random.Generator) -> np.ndarray:
    """For each imagined log, how its games fall among some outcomes, given how a bot's did.

    Each log draws its own chances, as the bot's counts leave them in doubt. A count of 0 is not taken as impossible.
    """
    return luck.multinomial(games, luck.dirichlet(counts + 0.5 / len(counts), IMAGINED_LOGS))


def _rarity(sizes: np.ndarray) -> np.ndarray:
    """The share of the logs that are at least as far out as each."""
    return 1 - np.searchsorted(np.sort(sizes), sizes - 1e-9) / len(sizes)


def surprises(distances: Mapping[str, np.ndarray]) -> dict[str, bool]:
    """By figure, whether the first log is further out than the imagined ones after it allow.

    Each is held to the rarest figure of each log, so a bot's own log surprises in any way only 5 times in 100.
    """
    rarities = {name: _rarity(each) for name, each in distances.items()}
    rarest = np.min(list(rarities.values()), axis=0)
    return {name: bool((rarest <= each[0]).mean() <= 1 - CONFIDENCE) for name, each in rarities.items()}
