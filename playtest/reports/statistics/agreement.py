"""Whether a few games could have come from a bot: they are set against many imagined logs of the same shape."""

from collections.abc import Mapping

import numpy as np

from playtest.simulator.batch.estimates import CONFIDENCE

IMAGINED_LOGS = 4000


def imagined_counts(counts: np.ndarray, games: int, luck: np.random.Generator) -> np.ndarray:
    """Return how each imagined log's games fall among some outcomes, given the `counts` of a bot's games.

    Each log draws its own chances, as the bot's counts leave them in doubt. A count of 0 is not taken as impossible.
    """
    return luck.multinomial(games, luck.dirichlet(counts + 0.5 / len(counts), IMAGINED_LOGS))


def _rarity(sizes: np.ndarray) -> np.ndarray:
    """Return, for each log, the share of the logs that are at least as far out."""
    return 1 - np.searchsorted(np.sort(sizes), sizes - 1e-9) / len(sizes)


def surprises(distances: Mapping[str, np.ndarray]) -> dict[str, bool]:
    """Say for each figure whether the real log is further out than the imagined logs allow.

    Each array has the real log's distance first, and then those of the imagined logs. A figure's rarity is compared
    with that of each log's rarest figure. So a bot's own log has any surprise at all only 5 times in 100.
    """
    rarities = {name: _rarity(each) for name, each in distances.items()}
    rarest = np.min(list(rarities.values()), axis=0)
    return {name: bool((rarest <= each[0]).mean() <= 1 - CONFIDENCE) for name, each in rarities.items()}
