"""The tables and scratch space that the bots find at `bot.workspace`."""

import functools
from collections.abc import Mapping

import numpy as np

from playtest.simulator.jit import Record, inlined, record_type
from playtest.simulator.jit.memory import roomy_zeros
from playtest.simulator.jit.native import record_at
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.cards import EFFECTS, PRINTED_CHARGES, Card, Stacking, each_copy
from playtest.simulator.tokyo.dice import MOST_EXTRA_DICE
from playtest.simulator.tokyo.powers import SET_SIZE
from playtest.simulator.tokyo.records import as_played
from playtest.simulator.tokyo.state import FACES, MAX_CARDS, MAX_DICE, Face
from playtest.strategies.generic.maths import exp, log
from playtest.strategies.tokyo.incomes import worth_of
from playtest.strategies.tokyo.lookahead import LOOKAHEAD, prepare
from playtest.strategies.tokyo.solver import SOLUTION, solve

TABULATED = 64
"""The expert treats more points or smashes in one roll than this as this many."""

_GROWS_WITH_RIVALS = ("eater_of_the_dead", "nova_breath", "opportunist", "parasitic_tentacles")
_SMALLER_IS_BETTER = ("freeze_time",)

_RATES = record_type(
    point="f8", smash="f8", heart="f8", energy="f8", kill="f8", weakest="i8", points_short="i8", smashes_short="i8"
)
_AIMS = record_type(
    smash="f8",
    lethal_smash="f8",  # what a smash is worth on top, if the attack is sure to fell its weakest target
    points_needed="f8",
    hearts_wanted="i8",
    set_points=("f8", Face.THREE + 1),
)
CARD_FIELDS = {
    "rates": _RATES,
    "aims": _AIMS,
    "set_appeal": ("f8", SET_SIZE + 1),  # the share of a set's worth that counts, by how many of its dice show
    "by_face": ("f8", FACES),
    "lasting": ("f8", MAX_CARDS),  # what keeping each card for a whole game is worth, in points
}
_OWN = record_type(race=("f8", TABULATED), body=("f8", MAX_DICE), frailty=("f8", MAX_DICE))
_ATTACK = record_type(force="f8", body="f8", frailty="f8", points="i8", inside="?")  # the rivals' standing after it
CARD_SPACE = record_type(**CARD_FIELDS)
SEARCH_SPACE = record_type(
    **CARD_FIELDS,
    solution=SOLUTION,
    by_place=(_OWN, 2),  # outside, then inside
    by_energy=("f8", MAX_DICE),
    by_smashes=(_ATTACK, TABULATED),
    lookahead=LOOKAHEAD,
)


@inlined
def card_space_of(bot: Record) -> Record:
    return record_at(bot.workspace, CARD_SPACE)


@inlined
def lasting_worth(bot: Record, card: int) -> float:
    return card_space_of(bot).lasting[card]


@inlined
def search_space(bot: Record) -> Record:
    return record_at(bot.workspace, SEARCH_SPACE)


def _effect_size(card: Card, name: str, amount: int, rivals: int) -> float:
    """Return the size of an effect on this card, as a multiple of the printed one in a game of four players."""
    spec = EFFECTS[name]
    if spec.stacking == Stacking.INSTANT:
        return 0
    if name in PRINTED_CHARGES:
        return card.charges / PRINTED_CHARGES[name]
    inverse = spec.stacking == Stacking.CHEAPEST or name in _SMALLER_IS_BETTER
    size = spec.amount / amount if inverse else amount / spec.amount
    if name == "mimic":
        return exp(log(size) / 10)  # its amount is only the fee for switching
    return size * (rivals / 3 if name in _GROWS_WITH_RIVALS else 1)


@functools.lru_cache(maxsize=64)
def _lasting(deck: tuple[Card, ...], rivals: int, worths: tuple[float, ...]) -> list[float]:
    worth = dict(zip(EFFECTS, worths, strict=True))
    return [
        sum(worth[name] * _effect_size(card, name, amount, rivals) for name, amount in card.effects)
        + worth_of(as_played(card).rule)
        for card in each_copy(deck)
    ]


def card_space(rules: Rules, weights: Mapping[str, float], kind: np.dtype = CARD_SPACE) -> np.ndarray:
    lasting = _lasting(rules.deck, rules.players - 1, tuple(weights.get(f"worth_{name}", 0) for name in EFFECTS))
    space = roomy_zeros(1, kind)
    space["lasting"][0, : len(lasting)] = lasting
    space["set_appeal"] = 0, *[weights.get("chase", 0)] * (SET_SIZE - 1), 1
    return space


def expert_space(rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    space = card_space(rules, weights, SEARCH_SPACE)
    prepare(space[0]["lookahead"], rules["dice"] + MOST_EXTRA_DICE * rules["cards"])
    return space


def perfect_space(rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    space = expert_space(rules, weights)
    space["solution"] = solve(rules)
    return space
