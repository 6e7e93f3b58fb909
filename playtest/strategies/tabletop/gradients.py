"""Playing a batch of games, and adding up the gradients that each teaches.

The policy moves towards the options that did better than the critic expected. This is the policy gradient, with
generalised advantage estimation, and an entropy bonus that pulls it towards even chances. The critic and the values of
afterstates move towards the same lambda-returns, by least squares.

A second pull is towards the *magnet*, an average of the network's recent selves. Without it, bluffs and calls chase
each other in circles. This is magnetic mirror descent.
"""

from typing import Any

import numpy as np

from playtest.simulator.jit import Entry, Record, compiled, inlined, rarely, record_type
from playtest.simulator.jit.lanes import Lanes, load, store, total, where_positive, zeros_like
from playtest.simulator.jit.marks import on_cache_lines
from playtest.simulator.jit.native import address_of, call, record_at
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.simulator.tabletop.running.core import CORE, LARGEST_ROW
from playtest.strategies.generic.maths import exp
from playtest.strategies.tabletop.master import critics_layers
from playtest.strategies.tabletop.network import (
    LAYERS,
    MAX_ROWS,
    MOST_ACTIVE,
    NARROW,
    NETWORK,
    WIDE,
    active_units,
    entry_at,
    forward,
    output_weights,
    score,
)
from playtest.strategies.tabletop.workspace import EXPERIENCE, SPACE


def _gradients(width: int) -> np.dtype:
    """Return the type of one table's gradients. Each row also sums the amounts with which it was listed."""
    row = on_cache_lines(record_type(gradient=("f4", width), count="f8", amounts="f8", squares="f8"))
    return record_type(rows=(row, MAX_ROWS), touched=("i4", MAX_ROWS), touched_count="i8")


TOTALS = record_type(
    **dict.fromkeys(("games", "turns", "steps"), "f8"),
    returns="f8",  # these two are of the average seat
    squared_returns="f8",
    squared_margins="f8",
)
SETTINGS = record_type(
    entropy="f8",  # the weight of the entropy bonus, in payoffs
    decay="f8",  # lambda, for each step
    softness="f8",  # a win by this many points counts for about three quarters of a whole one; 0 for no such thing
    tremble="f8",  # the share of what exploring costs that the values keep, as if players sometimes slipped
    steps="i8",  # a shard plays until it has this many steps, or until it has played this many `games`
    games="i8",
    pull="f8",  # the weight of the pull towards the magnet, in payoffs
    magnet="i8",  # the address of that network
)
SHARD = record_type(
    inputs=_gradients(WIDE),
    outputs=_gradients(NARROW),
    experience=EXPERIENCE,
    narrow=("f4", NARROW),  # these two are gradients, on their way back through the layers
    wide=("f4", WIDE),
    magnets_layers=LAYERS,
    totals=TOTALS,
    returns=("f8", MAX_PLAYERS),
    row=LARGEST_ROW,
    next_game="i8",
)
"""A shard is a part of each batch, with gradients of its own, so that any thread can play it."""


@inlined
def add_gradient(table: Record, index: int, gradient: Lanes, amount: float) -> None:
    row = table.rows[index]
    if not row.count:
        table.touched[table.touched_count] = index
        table.touched_count += 1
    store(row.gradient, load(row.gradient) + gradient * amount)
    row.count, row.amounts, row.squares = row.count + 1, row.amounts + amount, row.squares + amount * amount


@compiled
def _push_output(shard: Record, network: Record, space: Record, layers: Record, output: Record, push: float) -> None:
    """Add the gradient for raising one output by `push`, as far back as the narrow layer."""
    for index in range(output.first, output.last):
        entry = entry_at(space.outputs, index)
        add_gradient(shard.outputs, entry.row, load(layers.narrow) * push, entry.amount)
        store(shard.narrow, load(shard.narrow) + output_weights(network, entry.row) * (push * entry.amount))


