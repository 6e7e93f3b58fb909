"""A rough guess at what a designer's rule does in a round of the table, from how often such things happen."""

import functools
import math

from playtest.simulator.tokyo.card_rules import CardRule, Deed, Quantity, When

INCOMES = int(Deed.DISCARD)
"""The deeds that come before this one are kinds of income."""

_ROUNDS_LEFT = 4
_TIMES_A_ROUND = {
    When.NEVER: 0.0,
    When.BUY: 1.0,
    When.BUY_ANOTHER: 0.25,
    When.TURN_START: 1.0,
    When.ROLL: 1.0,
    When.ATTACK: 0.7,
    When.HIT: 0.8,
    When.YIELD: 0.25,
    When.ENTER: 0.3,
    When.TURN_END: 1.0,
    When.RIVAL_FALLS: 0.15,
}
_DICE = {count: math.comb(6, count) * 3**count * 7 ** (6 - count) for count in range(7)}  # half-heartedly chased
_RANKS = {-1: 1, 0: 3, 1: 1}
_ODDS: dict[Quantity, dict[int, int]] = {
    **{quantity: _DICE if quantity <= Quantity.SMASHES else _RANKS for quantity in Quantity},
    Quantity.HEARTS: {hearts: 2 + min(hearts, 6) for hearts in range(1, 11)},
    Quantity.POINTS: {points: 24 - points for points in range(20)},
    Quantity.ENERGY: {energy: 3**energy * 4 ** (12 - energy) for energy in range(13)},
    Quantity.RIVALS: {1: 3, 2: 3, 3: 3, 4: 1, 5: 1},
    Quantity.DAMAGE: {1: 4, 2: 3, 3: 2, 4: 1},
    Quantity.IN_TOKYO: {0: 7, 1: 3},
}
_LEAST_CHANCE = 0.02  # the rules may be unlike the printed ones
_POINTS_FOR = {
    Deed.POINTS: 1.0,
    Deed.LOSE_POINTS: -1.0,
    Deed.ENERGY: 0.4,
    Deed.LOSE_ENERGY: -0.3,
    Deed.HEAL: 0.7,
    Deed.OTHERS_LOSE_POINTS: 0.7,
    Deed.OTHERS_LOSE_ENERGY: 0.3,
    Deed.DAMAGE_SELF: -1.2,
    Deed.DAMAGE_OTHERS: 1.6,
    Deed.DAMAGE_ATTACKER: 0.5,
    Deed.SMASHES: 1.2,
    Deed.DICE: 1.3,
    Deed.REROLLS: 0.8,
}
_ROUNDS_A_GAME = 6


def _chance(quantity: Quantity, least: int, most: int) -> float:
    odds = _ODDS[quantity]
    return max(sum(odds[value] for value in odds if least <= value <= most) / sum(odds.values()), _LEAST_CHANCE)


@functools.lru_cache(maxsize=4096)
def income(rule: CardRule) -> tuple[float, ...]:
    """Return what a rule brings in a round, by deed.

    What acts only once is spread over the rounds likely to be left.
    """
    amounts, times = dict(rule.deeds), _TIMES_A_ROUND[rule.when] * math.prod(_chance(*test) for test in rule.tests)
    if rule.when == When.BUY:
        times /= _ROUNDS_LEFT
    elif Deed.DISCARD in amounts:
        times = min(times, 1 / _ROUNDS_LEFT)
    return tuple(times * amounts.get(Deed(deed), 0) for deed in range(INCOMES))


def worth_of(rule: CardRule) -> float:
    """Return a rule's worth in points, over a whole game."""
    return _ROUNDS_A_GAME * math.fsum(amount * _POINTS_FOR[Deed(deed)] for deed, amount in enumerate(income(rule)))
