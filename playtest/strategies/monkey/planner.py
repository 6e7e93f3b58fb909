"""The planner: it scores the hand that each move leaves, and the chance that the move is answered."""

from enum import IntEnum
from typing import Any

from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import count_bits
from playtest.simulator.monkey.state import Form
from playtest.strategies.generic.choices import consider, no_favourite
from playtest.strategies.monkey.endgame import enter_endgame, verdict_on
from playtest.strategies.monkey.hands import Rivals, answering_tiles, read_rest, size_up_rivals, specials_left

GOING_OUT = 1e6
_HABIT = 1e3
_CERTAINTY = 300.0  # outweighs any judgement, but not a habit
_NEAR_WINNER = 2


class Bombs(IntEnum):
    JUDGED = 0
    AT_ONCE = 1
    FINISH = 2
    BLOCK = 3
    ANSWER = 4


@inlined
def _table_score(view: Record, move: Record, rivals: Rivals, ranks: int, bombs: int, weights: Record) -> float:
    """Score a move's chances of keeping the lead, of letting a rival out, and of being able to answer the answer."""
    share, each, _, sizes = rivals
    steps, rival_bombs = answering_tiles(view, move)
    expected = (steps + weights.bomb_risk * rival_bombs) * share
    answered = expected / (1 + expected)
    single = move.tiles == 1
    answered *= 1.0 if single else weights.pair_risk * answered if move.tiles == 2 else 0.0
    lets_out = (sizes >> min(move.tiles, 62) & 1) * (steps + weights.last_bomb * rival_bombs) * each
    rejoinder = (ranks >> move.rank + 2 & 1) + weights.bomb_rejoinder * (bombs > 0)
    left = view.hand_sizes[view.seat] - move.tiles
    score = single * (weights.single + steps * share * rejoinder * (weights.rejoinder + weights.late_rejoinder / left))
    score -= lets_out * (weights.danger if single else weights.pair_danger * (move.tiles == 2))
    return score + (weights.lead + weights.late_lead / left) * (1 - answered) - weights.feeding * answered / rivals[2]


@inlined
def habit_score(view: Record, move: Record, plays_left: int, rivals: Rivals, habit: float) -> float:
    if habit == Bombs.AT_ONCE:
        return _HABIT
    if habit == Bombs.ANSWER:
        if view.table.form != Form.PASS:
            return _HABIT
        return 0.0 if plays_left <= 1 else -_HABIT
    allowed = plays_left <= 1 if habit == Bombs.FINISH else rivals[2] <= _NEAR_WINNER and view.table.form != Form.PASS
    return _HABIT * (habit == Bombs.BLOCK) if allowed else -_HABIT


@inlined
def score_rest(view: Record, move: Record, left: int, weights: Record) -> tuple[float, int, int]:
    """Return the worth of the `left` tiles that a move leaves, the plays that they need, and a mask of their ranks."""
    plays, ranks, pairs, lone = read_rest(view, move)
    bombs, monkeys = specials_left(view, move)
    bridgeable = ranks & (lone >> 1 | lone >> 2) | lone & ranks >> 1
    needed = max(plays - monkeys * (bridgeable != 0), int(ranks != 0))
    links = weights.neighbours * count_bits(ranks & ranks >> 1) + weights.gaps * count_bits(ranks & ranks >> 2)
    score = links + weights.pairs * count_bits(pairs) - weights.tiles * left - weights.plays * plays
    score += (weights.bomb + weights.late_bomb / left) * min(bombs, 1) + weights.spare_bomb * max(bombs - 1, 0)
    score += (weights.monkey + weights.late_monkey / left) * monkeys - weights.lowest * (ranks >> 1 & 1)
    score += weights.closing / max(needed + (bombs > 0), 1) + weights.last_tile * (left == 1) + weights.few / left
    score += weights.only_bombs * (ranks == 0 and bombs > 0) - weights.top * (ranks >> view.rules.ranks & 1)
    return score, needed, ranks


@inlined
def _judged_score(view: Record, move: Record, rivals: Rivals, weights: Record) -> float:
    left = view.hand_sizes[view.seat] - move.tiles
    if left == 0:
        return GOING_OUT
    score, needed, ranks = score_rest(view, move, left, weights)
    if move.form == Form.PASS:
        return score + weights.patience - weights.alarm / view.hand_sizes[view.table_seat]
    if move.form == Form.BOMBS and weights.bombs != Bombs.JUDGED:
        score += habit_score(view, move, needed, rivals, weights.bombs)
    return score + _table_score(view, move, rivals, ranks, specials_left(view, move)[0], weights)


@inlined
def score_move(view: Record, move: Record, rivals: Rivals, endgame: bool, bot: Record) -> float:
    score = _judged_score(view, move, rivals, bot.weights)
    return score + _CERTAINTY * verdict_on(view, move, bot) if endgame else score


@compiled
def planner(view: Record, moves: Any, bot: Record) -> int:
    endgame, rivals, favourite = enter_endgame(view, bot), size_up_rivals(view), no_favourite()
    for index in range(len(moves)):
        favourite = consider(bot, favourite, index, score_move(view, moves[index], rivals, endgame, bot))
    return favourite[0]