@inlined
def _through_clamp(units: Lanes, gradient: Lanes) -> Lanes:
    return where_positive(units * (units * -1 + MOST_ACTIVE), gradient)


@rarely
def _back_to_wide(shard: Record, network: Record, space: Record, layers: Record) -> None:
    """Pass the narrow layer's gradient back, and add it to the wide layer's."""
    narrow = _through_clamp(load(layers.narrow), load(shard.narrow))
    store(shard.narrow, zeros_like(shard.narrow))
    for unit in space.units[: active_units(layers, space.units)]:
        add_gradient(shard.outputs, unit, narrow * layers.wide[unit], 1.0)
        if layers.wide[unit] < MOST_ACTIVE:
            shard.wide[unit] += total(narrow * output_weights(network, unit))


@rarely
def _back_to_inputs(shard: Record, space: Record, layers: Record) -> None:
    wide = load(shard.wide)
    for index in range(layers.first, layers.last):
        entry = entry_at(space.observer.features, index)
        add_gradient(shard.inputs, entry.row, wide, entry.amount)


@compiled
def _add_magnets_pull(
    shard: Record, network: Record, space: Record, step: Record, options: Any, settings: Record
) -> None:
    magnet, layers = record_at(settings.magnet, NETWORK), shard.magnets_layers
    layers.first, layers.last = step.observed.first, step.observed.last
    store(space.sums, zeros_like(space.sums))
    forward(magnet, space.observer.features, space.sums, layers, space.units)
    for option in options:
        own = option.output.value - network.look_ahead * option.afterstate
        option.excess += settings.pull * (own - score(magnet, space.outputs, layers, option.output))


@inlined
def _teach_policy(
    shard: Record, network: Record, space: Record, step: Record, advantage: float, settings: Record
) -> None:
    options, mean = shard.experience.options[step.first_option : step.first_option + step.option_count], 0.0
    for option in options:  # a score is the logarithm of a chance, but for a constant
        option.excess = settings.entropy * option.output.value
    if settings.pull:
        _add_magnets_pull(shard, network, space, step, options, settings)
    for option in options:
        mean += option.chance * option.excess
    for position in range(len(options)):
        option = options[position]
        push = advantage * ((position == step.taken) - option.chance) - option.chance * (option.excess - mean)
        _push_output(shard, network, space, step.observed, option.output, push)


@inlined
def _share_of_a_gain(game: Record, mover: int, seat: int) -> float:
    """Say what a seat gets when the mover gains 1. The mover's team gains too, and the other teams share the loss."""
    settings = game.settings
    return 1.0 if settings.teams[seat] == settings.teams[mover] else -1 / (settings.team_count - 1)


@inlined
def _expected_afterstate(shard: Record, step: Record) -> float:
    expected = 0.0
    for option in shard.experience.options[step.first_option : step.first_option + step.option_count]:
        expected += option.chance * option.afterstate
    return expected


@compiled
def _allow_for_the_choice(shard: Record, game: Record, step: Record, tremble: float) -> None:
    """Count as luck what the option that was taken is worth, beyond the policy's average. This is Expected Sarsa."""
    luck = shard.experience.options[step.first_option + step.taken].afterstate - _expected_afterstate(shard, step)
    if step.is_exploring:
        luck *= 1 - tremble
    for seat in range(game.session.players):
        shard.returns[seat] -= luck * _share_of_a_gain(game, step.seat, seat)


@compiled
def _bootstrap(shard: Record, game: Record, network: Record, step: Record, decay: float) -> None:
    """Blend the returns with what was expected at this step, for the steps before it to learn from."""
    # The afterstates know more of the mover's prospects than the critic does, unless there are secrets.
    better = _expected_afterstate(shard, step) - step.values[step.seat].value if network.look_ahead else 0.0
    for seat in range(game.session.players):
        expected = step.values[seat].value + better * _share_of_a_gain(game, step.seat, seat)
        shard.returns[seat] = expected + decay * (shard.returns[seat] - expected)


