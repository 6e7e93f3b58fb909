"""The optimiser: RMSProp with momentum, on minibatches that are drawn from the replay buffer.

Each row of weights steps along a running mean of its gradients, divided by their running root mean square. The loss is
the cross-entropy between the network's chances and a sample's targets. The learner works on a floating-point copy of
the network. Every sum has a fixed order, so the result is the same on any machine.
"""

import math
from typing import Any

import numpy as np

from playtest.simulator.engine.streams import STREAM, random_below
from playtest.simulator.jit import Entry, Items, Record, compiled, inlined, record_type
from playtest.simulator.jit.lanes import Lanes, clamp, load, store, total, where_positive, zeros_like
from playtest.simulator.jit.memory import roomy_zeros
from playtest.simulator.jit.native import array_at, copy_record
from playtest.simulator.model.records import MAX_PLAYERS
from playtest.strategies.learning.features import NO_PARENT
from playtest.strategies.learning.network import MOST_ACTIVE, NARROW, ONE, WIDE, softmax
from playtest.strategies.learning.samples import SAMPLE
from playtest.strategies.learning.trained import Trained

MINIBATCH = 1024
_HANDFUL = 32  # samples that are fetched together
_RMS_DECAY = 0.02  # the newest gradient's share in a row's running mean square
_MOMENTUM = 0.9  # without it, the steps swing to and fro and learning takes several times as long
_LOGIT_DECAY = 5e-5  # pulls logits towards 0, or that of something that never happens would fall for ever
_LARGEST_WEIGHT, _TINY = 7.9, 1e-20
_FIRST_LAYER_PACE = 0.5  # its rows pass their steps on to others


def _row_type(width: int) -> np.dtype:
    """Return the record type of a row of weights.

    Four words follow the lanes, which keeps every row aligned for the processor.
    """
    lanes = dict.fromkeys(("weights", "gradient", "momentum"), ("f4", width))
    return record_type(**lanes, mean_square="f8", has_gradient="i8", parent="i8", spare="i8")


_FIRST_ROW = _row_type(WIDE)
_STACK = record_type(second=(_row_type(NARROW), WIDE), last=(_row_type(MAX_PLAYERS), NARROW))
_LEARNER = record_type(
    wide=("f4", WIDE),
    wide_gradient=("f4", WIDE),
    narrow=("f4", NARROW),
    narrow_gradient=("f4", NARROW),
    logits=("f4", MAX_PLAYERS),
    outcomes=("f4", MAX_PLAYERS),
    active=("i8", WIDE),  # the wide units that are above 0
    active_count="i8",
    rows="i8",
    row_count="i8",
    stacks="i8",
    stack_count="i8",
    rate="f8",
    revival="f8",
    picks=STREAM,
    handful=(SAMPLE, _HANDFUL),
)


@inlined
def _forward(learner: Record, rows: Any, stack: Record, position: Record) -> None:
    wide = zeros_like(learner.wide)
    for feature in position.features[: position.count]:
        wide = wide + load(rows[feature].weights)
    store(learner.wide, clamp(wide, 0, MOST_ACTIVE))
    count = 0
    for unit in range(WIDE):
        learner.active[count] = unit
        count += learner.wide[unit] > 0
    learner.active_count, narrow = count, zeros_like(learner.narrow)
    for unit in learner.active[:count]:
        narrow = narrow + load(stack.second[unit].weights) * learner.wide[unit]
    store(learner.narrow, clamp(narrow, 0, MOST_ACTIVE))
    logits = zeros_like(learner.logits)
    for unit in range(NARROW):
        logits = logits + load(stack.last[unit].weights) * learner.narrow[unit]
    store(learner.logits, logits)


@inlined
def _output_error(learner: Record, sample: Record) -> Lanes:
    """Return each output's target less its predicted chance, with a slight pull of its logit towards 0."""
    position, outcomes, rest = sample.position, learner.outcomes, 1.0
    store(outcomes, zeros_like(outcomes))
    for output in range(min(position.outputs + 1, MAX_PLAYERS)):
        outcomes[output] = sample.outcome.seats[position.seats[output]] if output < position.outputs else rest
        rest -= outcomes[output]
    return load(outcomes) - softmax(load(learner.logits), position.outputs) - load(learner.logits) * _LOGIT_DECAY


@inlined
def _add_gradient(row: Record, gradient: Lanes) -> None:
    store(row.gradient, load(row.gradient) + gradient)
    row.has_gradient = True


@inlined
def _through_clamp(units: Lanes, gradient: Lanes, revival: float) -> Lanes:
    """Pass a gradient back through the clipped ReLU.

    An inactive unit gets no gradient, but only the `revival` push that keeps it from dying.
    """
    shut = where_positive(units * -1 + _TINY, units * 0 + revival)
    return where_positive(units * (units * -1 + MOST_ACTIVE), gradient) + shut


