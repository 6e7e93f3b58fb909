"""The expert: it tries the planner's best few moves in imagined deals, and plays each on as the planner would."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from playtest.simulator.engine.forks import force, imagine, play_on, stand_in
from playtest.simulator.engine.streams import random_fraction
from playtest.simulator.jit import Record, compiled, inlined, record_type
from playtest.simulator.jit.native import copy_counts, copy_record, record_at
from playtest.simulator.model.records import UNDER_WAY
from playtest.simulator.model.rules import Rules
from playtest.simulator.monkey.state import STATE, Form
from playtest.strategies.generic.choices import NEVER, consider, no_favourite
from playtest.strategies.generic.maths import exp
from playtest.strategies.monkey.endgame import ENDGAME, endgame_space, enter_endgame
from playtest.strategies.monkey.hands import size_up_rivals
from playtest.strategies.monkey.passes import read_passes
from playtest.strategies.monkey.planner import GOING_OUT, score_move, score_rest

_CANDIDATES = 4

_CANDIDATE = record_type(move="i8", score="f8", wins="f8")
SPACE = record_type(endgame=ENDGAME, candidates=(_CANDIDATE, _CANDIDATES))


def expert_space(rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    return endgame_space(rules, weights, SPACE)


@compiled
def _shortlist(view: Record, moves: Any, candidates: Any, bot: Record) -> int:
    """Fill `candidates` with the planner's favourite moves, best first. Return how many are close to the best."""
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
def _value_of(game: Record, seat: int, weights: Record) -> float:
    """Estimate a seat's chance between rounds, from the planner's opinion of each hand."""
    view, own, total = game.visible, 0.0, 0.0
    for player in range(view.rules.players):
        copy_counts(view.hand, game.hands[player].tiles)
        score = score_rest(view, view.table, view.hand_sizes[player], weights)[0]
        score = weights.sharpness * score + weights.initiative * (player == view.seat)
        strength = exp(score)
        own, total = own + strength * (player == seat), total + strength
    return own / total


@inlined
def _play_out(view: Record, fork: Record, weights: Record) -> float:
    """Play a few rounds on, and return the seat's estimated chance. That is less noisy than a whole game's result."""
    game = record_at(fork.state, STATE)
    play_on(fork, max(math.ceil(view.turns + weights.horizon * view.rules.players), view.turns + 1))
    while game.ending == UNDER_WAY and game.visible.table.form != Form.PASS:
        play_on(fork, game.visible.turns + 1)
    return _value_of(game, view.seat, weights) if game.ending == UNDER_WAY else 1.0 * (game.winner == view.seat)


@compiled
def _try_candidates(view: Record, candidates: Any, bot: Record) -> None:
    """Play each candidate out once. They all meet the same deal, so that luck cancels out."""
    for candidate in candidates:
        fork = imagine(bot)
        force(fork, candidate.move)
        candidate.wins += _play_out(view, fork, bot.weights)
    bot.counter = stand_in(fork, bot).counter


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
    """Choose a move by spending the budget of play-outs in stages, and dropping the worst candidate after each."""
    space = record_at(bot.workspace, SPACE)
    count = _shortlist(view, moves, space.candidates, bot)
    if space.candidates[0].score < GOING_OUT and count > 1:
        read_passes(view, record_at(imagine(bot).state, STATE).hunch, bot.weights.trust)
        stage = bot.weights.budget / (count - 1)
        for left in range(count, 1, -1):
            for _ in range(int(stage / left)):
                _try_candidates(view, space.candidates[:left], bot)
            _drop_worst(space.candidates, left, bot)
    return int(space.candidates[0].move)
