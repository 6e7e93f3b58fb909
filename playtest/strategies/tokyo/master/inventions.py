"""Cards made up at random, of the kind that a designer might write, for the shipped network to practise on."""

import random
from collections.abc import Sequence
from typing import TypeVar

from playtest.simulator.tokyo.card_rules import When
from playtest.simulator.tokyo.cards import Card
from playtest.simulator.tokyo.rule_words import read_rule
from playtest.strategies.tokyo.incomes import worth_of

Item = TypeVar("Item")

_MOMENTS = ("turn start", "turn end", "roll", "roll", "attack", "hit", "yield", "enter", "rival falls", "buy another")
_TESTS = (
    *("in Tokyo", "outside Tokyo") * 2,
    *("fewest hearts", "most hearts", "fewest points", "most points", "most energy"),
    *("hearts <= 2", "hearts <= 4", "hearts >= 8", "energy >= 3", "energy >= 6", "energy = 0", "points >= 10"),
)
_DICE_TESTS = ("3 ones", "3 twos", "3 threes", "2 heart dice", "3 energy dice", "3 smashes", "no smashes", "2 ones")
_GAINS = (
    *("score N", "gain N energy", "heal N") * 2,
    *("+N smashes", "+N smashes", "+N dice", "+N rerolls"),
    *("rivals take N", "rivals lose N points", "rivals lose N energy"),
)
_LOSSES = ("take N", "lose N energy", "lose N points")
_AMOUNTS = (1, 1, 1, 1, 1, 2, 2, 2, 3, 4)
_ENERGY_FOR_A_POINT = 0.7
_DEAREST = 10


def pick(items: Sequence[Item], luck: random.Random) -> Item:
    """Pick an item at random by `random()`, the only method that is sure to repeat in later versions of Python."""
    return items[int(luck.random() * len(items))]


def _deeds(when: str, luck: random.Random) -> str:
    gains = _GAINS + ("attacker takes N",) * 2 if when in ("hit", "yield") else _GAINS
    first = pick(_LOSSES if luck.random() < 0.04 else gains, luck)
    second = pick(gains + _LOSSES * 3, luck)
    phrases = dict.fromkeys([first, second] if luck.random() < 0.3 else [first])
    once = luck.random() < 0.15
    amounts = [phrase.replace("N", str(pick(_AMOUNTS, luck) + once)) for phrase in phrases]
    return " and ".join([*amounts, "discard this"] if once else amounts)


def invent_card(name: str, luck: random.Random) -> Card:
    when = "buy" if luck.random() < 0.08 else pick(_MOMENTS, luck)
    tests = _TESTS + _DICE_TESTS * 3 if when in ("roll", "attack") else _TESTS
    rule = read_rule(when, pick(tests, luck) if luck.random() < 0.6 else "", _deeds(when, luck))
    cost = min(max(int(worth_of(rule) * _ENERGY_FOR_A_POINT * (0.3 + luck.random()) + 2 * luck.random()), 0), _DEAREST)
    return Card(name, name, cost, keep=rule.when != When.BUY, rule=rule)
