"""Working back from every seat's chances after each full roll: through throws, choices of dice, and cards that tamper.

A level holds chances by handful. A full roll's are given, and a smaller one's are the mean over throwing the rest.
"""

from typing import Any

import numpy as np

from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.lanes import load, store
from playtest.simulator.jit.native import array_at, copy_record
from playtest.simulator.tokyo.faces import showing
from playtest.simulator.tokyo.state import FACES
from playtest.strategies.tokyo.lookahead import HANDFUL, MOST_HANDFULS, handful, list_parts

_HANDFUL_BITS = 16
_FINE = 1 << 30


@compiled
def average_over_throws(plan: Record, level: Record, dice: int) -> None:
    chances, handfuls = level.handfuls, array_at(plan.handfuls, HANDFUL, MOST_HANDFULS)
    for index in range(plan.starts[dice] - 1, -1, -1):
        plus = handfuls[index].plus
        total = load(chances[plus[0]].seats)
        for face in range(1, FACES):
            total = total + load(chances[plus[face]].seats)
        store(chances[index].seats, total * (1 / FACES))


@inlined
def _merit(chances: Record, seat: int, index: int) -> float:
    """Return a key that is largest for the best handful and, among equals, for the one with most dice.

    It is a whole number held as a float, since the larger of two floats is found without a branch.
    """
    return float(np.trunc(float(chances.seats[seat]) * _FINE)) * (1 << _HANDFUL_BITS) + index


@inlined
def _handful_with(merit: float) -> int:
    return int(merit) & (1 << _HANDFUL_BITS) - 1


@inlined
def _best_smaller(best: Any, minus: Any) -> float:
    pairs = max(best[minus[0]], best[minus[1]]), max(best[minus[2]], best[minus[3]])
    return float(max(max(pairs[0], pairs[1]), max(best[minus[4]], best[minus[5]])))


@compiled
def keep_best_parts(plan: Record, below: Record, level: Record, dice: int, seat: int) -> None:
    """Fill in a level's full rolls, given the level that a throw leads to. Keeping every die ends the rolling."""
    final, best, handfuls = plan.by_rerolls[0].handfuls, plan.best, array_at(plan.handfuls, HANDFUL, MOST_HANDFULS)
    best[0] = _merit(below.handfuls[0], seat, 0)
    for index in range(1, plan.starts[dice]):
        best[index] = max(_merit(below.handfuls[index], seat, index), _best_smaller(best, handfuls[index].minus))
    for index in range(plan.starts[dice], plan.starts[dice + 1]):
        best[index] = max(_merit(final[index], seat, index), _best_smaller(best, handfuls[index].minus))
    for index in range(plan.starts[dice], plan.starts[dice + 1]):
        kept = _handful_with(best[index])
        copy_record(level.handfuls[index], (final if kept == index else below.handfuls)[kept])


@inlined
def _take_if_better(chances: Record, other: Record, seat: int) -> None:
    if other.seats[seat] > chances.seats[seat]:
        copy_record(chances, other)


@rarely
def allow_turning_a_die(plan: Record, dice: int, seat: int, faces: int) -> None:
    """Let a seat turn one die of the final roll to any of the first `faces` faces, which leads to `plan.paid`."""
    for index in range(plan.starts[dice], plan.starts[dice + 1]):
        whole = handful(plan, index)
        for before in range(FACES):
            for after in range(faces if showing(whole.roll, before) else 0):
                turned = handful(plan, whole.minus[before]).plus[after]
                _take_if_better(plan.by_rerolls[0].handfuls[index], plan.paid.handfuls[turned], seat)


@rarely
def allow_throwing_a_die(plan: Record, dice: int, seat: int) -> None:
    """Let a seat throw one die of the final roll again, wherever that suits it."""
    final = plan.by_rerolls[0]
    average_over_throws(plan, final, dice)
    for index in range(plan.starts[dice], plan.starts[dice + 1]):
        whole = handful(plan, index)
        for face in range(FACES):
            if showing(whole.roll, face):
                _take_if_better(final.handfuls[index], final.handfuls[whole.minus[face]], seat)


@compiled
def number_of(plan: Record, roll: int) -> int:
    index = 0
    for face in range(FACES):
        for _ in range(showing(roll, face)):
            index = int(handful(plan, index).plus[face])
    return index


@inlined
def after_keeping(plan: Record, level: Record, part: int, whole: int) -> Record:
    return plan.by_rerolls[0].handfuls[whole] if part == whole else level.handfuls[part]


@compiled
def best_part(plan: Record, level: Record, roll: int, seat: int) -> tuple[int, int]:
    """Return the handful to keep before the throw that leads to a level, and the number of handfuls in `plan.parts`."""
    count, best = list_parts(plan, roll), 0.0
    for part in plan.parts[:count]:
        best = max(best, _merit(after_keeping(plan, level, part, plan.parts[count - 1]), seat, part))
    return _handful_with(best), count
