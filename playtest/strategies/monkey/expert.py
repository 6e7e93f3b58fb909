"""The expert: it tries the planner's best few moves in guessed games, and plays each on as the planner would."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from playtest.simulator.engine.streams import random_fraction
from playtest.simulator.jit import Record, compiled, inlined, record_type
from playtest.simulator.jit.native import copy_counts, copy_record, record_at
from playtest.simulator.model.records import MAX_PLAYERS, UNDER_WAY
from playtest.simulator.model.rules import Rules
from playtest.simulator.monkey.options import configure
from playtest.simulator.monkey.play import list_moves, make_move
from playtest.simulator.monkey.state import KINDS, STATE, Form
from playtest.strategies.generic.choices import NEVER, consider, no_favourite
from playtest.strategies.maths import exp
from playtest.strategies.monkey.endgame import ENDGAME, endgame_space, enter_endgame
from playtest.strategies.monkey.guessing import guess_game, read_passes
from playtest.strategies.monkey.planner import GOING_OUT, planner, score_move, score_rest, size_up_rivals

_CANDIDATES = 4

_CANDIDATE = record_type(move="i8", score="f8", wins="f8")
_DOUBTS = record_type(rivals=(record_type(drawn_since=("i8", KINDS)), MAX_PLAYERS))
SPACE = record_type(endgame=ENDGAME, candidates=(_CANDIDATE, _CANDIDATES), doubts=_DOUBTS, game=STATE)


def expert_space(rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    space = endgame_space(rules, weights, SPACE)
    configure(space.view(np.recarray)[0].game, rules)
    return space


@compiled
def _shortlist(view: Record, moves: Any, candidates: Any, bot: Record) -> int:
    """The planner's favourite moves, best first, leaving out those far behind the best."""
    endgame, rivals = enter_endgame(view, bot), size_up_rivals(view)
    for place in range(_CANDIDATES):
        candidates[place].score = NEVER
    for index in range(len(moves)):
        score = score_move(view, moves[index], rivals, endgame, bot) + 1e-6 * random_fraction(bot)
        place = _CANDIDATES
        while place and score > candidates[place - 1].score:
            place -= 1
            if place + 1 < _CANDIDATES:
                copy_record(candidates[place + 1], candidates[place])
        if place < _CANDIDATES:
            candidates[place].move, candidates[place].score, candidates[place].wins = index, score, 0
    count = 1
    while count < _CANDIDATES and candidates[count].score > candidates[0].score - bot.weights.breadth:
        count += 1
    return count


@compiled
def _judge(game: Record, seat: int, weights: Record) -> float:
    """A seat's chance between rounds, from the planner's opinion of each hand."""
    view, own, total = game.visible, 0.0, 0.0
    for player in range(view.rules.players):
        copy_counts(view.hand, game.hands[player].tiles)
        score = score_rest(view, view.table, view.hand_sizes[player], weights)[0]
        score = weights.sharpness * score + weights.initiative * (player == view.seat)
        strength = exp(score)
        own, total = own + strength * (player == seat), total + strength
    return own / total


@inlined
def _play_out(game: Record, move: Record, bot: Record) -> float:
    """A few rounds and a judgement are less noisy than the result of a whole game."""
    view = game.visible
    seat, last_turn = view.seat, view.turns + bot.weights.horizon * view.rules.players
    while game.ending == UNDER_WAY:
        make_move(game, move)
        if game.ending == UNDER_WAY:
            if view.turns >= last_turn and view.table.form == Form.PASS:
                return _judge(game, seat, bot.weights)
            count = list_moves(game)
            move = game.moves[planner(view, game.moves[:count], bot) if count > 1 else 0]
    return 1.0 if game.winner == seat else 0.0


@compiled
def _try_candidates(view: Record, moves: Any, space: Record, count: int, bot: Record) -> None:
    """Every candidate meets the same guess, so that luck cancels out."""
    start = bot.counter
    for place in range(count):
        bot.counter = start
        candidate = space.candidates[place]
        guess_game(space.game, view, space.doubts, bot)
        copy_record(space.game.moves[0], moves[candidate.move])
        candidate.wins += _play_out(space.game, space.game.moves[0], bot)


@inlined
def _merit(candidate: Record, bot: Record) -> float:
    return candidate.wins + bot.weights.prior * candidate.score


@compiled
def _drop_worst(candidates: Any, count: int, bot: Record) -> None:
    worst = no_favourite()
    for place in range(count):
        worst = consider(bot, worst, place, -_merit(candidates[place], bot))
    copy_record(candidates[worst[0]], candidates[count - 1])


@compiled
def expert(view: Record, moves: Any, bot: Record) -> int:
    """The budget of play-outs is spent in stages, and the worst candidate leaves after each."""
    space = record_at(bot.workspace, SPACE)
    count = _shortlist(view, moves, space.candidates, bot)
    if space.candidates[0].score < GOING_OUT and count > 1:
        read_passes(view, space.doubts)
        stage = bot.weights.budget / (count - 1)
        for left in range(count, 1, -1):
            for _ in range(int(stage / left)):
                _try_candidates(view, moves, space, left, bot)
            _drop_worst(space.candidates, left, bot)
    return int(space.candidates[0].move)
