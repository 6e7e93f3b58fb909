"""The master's workspace. It begins as `balanced`'s does, for the stand-in that makes small choices in its forks."""

import functools
from collections.abc import Mapping

import numpy as np

from playtest.simulator.jit import Record, inlined, record_type
from playtest.simulator.jit.marks import on_cache_lines
from playtest.simulator.jit.native import record_at
from playtest.simulator.model.records import BY_SEAT
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.dice import MOST_EXTRA_DICE
from playtest.simulator.tokyo.faces import showing
from playtest.simulator.tokyo.powers import number_points
from playtest.simulator.tokyo.state import MAX_CARDS, MAX_DICE, Face
from playtest.strategies.learning.network import POSITION, SUMS
from playtest.strategies.learning.samples import BRAIN
from playtest.strategies.tokyo.lookahead import MOST_HANDFULS, MOST_PARTS, MOST_REROLLS, handfuls_up_to, prepare
from playtest.strategies.tokyo.master.sketch import FIGURE, REACH, SKETCH
from playtest.strategies.tokyo.master.traits import TRAITS, traits_of
from playtest.strategies.tokyo.workspace import CARD_FIELDS, card_space

BOOTSTRAPPING = 0.15
"""This is 1 - lambda of TD(lambda). At 0.7, learning is far slower to reach a game's opening, and ends no better."""
WAYS_TO_YIELD = 4
"""Bit 0 stands for the first monster in Tokyo to decide, and bit 1 for the second."""
SHARED_SUMS = 16
MEMO_SIZE = 1 << 10

_BOARD = record_type(
    sums=SUMS, roller=FIGURE, sketch=SKETCH, position=POSITION
)  # the roller as it is without its gains
_ATTACK = record_type(stamp="i8", smashes="i8", acting="i8", holders="i8", boards=(_BOARD, WAYS_TO_YIELD))
_LEVEL = on_cache_lines(record_type(handfuls=(BY_SEAT, MOST_HANDFULS)))
_CONTEST = record_type(handful="i8", holders="i8", by_way=(BY_SEAT, WAYS_TO_YIELD))
"""A contest is a roll after which some monsters may yield."""
_KINSHIP = record_type(first="u2", next_first="u2")
"""Rolls are kin if they differ only in numbers that score the same.

Each roll names the first of its kin, and each first roll names the next roll that is a first.
"""
PLAN = record_type(
    key="i8",  # of the sketch that it is for
    stamp="i8",  # rises each time that the rolls are appraised, which outdates all that bears an older one
    levels="i8",  # how many of `by_rerolls` are filled in
    handfuls="i8",  # address
    kinships=(_KINSHIP, MOST_HANDFULS),
    starts=("i8", MAX_DICE + 1),
    parts=("i8", MOST_PARTS),
    attacks=(_ATTACK, SHARED_SUMS),  # by smashes
    markets=(record_type(sums=SUMS, stamp="i8", energy="i8", reach=REACH), SHARED_SUMS),  # by the roller's energy
    memo=(record_type(gains="i8", acting="i8", stamp="i4", handful="i4"), MEMO_SIZE),
    same_as=("u2", MOST_HANDFULS),  # the roll that was appraised in its place
    contests=(_CONTEST, MOST_HANDFULS),
    contest_count="i8",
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
    reach=REACH,  # without the card that is being judged
    traits=(TRAITS, MAX_CARDS),
    plan=PLAN,
)


@functools.cache
def _kinships(most_dice: int) -> np.ndarray:
    rolls, firsts = handfuls_up_to(most_dice)[0]["roll"].tolist(), dict[tuple[int, ...], int]()
    table = np.zeros(len(rolls), _KINSHIP)
    for index, roll in enumerate(rolls):
        counts = [showing(roll, face) for face in Face]
        table["first"][index] = firsts.setdefault((sum(counts), number_points(roll), *counts[Face.HEART :]), index)
    table["next_first"][list(firsts.values())] = [*list(firsts.values())[1:], len(rolls)]
    return table


def master_space(rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    space = card_space(rules, weights, SPACE)
    most_dice = rules["dice"] + MOST_EXTRA_DICE * rules["cards"]
    prepare(space[0]["plan"], most_dice)
    kinships, traits = _kinships(most_dice), traits_of(rules.deck, (rules.home or rules).deck)
    space["plan"]["kinships"][0, : len(kinships)] = kinships
    space["traits"][0, : len(traits)] = traits
    return space


@inlined
def space_of(bot: Record) -> Record:
    return record_at(bot.workspace, SPACE)
