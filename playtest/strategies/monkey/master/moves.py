"""The master's move: one that surely runs out, or else the one whose afterstate the network values most."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from playtest.simulator.engine.streams import STREAM, random_below
from playtest.simulator.jit import Record, compiled, inlined, record_type
from playtest.simulator.jit.lanes import store, zeros_like
from playtest.simulator.jit.native import record_at
from playtest.simulator.model.records import BY_SEAT, MAX_PLAYERS
from playtest.simulator.model.rules import Rules
from playtest.simulator.monkey.state import HAND, HUNCH, MAX_TILES, MOVE, Form
from playtest.strategies.generic.choices import NEVER
from playtest.strategies.learning.network import POSITION, add_features, conclude, no_features
from playtest.strategies.learning.samples import BRAIN, count_exploration, explores, remember
from playtest.strategies.monkey.endgame import ENDGAME, endgame_space, enter_endgame, verdict_on
from playtest.strategies.monkey.hands import Rivals, size_up_rivals
from playtest.strategies.monkey.master.features import note_move, note_view
from playtest.strategies.monkey.passes import read_passes
from playtest.strategies.monkey.planner import Bombs, habit_score, score_rest

SPACE = record_type(
    endgame=ENDGAME,
    brain=BRAIN,
    hunch=HUNCH,
    position=POSITION,
    **dict.fromkeys(("chances", "best", "taken"), BY_SEAT),
    nothing=MOVE,  # from here on, the critic's
    luck=STREAM,
    hands=(HAND, MAX_PLAYERS),
    pile=("i1", MAX_TILES),
)

_EXPLORING = 0.04
_BOOTSTRAPPING = 0.3


def master_space(rules: Rules, weights: Mapping[str, float]) -> np.ndarray:
    return endgame_space(rules, weights, SPACE)


@inlined
def _sure_way_out(view: Record, moves: Any, bot: Record) -> int:
    """Return the index of a move that surely runs out, or -1 if there is none."""
    for index in range(len(moves)):
        if moves[index].tiles == view.hand_sizes[view.seat]:
            return index
    found = -1
    for index in range(len(moves) if enter_endgame(view, bot) else 0):
        if verdict_on(view, moves[index], bot) > 0:
            found = index
    return found


@inlined
def _habit(view: Record, move: Record, rivals: Rivals, weights: Record) -> float:
    if move.form != Form.BOMBS or weights.bombs == Bombs.JUDGED:
        return 0.0
    plays_left = score_rest(view, move, view.hand_sizes[view.seat] - move.tiles, weights)[1]
    return habit_score(view, move, plays_left, rivals, weights.bombs)


@compiled
def _learn_from(view: Record, move: Record, space: Record, first: int, loss: float) -> None:
    """Keep a move's afterstate as a sample. What exploration lost counts as luck, and the rivals share the gain."""
    store(space.best.seats, zeros_like(space.best.seats))
    for seat in range(view.rules.players):
        space.taken.seats[seat] = -loss if seat == view.seat else loss / (view.rules.players - 1)
    count_exploration(space.brain, space.taken, space.best)
    space.position.count = first
    note_move(view, move, space.hunch, size_up_rivals(view), space.position)
    network = space.brain.network
    conclude(network, add_features(network, no_features(network), space.position, 0), space.position, space.chances)
    remember(space.brain, space.position, space.chances, _BOOTSTRAPPING)


@compiled
def master(view: Record, moves: Any, bot: Record) -> int:
    sure = _sure_way_out(view, moves, bot)
    if sure >= 0:
        return sure
    space = record_at(bot.workspace, SPACE)
    network, position, rivals = space.brain.network, space.position, size_up_rivals(view)
    read_passes(view, space.hunch, 0.0)
    note_view(view, space.hunch, position)
    shared, first = add_features(network, no_features(network), position, 0), position.count
    explored = random_below(bot, len(moves)) if explores(space.brain, bot, _EXPLORING) else -1
    taken, worth_taken, best = 0, NEVER, NEVER
    for index in range(len(moves)):
        position.count = first
        note_move(view, moves[index], space.hunch, rivals, position)
        conclude(network, add_features(network, shared, position, first), position, space.chances)
        worth = space.chances.seats[view.seat] + _habit(view, moves[index], rivals, bot.weights)
        if index == explored or (worth > best and explored < 0):
            taken, worth_taken = index, worth
        best = max(best, worth)
    if space.brain.samples:
        _learn_from(view, moves[taken], space, first, best - worth_taken)
    return taken
