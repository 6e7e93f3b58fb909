"""Two-player Tokyo without cards, solved exactly.

A position is both monsters' hearts and points and who holds Tokyo, as a turn begins. Points never fall, so pairs of
scores are solved from the highest down. Where a round can pass with no score, a pair is swept until it settles.
"""

import functools
import math
import threading
from enum import IntEnum
from typing import Any

import numpy as np

from playtest.simulator.engine.job import digest
from playtest.simulator.errors import InputError
from playtest.simulator.jit import Entry, Record, cache, compiled, inlined, record_type
from playtest.simulator.jit.native import array_at
from playtest.simulator.model.options import by_seat
from playtest.simulator.model.rules import Rules
from playtest.simulator.tokyo.faces import showing
from playtest.simulator.tokyo.powers import number_points
from playtest.simulator.tokyo.state import FACES, Face
from playtest.strategies.tokyo.lookahead import LOOKAHEAD, handful, look_ahead, prepare

MAX_WORK = 60
"""The solver refuses rules that take more than this multiple of the work for the default rules."""

_QUICK_WORK = 8
_LEAST_TURNS = 1000
_SETTLED = 1e-9
_MOST_SWEEPS = 100_000
_TYPICAL_SWEEPS = 40
_CHANCE = np.dtype("f8")
_solving = threading.Lock()


class Holder(IntEnum):
    """This says who is in Tokyo, from the side of the monster whose turn it is."""

    MOVER = 0
    RIVAL = 1
    NOBODY = 2


HOLDERS = len(Holder)
_OPTIONS = ("hearts", "points_to_win", "dice", "rolls", "enter_points", "hold_points", "needs_smash")
SOLUTION = record_type(**dict.fromkeys(_OPTIONS, "i8"), chances="i8", count="i8")
SIDE = tuple[int, int]
"""A side is one monster's hearts and points."""


@inlined
def _place(solution: Record, mover: SIDE, rival: SIDE, holder: int) -> int:
    scores = mover[1] * solution.points_to_win + rival[1]
    return ((scores * HOLDERS + holder) * solution.hearts + mover[0] - 1) * solution.hearts + rival[0] - 1


@inlined
def chance_after_turn(solution: Record, mover: SIDE, rival: SIDE, inside: bool, rival_inside: bool) -> float:
    """Return the chance that the monster whose turn has just ended wins."""
    if rival[0] <= 0 or mover[1] >= solution.points_to_win:
        return 1.0
    holder = Holder.RIVAL + 0 if inside else Holder.MOVER + 0 if rival_inside else Holder.NOBODY + 0
    return 1 - array_at(solution.chances, _CHANCE, solution.count)[_place(solution, rival, mover, holder)]


@inlined
def chance_after_entering(solution: Record, mover: SIDE, rival: SIDE) -> float:
    return chance_after_turn(solution, (mover[0], mover[1] + solution.enter_points), rival, True, False)


@inlined
def _chance_after_roll(solution: Record, mover: SIDE, rival: SIDE, holder: int, roll: int) -> float:
    smashes = showing(roll, Face.SMASH)
    hearts = mover[0] if holder == Holder.MOVER else min(mover[0] + showing(roll, Face.HEART), solution.hearts)
    after = hearts, mover[1] + number_points(roll)
    if holder == Holder.NOBODY:
        if smashes or not solution.needs_smash:
            return chance_after_entering(solution, after, rival)
        return chance_after_turn(solution, after, rival, False, False)
    wounded = rival[0] - smashes, rival[1]
    chance = chance_after_turn(solution, after, wounded, holder == Holder.MOVER, holder == Holder.RIVAL)
    if holder == Holder.RIVAL and smashes:
        return min(chance, chance_after_entering(solution, after, wounded))
    return chance


@compiled
def value_rolls(solution: Record, lookahead: Record, mover: SIDE, rival: SIDE, holder: int) -> None:
    """Fill in the mover's chance after each final roll. Its points already count what it got for holding Tokyo."""
    for index in range(lookahead.starts[solution.dice], lookahead.starts[solution.dice + 1]):
        lookahead.final[index] = _chance_after_roll(solution, mover, rival, holder, handful(lookahead, index).roll)


@compiled
def _sweep(solution: Record, lookahead: Record, points: int, rival_points: int, holder: int) -> float:
    """Solve one score and holder for all hearts, and return the largest change."""
    chances = array_at(solution.chances, _CHANCE, solution.count)
    held = points + solution.hold_points * (holder == Holder.MOVER)
    change = 0.0
    for hearts in range(1, solution.hearts + 1):
        for rival_hearts in range(1, solution.hearts + 1):
            value_rolls(solution, lookahead, (hearts, held), (rival_hearts, rival_points), holder)
            chance = look_ahead(lookahead, solution.dice, solution.rolls)
            place = _place(solution, (hearts, points), (rival_hearts, rival_points), holder)
            change = max(change, abs(chance - chances[place]))
            chances[place] = chance
    return change


