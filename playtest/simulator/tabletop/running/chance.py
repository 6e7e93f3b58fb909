"""All of a game's luck is drawn here, so that a critic can sample it evenly."""

from playtest.simulator.engine.streams import random_word
from playtest.simulator.jit import Record, inlined
from playtest.simulator.jit.native import multiply_high, wrapping_add, wrapping_multiply

STRATA = 13
"""A critic tries this many samples of the luck to come. It is a prime, so steps of any length visit them all."""
_STRATUM_WIDTH = (1 << 64) // STRATA


@inlined
def chance_below(core: Record, limit: int) -> int:
    """Draw a whole number from 0 to `limit` - 1.

    A critic's forks all draw the same words, and each shifts them by its own amount. So each fork's luck is fair, and
    together they cover every draw's range evenly: this is Latin hypercube sampling.
    """
    word = random_word(core.luck)
    if core.stratum:
        step = 1 + (word & 0xFFFF) % (STRATA - 1)
        word = wrapping_add(word, wrapping_multiply(core.stratum * step % STRATA, _STRATUM_WIDTH))
        core.met_chance = True
    return multiply_high(word, limit)
