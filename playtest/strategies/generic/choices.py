"""Ways of choosing that suit any game."""

from typing import Any

from playtest.simulator.engine.streams import random_below
from playtest.simulator.jit import Record, compiled, inlined

NEVER = -1e30
"""This score is below that of any real choice."""


@compiled
def any_choice(view: Record, choices: Any, bot: Record) -> int:
    """Each legal choice is equally likely."""
    return random_below(bot, len(choices))


@compiled
def any_subset(view: Record, choices: Any, bot: Record) -> int:
    return random_below(bot, 1 << len(choices))


@inlined
def no_favourite() -> tuple[int, float, int]:
    return 0, NEVER, 0


@inlined
def consider(bot: Record, favourite: tuple[int, float, int], index: int, score: float) -> tuple[int, float, int]:
    """Track the best choice as (index, score, ties). Choices that tie are equally likely to end up as the best."""
    best, best_score, ties = favourite
    if score == best_score:
        return index if random_below(bot, ties + 1) == 0 else best, best_score, ties + 1
    better = score > best_score
    return index if better else best, max(score, best_score), 1 if better else ties
