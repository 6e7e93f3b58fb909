"""The master's workspace. It begins as `balanced`'s does, for the stand-in that makes small choices in its forks."""

from collections.abc import Mapping

import numpy as np

from playtest.simulator.jit import Record, inlined, record_type
from playtest.simulator.jit.native import record_at
from playtest.simulator.model.records import BY_SEAT
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.dice import MOST_EXTRA_DICE
from playtest.simulator.tokyo.state import MAX_CARDS, MAX_DICE
from playtest.strategies.learning.lessons import BRAIN
from playtest.strategies.learning.network import POSITION, SUMS
from playtest.strategies.tokyo.lookahead import MOST_HANDFULS, MOST_PARTS, MOST_REROLLS, prepare
from playtest.strategies.tokyo.master.sketch import FIGURE, REACH, SKETCH
from playtest.strategies.tokyo.master.traits import TRAITS, traits_of
from playtest.strategies.tokyo.workspace import CARD_FIELDS, card_space

TRUST = 0.15
"""At 0.7, learning is far slower to reach a game's opening, and ends no better."""
WAYS_TO_YIELD = 4
"""Bit 0 stands for the first monster in Tokyo to decide, and bit 1 for the second."""
SHARED_SUMS = 16
MEMO_SIZE = 1 << 10

_BOARD = record_type(
    sums=SUMS, roller=FIGURE, sketch=SKETCH, position=POSITION
)  # the roller as it is without its gains
_ATTACK = record_type(stamp="i8", smashes="i8", acting="i8", holders="i8", boards=(_BOARD, WAYS_TO_YIELD))
_LEVEL = record_type(handfuls=(BY_SEAT, MOST_HANDFULS))
PLAN = record_type(
    key="i8",  # of the sketch that it is for
    stamp="i8",  # rises each time that the rolls are appraised, which outdates all that bears an older one
    levels="i8",  # how many of `by_rerolls` are filled in
    handfuls="i8",  # address
    starts=("i8", MAX_DICE + 1),
    parts=("i8", MOST_PARTS),
    attacks=(_ATTACK, SHARED_SUMS),  # by smashes
    markets=(record_type(sums=SUMS, stamp="i8", energy="i8", reach=REACH), SHARED_SUMS),  # by the roller's energy
    memo=(record_type(gains="i8", acting="i8", stamp="i4", handful="i4"), MEMO_SIZE),
    best=("f8", MOST_HANDFULS),
    # With this many rerolls left: each full roll's chances, and each smaller handful's before the rest is thrown.
    by_rerolls=(_LEVEL, MOST_REROLLS + 1),
    paid=_LEVEL,  # the same at the end of the rolling, had the roller first paid to use a card
    unpaid=FIGURE,
)
SPACE = record_type(
    **CARD_FIELDS,
    brain=BRAIN,
    **dict.fromkeys(("sketch", "other_sketch"), SKETCH),
    by_way=(BY_SEAT, WAYS_TO_YIELD),
    position=POSITION,
    **dict.fromkeys(("chances", "best", "taken"), BY_SEAT),
    taken_position=POSITION,
    traits=(TRAITS, MAX_CARDS),
    plan=PLAN,
)


def master_space(rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    space = card_space(rules, weights, SPACE)
    prepare(space[0]["plan"], rules["dice"] + MOST_EXTRA_DICE * rules["cards"])
    traits = traits_of(rules.deck, (rules.home or rules).deck)
    space["traits"][0, : len(traits)] = traits
    return space


@inlined
def space_of(bot: Record) -> Record:
    return record_at(bot.workspace, SPACE)
