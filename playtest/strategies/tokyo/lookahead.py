"""The best dice to keep, exactly, given a value for each way that a turn's dice can end.

Every handful of dice is numbered, smaller handfuls first. Keeping a handful is worth the average, over the next die,
of keeping it with that die too; a full roll with a reroll left is worth its best part.
"""

import functools
import itertools
import threading

import numpy as np

from playtest.simulator.jit import Record, compiled, inlined, record_type
from playtest.simulator.jit.native import record_at
from playtest.simulator.tokyo.faces import count_dice, dice_showing, first_dice, one_die, showing
from playtest.simulator.tokyo.state import FACES, MAX_DICE
from playtest.strategies.generic.choices import consider, no_favourite

MOST_HANDFULS = 54_264  # of up to 15 dice
MOST_REROLLS = 9
MOST_PARTS = 4**3 * 3**3  # of one roll of 15 dice

HANDFUL = record_type(roll="i8", plus=("u2", FACES), minus=("u2", FACES))
_HANDFUL_BYTES = HANDFUL.itemsize
LOOKAHEAD = record_type(
    handfuls="i8",  # address
    starts=("i8", MAX_DICE + 1),  # the number of the first handful of each size
    parts=("i8", MOST_PARTS),
    final=("f8", MOST_HANDFULS),
    best=("f8", MOST_HANDFULS),
    kept=(record_type(values=("f8", MOST_HANDFULS)), MOST_REROLLS),  # by further rerolls after the next
)

_listing = threading.Lock()


@functools.cache
def handfuls_up_to(most_dice: int) -> tuple[np.ndarray, list[int]]:
    sizes = [list(itertools.combinations_with_replacement(range(FACES), size)) for size in range(most_dice + 1)]
    rolls = [sum(map(one_die, dice)) for size in sizes for dice in size]
    number = {roll: index for index, roll in enumerate(rolls)}
    table = np.zeros(len(rolls), HANDFUL)
    table["roll"] = rolls
    for column, sign in (("plus", 1), ("minus", -1)):  # where there is no such handful, the empty one
        table[column] = [[number.get(roll + sign * one_die(face), 0) for face in range(FACES)] for roll in rolls]
    return table, [0, *itertools.accumulate(map(len, sizes))]


def prepare(lookahead: Record, most_dice: int) -> None:
    with _listing:  # a thread that lost a race would point at a table that the cache did not keep
        table, starts = handfuls_up_to(most_dice)
    lookahead["handfuls"] = table.ctypes.data
    lookahead["starts"][: len(starts)] = starts


@inlined
def handful(lookahead: Record, index: int) -> Record:
    return record_at(int(lookahead.handfuls) + int(index) * _HANDFUL_BYTES, HANDFUL)


@compiled
def _average_over_throws(lookahead: Record, kept: Record, dice: int) -> None:
    values = kept.values
    for index in range(lookahead.starts[dice] - 1, -1, -1):
        plus = handful(lookahead, index).plus
        pairs = values[plus[0]] + values[plus[1]], values[plus[2]] + values[plus[3]], values[plus[4]] + values[plus[5]]
        values[index] = (pairs[0] + pairs[1] + pairs[2]) * (1 / FACES)


@compiled
def _find_best_parts(lookahead: Record, kept: Record, dice: int) -> None:
    best = lookahead.best
    best[0] = kept.values[0]
    for index in range(1, lookahead.starts[dice + 1]):
        value = kept.values[index]
        for face in range(FACES):
            value = max(value, best[handful(lookahead, index).minus[face]])
        best[index] = value


@compiled
def look_ahead(lookahead: Record, dice: int, throws: int) -> float:
    """Work back from `final` through this many throws, and return the worth of throwing all the dice first."""
    for level in range(throws):
        kept = lookahead.kept[min(level, MOST_REROLLS - 1)]
        for index in range(lookahead.starts[dice], lookahead.starts[dice + 1]):
            kept.values[index] = lookahead.best[index] if level else lookahead.final[index]
        _average_over_throws(lookahead, kept, dice)
        if level + 1 < throws:
            _find_best_parts(lookahead, kept, dice)
    return lookahead.kept[min(throws, MOST_REROLLS) - 1].values[0]


@compiled
def list_parts(lookahead: Record, roll: int) -> int:
    """List in `parts` every handful that can be kept from a roll, and return how many. The whole roll comes last."""
    parts = lookahead.parts
    parts[0] = 0
    count = 1
    for face in range(FACES):
        added = count * showing(roll, face)
        for index in range(added):
            parts[count + index] = handful(lookahead, parts[index]).plus[face]
        count += added
    return count


@inlined
def rerolls_planned(view: Record) -> int:
    return min(int(view.rerolls_left), MOST_REROLLS)


@compiled
def best_reroll(view: Record, lookahead: Record, bot: Record) -> int:
    count = list_parts(lookahead, count_dice(view))
    values = lookahead.kept[rerolls_planned(view) - 1].values
    whole = int(lookahead.parts[count - 1])
    favourite = consider(bot, no_favourite(), whole, lookahead.final[whole])  # keeping all ends the rolling
    for index in range(count - 1):
        favourite = consider(bot, favourite, int(lookahead.parts[index]), values[lookahead.parts[index]])
    return all_but(view, handful(lookahead, favourite[0]).roll)


@inlined
def all_but(view: Record, roll: int) -> int:
    """Return a mask of the dice to throw again, in order to keep this handful."""
    reroll = (1 << int(view.dice_count)) - 1
    for face in range(FACES):
        reroll ^= first_dice(dice_showing(view, face), showing(roll, face))
    return reroll