@compiled
def _settle(solution: Record, lookahead: Record, low: int, high: int, holders: tuple[int, int]) -> None:
    repeats = solution.needs_smash if holders[0] == Holder.NOBODY else solution.hold_points == 0
    for _ in range(_MOST_SWEEPS):
        change = 0.0
        for holder in range(holders[0], holders[1] + 1):
            change = max(change, _sweep(solution, lookahead, low, high, holder))
            change = max(change, _sweep(solution, lookahead, high, low, holder))
        if change < _SETTLED or not repeats:
            return


@compiled
def _solve_scores(solution: Record, lookahead: Record, low: int, high: int) -> int:
    """Solve one pair of scores. Once taken, Tokyo is never empty again, so positions in which it is held come first."""
    _settle(solution, lookahead, low, high, (Holder.MOVER + 0, Holder.RIVAL + 0))
    _settle(solution, lookahead, low, high, (Holder.NOBODY + 0, Holder.NOBODY + 0))
    return 0


_SOLVE_SCORES = Entry(_solve_scores, SOLUTION, LOOKAHEAD, int, int)


def _options(rules: Rules) -> tuple[int, ...]:
    values: dict[str, Any] = {**rules.values, "needs_smash": rules["enter"] == "on_smash"}
    if rules["two_player_variant"]:
        values |= {"enter_points": 0, "hold_points": 0}
    return tuple(int(values[name]) for name in _OPTIONS)


def work(rules: Rules) -> float:
    """Estimate how long solving takes, as a multiple of the time for the default rules."""
    hearts, goal, dice, rolls, _, hold_points, needs_smash = _options(rules)
    sweeps = (2 * (1 if hold_points else _TYPICAL_SWEEPS) + (_TYPICAL_SWEEPS / 2 if needs_smash else 1)) / 3
    size = (hearts / 10 * goal / 20) ** 2 * math.comb(dice + FACES, FACES) / math.comb(6 + FACES, FACES)
    return size * rolls / 3 * sweeps


def check(rules: Rules) -> None:
    if rules.players != 2 or rules["cards"]:
        raise InputError("perfect plays only two-player games without cards: add -p 2 --set cards=false.")
    if rules["max_turns"] < _LEAST_TURNS:
        raise InputError(f"perfect assumes that games are played out: leave max_turns at {_LEAST_TURNS} or more.")
    if work(rules) > MAX_WORK or rules["hearts"] * rules["points_to_win"] > 2000:
        raise InputError("These rules are too large for perfect to solve: use fewer hearts, points, dice or rolls.")


def _solution(options: tuple[int, ...], chances: np.ndarray) -> np.ndarray:
    return np.array([(*options, chances.ctypes.data, len(chances))], SOLUTION)


@functools.cache  # for good: bots hold the address of what it returns
def _chances(options: tuple[int, ...]) -> np.ndarray:
    hearts, goal, dice = options[:3]
    key = f"solution_{digest([options, _SOLVE_SCORES.fingerprint.digest])[:32]}"
    if stored := cache.load(key):
        return np.frombuffer(stored, _CHANCE)
    chances = np.full((hearts * goal) ** 2 * HOLDERS, 0.5)
    solution, lookahead = _solution(options, chances), np.zeros(1, LOOKAHEAD)
    prepare(lookahead[0], dice)
    for high in reversed(range(goal)):
        for low in reversed(range(high + 1)):
            _SOLVE_SCORES(solution, lookahead, low, high)
    cache.save(key, chances.tobytes())
    return chances


def solve(rules: Rules) -> np.ndarray:
    check(rules)
    with _solving:
        return _solution(_options(rules), _chances(_options(rules)))


def seat_chances(rules: Rules) -> list[float] | None:
    """Return each seat's chance under perfect play, or None unless the rules can be solved in a few seconds."""
    if work(rules) > _QUICK_WORK:
        return None
    try:
        solution = solve(rules).view(np.recarray)[0]
    except InputError:
        return None
    hearts = [rules["hearts"] - damage for damage in by_seat(rules["start_damage"], 2)]
    first, second = zip(hearts, by_seat(rules["start_points"], 2), strict=True)
    second_wins = float(chance_after_turn(solution, second, first, False, False))
    return [1 - second_wins, second_wins]
