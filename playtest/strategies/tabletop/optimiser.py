"""One step of the optimiser, from the gradients of a batch's shards. It is Adam, with one mean square for each row.

The shards are added in a fixed order, so the network is the same whichever threads played them.
"""

import math
from typing import Any

import numpy as np

from playtest.simulator.jit import Entry, Items, Record, compiled, inlined, record_type
from playtest.simulator.jit.lanes import Lanes, load, store, total
from playtest.simulator.jit.marks import on_cache_lines
from playtest.simulator.jit.native import array_at, clear
from playtest.strategies.tabletop.gradients import SHARD
from playtest.strategies.tabletop.network import INPUT_ROW, MAX_ROWS, NARROW, NETWORK, OUTPUT_ROW, WIDE, slot_for

ALWAYS_ROW = 0
"""This is the row of the feature that every position has, which serves as the wide layer's bias."""
_MOMENTUM, _NEWEST_SQUARE = 0.8, 0.01


def _moments(width: int) -> np.dtype:
    return on_cache_lines(record_type(momentum=("f4", width), mean_square="f8", steps="f8"))


OPTIMISER = record_type(
    inputs=(_moments(WIDE), MAX_ROWS),
    outputs=(_moments(NARROW), MAX_ROWS),
    bias_gradient=("f4", WIDE),
    bias_step=("f4", WIDE),
    input_keys=("i8", MAX_ROWS),
    output_keys=("i8", MAX_ROWS),
    rate="f8",
    floor="f8",  # a gradient that is much smaller than this makes a smaller step, so that rare rows are not all noise
)


@compiled
def _gather(into: Record, other: Record) -> None:
    """Move another shard's gradients for one table into the first shard's."""
    for index in other.touched[: other.touched_count]:
        row, part = into.rows[index], other.rows[index]
        if not row.count:
            into.touched[into.touched_count] = index
            into.touched_count += 1
        store(row.gradient, load(row.gradient) + load(part.gradient))
        row.count, row.amounts = row.count + part.count, row.amounts + part.amounts
        row.squares += part.squares
        clear(part)
    other.touched_count = 0


@inlined
def _step(optimiser: Record, moments: Record, gradient: Lanes, spread: float) -> Lanes:
    """Return a row's step. A feature whose amounts have a wide `spread` gets a step that is smaller in proportion."""
    moments.steps += 1
    square = total(gradient * gradient) / len(moments.momentum)
    moments.mean_square += (square - moments.mean_square) * max(_NEWEST_SQUARE, 1 / moments.steps)
    store(moments.momentum, load(moments.momentum) * _MOMENTUM + gradient * (1 - _MOMENTUM))
    return load(moments.momentum) * (optimiser.rate / spread / (math.sqrt(moments.mean_square) + optimiser.floor))


@compiled
def _step_inputs(optimiser: Record, network: Record, gradients: Record) -> None:
    """Step the first layer as if each feature had its mean taken off, with the bias making up for that.

    So a feature that never varies never moves, and any number of them cost nothing in strength.
    """
    weights, bias = array_at(network.inputs.rows, INPUT_ROW, MAX_ROWS), gradients.rows[ALWAYS_ROW]
    positions = bias.count
    store(optimiser.bias_gradient, load(bias.gradient))
    store(optimiser.bias_step, _step(optimiser, optimiser.inputs[ALWAYS_ROW], load(bias.gradient), 1.0))
    for index in gradients.touched[: gradients.touched_count]:
        row = gradients.rows[index]
        mean = row.amounts / positions
        variance = (row.squares - row.amounts * mean) / row.count
        if variance > 0:
            centred = load(row.gradient) - load(optimiser.bias_gradient) * mean
            step = _step(optimiser, optimiser.inputs[index], centred, math.sqrt(max(variance, 1.0)))
            store(weights[index].weights, load(weights[index].weights) + step)
            store(optimiser.bias_step, load(optimiser.bias_step) - step * mean)
        clear(row)
    store(weights[ALWAYS_ROW].weights, load(weights[ALWAYS_ROW].weights) + load(optimiser.bias_step))
    gradients.touched_count = 0


@compiled
def _step_outputs(optimiser: Record, network: Record, gradients: Record) -> None:
    weights = array_at(network.outputs.rows, OUTPUT_ROW, MAX_ROWS)
    for index in gradients.touched[: gradients.touched_count]:
        step = _step(optimiser, optimiser.outputs[index], load(gradients.rows[index].gradient), 1.0)
        store(weights[index].weights, load(weights[index].weights) + step)
        clear(gradients.rows[index])
    gradients.touched_count = 0


@compiled
def _add_rows(table: Record, keys: Any, new: Record) -> None:
    """Give a row of zeros to each key that a shard has met for the first time."""
    for key in new.keys[: new.count]:
        slot = slot_for(table, key)
        if not slot.key and table.count < MAX_ROWS:
            slot.key, slot.row, keys[table.count] = key, table.count, key
            table.count += 1
    new.count = 0


@compiled
def _take_step(optimiser: Record, network: Record, shards: Any) -> int:
    first = shards[0]
    for shard in shards[1:]:
        _gather(first.inputs, shard.inputs)
        _gather(first.outputs, shard.outputs)
    if first.inputs.touched_count:
        _step_inputs(optimiser, network, first.inputs)
        _step_outputs(optimiser, network, first.outputs)
    for shard in shards:
        _add_rows(network.inputs, optimiser.input_keys, shard.experience.new_inputs)
        _add_rows(network.outputs, optimiser.output_keys, shard.experience.new_outputs)
    return 0


TAKE_STEP = Entry(_take_step, OPTIMISER, NETWORK, Items(SHARD))
