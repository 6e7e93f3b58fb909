"""Gradient descent on a copy of the network in fractions. Every sum has a fixed order, so it repeats anywhere.

Each row of weights steps against its recent gradients' mean, by an amount that is scaled to their size.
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
from playtest.strategies.learning.lessons import LESSON
from playtest.strategies.learning.network import MOST_ACTIVE, NARROW, ONE, WIDE, softmax
from playtest.strategies.learning.senses import NO_PARENT
from playtest.strategies.learning.trained import Trained

BATCH = 1024
_HANDFUL = 32  # lessons that are fetched together
_MEMORY = 0.02  # the newest gradient's share in a row's recent size
_INERTIA = 0.9  # without it, the steps swing to and fro and learning takes several times as long
_RESTRAINT = 5e-5  # pulls scores towards 0, or that of something that never happens would fall for ever
_LARGEST_WEIGHT, _TINY = 7.9, 1e-20
_FIRST_LAYER_PACE = 0.5  # its rows pass their steps on to others


def _row_type(width: int) -> np.dtype:
    """Four words follow the lanes, which keeps every row aligned for the processor."""
    lanes = dict.fromkeys(("weights", "push", "drift"), ("f4", width))
    return record_type(**lanes, power="f8", pushed="i8", parent="i8", spare="i8")


_FIRST_ROW = _row_type(WIDE)
_STACK = record_type(second=(_row_type(NARROW), WIDE), last=(_row_type(MAX_PLAYERS), NARROW))
_LEARNER = record_type(
    wide=("f4", WIDE),
    wide_push=("f4", WIDE),
    narrow=("f4", NARROW),
    narrow_push=("f4", NARROW),
    scores=("f4", MAX_PLAYERS),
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
    handful=(LESSON, _HANDFUL),
)


@inlined
def _forward(learner: Record, rows: Any, stack: Record, position: Record) -> None:
    wide = zeros_like(learner.wide)
    for fact in position.facts[: position.count]:
        wide = wide + load(rows[fact].weights)
    store(learner.wide, clamp(wide, 0, MOST_ACTIVE))
    count = 0
    for unit in range(WIDE):
        learner.active[count] = unit
        count += learner.wide[unit] > 0
    learner.active_count, narrow = count, zeros_like(learner.narrow)
    for unit in learner.active[:count]:
        narrow = narrow + load(stack.second[unit].weights) * learner.wide[unit]
    store(learner.narrow, clamp(narrow, 0, MOST_ACTIVE))
    scores = zeros_like(learner.scores)
    for unit in range(NARROW):
        scores = scores + load(stack.last[unit].weights) * learner.narrow[unit]
    store(learner.scores, scores)


@inlined
def _surprise(learner: Record, lesson: Record) -> Lanes:
    """For each output, the outcome less its chance."""
    position, outcomes, rest = lesson.position, learner.outcomes, 1.0
    store(outcomes, zeros_like(outcomes))
    for output in range(min(position.outputs + 1, MAX_PLAYERS)):
        outcomes[output] = lesson.outcome.seats[position.seats[output]] if output < position.outputs else rest
        rest -= outcomes[output]
    return load(outcomes) - softmax(load(learner.scores), position.outputs) - load(learner.scores) * _RESTRAINT


@inlined
def _push(row: Record, push: Lanes) -> None:
    store(row.push, load(row.push) + push)
    row.pushed = True


@inlined
def _through_clamp(units: Lanes, push: Lanes, revival: float) -> Lanes:
    """A unit that is shut gets no gradient, but only the push that is to keep it from dying."""
    shut = where_positive(units * -1 + _TINY, units * 0 + revival)
    return where_positive(units * (units * -1 + MOST_ACTIVE), push) + shut


@inlined
def _backward(learner: Record, rows: Any, stack: Record, position: Record, surprise: Lanes) -> None:
    for unit in range(NARROW):
        _push(stack.last[unit], surprise * learner.narrow[unit])
        learner.narrow_push[unit] = total(surprise * load(stack.last[unit].weights))
    narrow = _through_clamp(load(learner.narrow), load(learner.narrow_push), learner.revival)
    store(learner.wide_push, zeros_like(learner.wide_push))
    for unit in learner.active[: learner.active_count]:
        _push(stack.second[unit], narrow * learner.wide[unit])
        learner.wide_push[unit] = total(narrow * load(stack.second[unit].weights))
    store(learner.wide_push, _through_clamp(load(learner.wide), load(learner.wide_push), learner.revival))
    for fact in position.facts[: position.count]:
        _push(rows[fact], load(learner.wide_push))


@inlined
def _scale_push(row: Record, rate: float) -> None:
    push = load(row.push)
    power = total(push * push) / len(row.push) + 1e-12
    row.power += (power - row.power) * (_MEMORY if row.power else 1.0)
    store(row.drift, load(row.drift) * _INERTIA + push * (1 - _INERTIA))
    store(row.push, load(row.drift) * (rate / math.sqrt(row.power)))


@inlined
def _apply_push(row: Record) -> None:
    store(row.weights, clamp(load(row.weights) + load(row.push), -_LARGEST_WEIGHT, _LARGEST_WEIGHT))
    store(row.push, zeros_like(row.push))
    row.pushed = False


@compiled
def _step(rows: Any, rate: float) -> None:
    for row in rows:
        if row.pushed:
            _scale_push(row, rate)
            _apply_push(row)


@compiled
def _step_related(rows: Any, rate: float) -> None:
    """A row is its parent plus a difference. So a parent answers for its children, and they follow its step."""
    for index in range(len(rows) - 1, -1, -1):
        row = rows[index]
        if row.pushed:
            if row.parent != NO_PARENT:
                _push(rows[row.parent], load(row.push))
            _scale_push(row, rate)
    for row in rows:
        if row.parent != NO_PARENT and rows[row.parent].pushed:
            _push(row, load(rows[row.parent].push))
    for row in rows:
        if row.pushed:
            _apply_push(row)


@inlined
def _pick_handful(learner: Record, lessons: Any) -> None:
    """The lessons are too many for any cache. Fetched together, their waits for memory overlap."""
    for picked in learner.handful:
        copy_record(picked, lessons[random_below(learner.picks, len(lessons))])


@compiled
def _learn(learner: Record, lessons: Any, steps: int) -> int:
    rows = array_at(learner.rows, _FIRST_ROW, learner.row_count)
    stacks = array_at(learner.stacks, _STACK, learner.stack_count)
    for _ in range(steps):
        for _ in range(BATCH // _HANDFUL):
            _pick_handful(learner, lessons)
            for lesson in learner.handful:
                stack = stacks[lesson.position.stack]
                _forward(learner, rows, stack, lesson.position)
                _backward(learner, rows, stack, lesson.position, _surprise(learner, lesson))
        _step_related(rows, learner.rate * _FIRST_LAYER_PACE)
        for stack in stacks:
            _step(stack.second, learner.rate)
            _step(stack.last, learner.rate)
    return 0


LEARN = Entry(_learn, _LEARNER, Items(LESSON), int)


class Learner:
    def __init__(self, start: Trained, seed: int, revival: float = 0) -> None:
        self._start = start
        self._rows, self._stacks = roomy_zeros(len(start.first), _FIRST_ROW), roomy_zeros(len(start.second), _STACK)
        self._rows["parent"] = start.senses.parents()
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
        """All that changes as it learns."""
        return {"rows": self._rows, "stacks": self._stacks, "picks": self._record["picks"]}

    def learn(self, lessons: np.ndarray, steps: int, rate: float) -> Trained:
        """Take steps on batches picked from the lessons, and return the network as it then stands."""
        self._record["rate"] = rate
        if len(lessons):
            LEARN(self._record, lessons, steps)
        first, second, last = (np.rint(layer * np.float32(ONE)).astype("i2") for layer in self._layers)
        return Trained(self._start.senses, first, second, last, self._start.about)