@inlined
def _backward(learner: Record, rows: Any, stack: Record, position: Record, error: Lanes) -> None:
    for unit in range(NARROW):
        _add_gradient(stack.last[unit], error * learner.narrow[unit])
        learner.narrow_gradient[unit] = total(error * load(stack.last[unit].weights))
    narrow = _through_clamp(load(learner.narrow), load(learner.narrow_gradient), learner.revival)
    store(learner.wide_gradient, zeros_like(learner.wide_gradient))
    for unit in learner.active[: learner.active_count]:
        _add_gradient(stack.second[unit], narrow * learner.wide[unit])
        learner.wide_gradient[unit] = total(narrow * load(stack.second[unit].weights))
    store(learner.wide_gradient, _through_clamp(load(learner.wide), load(learner.wide_gradient), learner.revival))
    for feature in position.features[: position.count]:
        _add_gradient(rows[feature], load(learner.wide_gradient))


@inlined
def _scale_gradient(row: Record, rate: float) -> None:
    """Replace a row's gradient with its step, by RMSProp with momentum. The whole row shares one mean square."""
    gradient = load(row.gradient)
    mean_square = total(gradient * gradient) / len(row.gradient) + 1e-12
    row.mean_square += (mean_square - row.mean_square) * (_RMS_DECAY if row.mean_square else 1.0)
    store(row.momentum, load(row.momentum) * _MOMENTUM + gradient * (1 - _MOMENTUM))
    store(row.gradient, load(row.momentum) * (rate / math.sqrt(row.mean_square)))


@inlined
def _apply_gradient(row: Record) -> None:
    store(row.weights, clamp(load(row.weights) + load(row.gradient), -_LARGEST_WEIGHT, _LARGEST_WEIGHT))
    store(row.gradient, zeros_like(row.gradient))
    row.has_gradient = False


@compiled
def _step(rows: Any, rate: float) -> None:
    for row in rows:
        if row.has_gradient:
            _scale_gradient(row, rate)
            _apply_gradient(row)


@compiled
def _step_related(rows: Any, rate: float) -> None:
    """Take a step in the first layer, where a row is its parent plus a difference.

    So a parent collects its children's gradients, and they follow its step.
    """
    for index in range(len(rows) - 1, -1, -1):
        row = rows[index]
        if row.has_gradient:
            if row.parent != NO_PARENT:
                _add_gradient(rows[row.parent], load(row.gradient))
            _scale_gradient(row, rate)
    for row in rows:
        if row.parent != NO_PARENT and rows[row.parent].has_gradient:
            _add_gradient(row, load(rows[row.parent].gradient))
    for row in rows:
        if row.has_gradient:
            _apply_gradient(row)


@inlined
def _pick_handful(learner: Record, samples: Any) -> None:
    """Copy a few random samples from the replay buffer.

    The buffer is too large for the processor's caches, and when samples are fetched together their waits for memory
    overlap.
    """
    for picked in learner.handful:
        copy_record(picked, samples[random_below(learner.picks, len(samples))])


@compiled
def _learn(learner: Record, samples: Any, steps: int) -> int:
    rows = array_at(learner.rows, _FIRST_ROW, learner.row_count)
    stacks = array_at(learner.stacks, _STACK, learner.stack_count)
    for _ in range(steps):
        for _ in range(MINIBATCH // _HANDFUL):
            _pick_handful(learner, samples)
            for sample in learner.handful:
                stack = stacks[sample.position.stack]
                _forward(learner, rows, stack, sample.position)
                _backward(learner, rows, stack, sample.position, _output_error(learner, sample))
        _step_related(rows, learner.rate * _FIRST_LAYER_PACE)
        for stack in stacks:
            _step(stack.second, learner.rate)
            _step(stack.last, learner.rate)
    return 0


LEARN = Entry(_learn, _LEARNER, Items(SAMPLE), int)


class Learner:
    def __init__(self, start: Trained, seed: int, revival: float = 0) -> None:
        self._start = start
        self._rows, self._stacks = roomy_zeros(len(start.first), _FIRST_ROW), roomy_zeros(len(start.second), _STACK)
        self._rows["parent"] = start.feature_set.parents()
        for layer, weights in zip(self._layers, (start.first, start.second, start.last), strict=True):
            layer[:] = weights / ONE
        self._record = np.zeros(1, _LEARNER)
        for name, array in (("row", self._rows), ("stack", self._stacks)):
            self._record[f"{name}s"], self._record[f"{name}_count"] = array.ctypes.data, len(array)
        self._record["picks"]["counter"], self._record["revival"] = seed, revival

    @property
    def _layers(self) -> tuple[np.ndarray, ...]:
        return self._rows["weights"], self._stacks["second"]["weights"], self._stacks["last"]["weights"]

    @property
    def memory(self) -> dict[str, np.ndarray]:
        """Return every array that changes as it learns, for a checkpoint to save or restore."""
        return {"rows": self._rows, "stacks": self._stacks, "picks": self._record["picks"]}

    def learn(self, samples: np.ndarray, steps: int, rate: float) -> Trained:
        """Take steps on minibatches drawn from the samples, and return the network as it then stands."""
        self._record["rate"] = rate
        if len(samples):
            LEARN(self._record, samples, steps)
        first, second, last = (np.rint(layer * np.float32(ONE)).astype("i2") for layer in self._layers)
        return Trained(self._start.feature_set, first, second, last, self._start.about)
