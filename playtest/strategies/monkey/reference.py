"""The greedy player, defined exactly so that its results can be checked against other implementations."""

from typing import Any

from playtest.simulator.jit import Record, compiled
from playtest.strategies.generic.choices import consider, no_favourite

_ABOVE_ANY_COUNT = 1 << 12


@compiled
def greedy(view: Record, moves: Any, bot: Record) -> int:
    """Play the most tiles, then the fewest monkeys, then the lowest rank. A pass has no tiles, so it comes last."""
    favourite = no_favourite()
    for index in range(len(moves)):
        move = moves[index]
        score = (int(move.tiles) * _ABOVE_ANY_COUNT - int(move.monkeys)) * _ABOVE_ANY_COUNT - int(move.rank)
        favourite = consider(bot, favourite, index, float(score))
    return favourite[0]