@compiled
def _teach(shard: Record, network: Record, space: Record, step: Record, game: Record, settings: Record) -> None:
    """Add one step's gradients, given each seat's return from it."""
    players = game.session.players
    advantage = shard.returns[step.seat] - step.values[step.seat].value
    store(shard.wide, zeros_like(shard.wide))
    if step.afterstate_value.last > step.afterstate_value.first:
        push = shard.returns[step.seat] - step.afterstate_value.value
        _push_output(shard, network, space, step.afterstate, step.afterstate_value, push)
        _back_to_wide(shard, network, space, step.afterstate)
        _back_to_inputs(shard, space, step.afterstate)
        store(shard.wide, zeros_like(shard.wide))
    if network.look_ahead:
        _allow_for_the_choice(shard, game, step, settings.tremble)
    shard.totals.steps += 1
    for seat in range(players):
        push = (shard.returns[seat] - step.values[seat].value) / players
        _push_output(shard, network, space, critics_layers(space, step), step.values[seat], push)
    if space.observer.names.has_secrets:
        _back_to_wide(shard, network, space, step.complete)
        _back_to_inputs(shard, space, step.complete)
    if not step.is_exploring:
        _teach_policy(shard, network, space, step, advantage, settings)
    _back_to_wide(shard, network, space, step.observed)
    _back_to_inputs(shard, space, step.observed)


@inlined
def _team_score(game: Record, team: int) -> float:
    points = 0.0
    for seat in range(game.session.players):
        points += game.scores[seat] * (game.settings.teams[seat] == team)
    return points


@compiled
def _set_final_returns(shard: Record, game: Record, softness: float) -> None:
    """Give each seat its payoff. Where the game was won on points, a near miss counts for something.

    The margin tells a beginner far more than the win does. Its say falls as the training goes on.
    """
    settings, whole, best, second = game.settings, 0.0, -1e30, -1e30
    for seat in range(game.session.players):
        shard.returns[seat] = game.payoffs[seat]
    if settings.most_paid or not game.is_scored or game.out:
        return
    for team in range(settings.team_count):
        points = _team_score(game, team)
        best, second = max(best, points), max(second, min(best, points))
    shard.totals.squared_margins += (best - second) * (best - second)
    if not softness:
        return
    for team in range(settings.team_count):
        whole += exp((_team_score(game, team) - best) / softness)
    for seat in range(game.session.players):
        shard.returns[seat] = exp((_team_score(game, settings.teams[seat]) - best) / softness) / whole


@compiled
def _learn_from_game(shard: Record, game: Record, space: Record, settings: Record) -> None:
    """Teach each of a game's steps, working back from the end."""
    network, players = record_at(space.networks[0], NETWORK), game.session.players
    _set_final_returns(shard, game, settings.softness)
    for value in shard.returns[:players]:
        shard.totals.returns += value / players
        shard.totals.squared_returns += value * value / players
    for index in range(space.step_count - 1, -1, -1):
        step = shard.experience.steps[index]
        _teach(shard, network, space, step, game, settings)
        _bootstrap(shard, game, network, step, settings.decay)
    shard.totals.games += 1
    shard.totals.turns += game.visible.turn + 1


@compiled
def _play_shard(shard: Record, game: Record, space: Record, settings: Record, kernel: int) -> int:
    """Play a shard's games. Return 0, or else 1 if the game numbered `next_game` failed."""
    steps = 0
    for _ in range(settings.games):
        space.step_count = space.option_count = space.observer.features.used = space.outputs.used = 0
        if call(kernel, (address_of(game), shard.next_game, address_of(shard.row), 1)) != 1:
            return 1
        _learn_from_game(shard, game, space, settings)
        shard.next_game += 1
        steps += space.step_count
        if steps >= settings.steps:
            break
    return 0


PLAY_SHARD = Entry(_play_shard, SHARD, CORE, SPACE, SETTINGS, int)
