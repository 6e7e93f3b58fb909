"""The value network, which evaluates a position in fixed-point arithmetic.

A position is a list of active features. Each feature is a row of the first layer, and their rows are summed. Two small
layers follow, in one of several stacks, and give each seat's chance. Positions that share features share that part of
the sum. Many can be queued before any is evaluated, which lets the processor work on several at once.
"""

from typing import Any

import numpy as np

from playtest.simulator.jit import Record, compiled, inlined, rarely, record_type
from playtest.simulator.jit.lanes import Lanes, as_fractions, clamp, load, pair_products, store, total, zeros_like
from playtest.simulator.jit.marks import on_cache_lines
from playtest.simulator.jit.native import address_of, record_at
from playtest.simulator.model.records import BY_SEAT, MAX_PLAYERS

WIDE = 128
NARROW = 32
MAX_ACTIVE_FEATURES = 156
_POINT = 10
ONE = 1 << _POINT
"""This stands for a weight or an activation of 1."""
MOST_ACTIVE = 8

SUMS = on_cache_lines(record_type(cells=("i2", WIDE)))
STACK = record_type(
    # Each row holds the weights from two neighbouring units, in turn.
    second=(record_type(cells=("i2", 2 * NARROW)), WIDE // 2),
    last=(record_type(cells=("i2", 2 * MAX_PLAYERS)), NARROW // 2),
)
POSITION = record_type(
    stack="i2",
    outputs="i2",  # how many seats it speaks of; one more output, if there is room, takes the rest of the chance
    seats=("i1", MAX_PLAYERS),
    count="i4",
    features=("u2", MAX_ACTIVE_FEATURES),
)
_MOST_WAITING = 32
_QUESTION = record_type(
    wide=SUMS,
    narrow=("i2", NARROW),
    odds=("f4", MAX_PLAYERS),
    seats=("i1", MAX_PLAYERS),
    stack="i8",  # address
    outputs="i8",
    answer="i8",  # address of the chances
)
NETWORK = record_type(
    questions=(_QUESTION, _MOST_WAITING),
    waiting="i8",
    rows="i8",  # address
    stacks="i8",  # address
    one_sided="?",  # it learned against other strategies, so positions say which seat is its own
)

_WIDE_PAIRS = record_type(pairs=("i4", WIDE // 2))
_NARROW_PAIRS = record_type(pairs=("i4", NARROW // 2))
_ROW_BYTES, _STACK_BYTES = SUMS.itemsize, STACK.itemsize
_LARGEST_SCORE, _SQUARINGS = 30, 6
_IN_USE = np.tri(MAX_PLAYERS + 1, MAX_PLAYERS, dtype="f4").view(BY_SEAT)[:, 0].view(np.recarray)
"""This marks the outputs that count, for each number of seats."""


@inlined
def note(position: Record, feature: int) -> None:
    """Add a feature to a position. Once it is full, each replaces the last, so add the most important first."""
    position.features[min(position.count, MAX_ACTIVE_FEATURES - 1)] = feature
    position.count = min(position.count + 1, MAX_ACTIVE_FEATURES)


@inlined
def no_features(network: Record) -> Lanes:
    return zeros_like(network.questions[0].wide.cells)


@inlined
def add_features(network: Record, sums: Lanes, position: Record, first: int) -> Lanes:
    for index in range(first, position.count):
        sums = sums + load(record_at(network.rows + position.features[index] * _ROW_BYTES, SUMS).cells)
    return sums


@inlined
def softmax(scores: Lanes, outputs: int) -> Lanes:
    """Return chances in proportion to e to the power of each score.

    The exponential is a short series, squared again and again.
    """
    small = clamp(scores, -_LARGEST_SCORE, _LARGEST_SCORE) * (1 / 2**_SQUARINGS)
    odds = ((small * (1 / 6) + 1 / 2) * small + 1) * small + 1
    for _ in range(_SQUARINGS):
        odds = odds * odds
    odds = odds * load(_IN_USE[outputs].seats)
    return odds * (1 / total(odds))


@inlined
def _products(pairs: Any, layer: Any, pair: int) -> Lanes:
    return pair_products(pairs[pair], load(layer[pair].cells))


@inlined
def _weighted_sums(pairs: Any, layer: Any) -> Lanes:
    """Return a layer's weighted sums of its inputs.

    They are added in two parts, so that an addition need not wait for the one before. More parts would not fit in
    AVX2's registers.
    """
    even, odd = _products(pairs, layer, 0), _products(pairs, layer, 1)
    for pair in range(2, len(pairs), 2):
        even, odd = even + _products(pairs, layer, pair), odd + _products(pairs, layer, pair + 1)
    return even + odd


@rarely
def answer_all(network: Record) -> None:
    """Fill in the chances that were asked for. A seat that a position does not speak of gets 0."""
    questions, network.waiting = network.questions[: network.waiting], 0
    for question in questions:
        wide = record_at(address_of(question.wide), _WIDE_PAIRS)
        sums = _weighted_sums(wide.pairs, record_at(question.stack, STACK).second)
        store(question.narrow, clamp(sums + ONE // 2 >> _POINT, 0, MOST_ACTIVE * ONE))
    for question in questions:
        narrow = record_at(address_of(question.narrow), _NARROW_PAIRS)
        scores = _weighted_sums(narrow.pairs, record_at(question.stack, STACK).last)
        store(question.odds, as_fractions(scores) * (1 / ONE**2))
    for question in questions:
        store(question.odds, softmax(load(question.odds), question.outputs))
    for question in questions:
        chances = record_at(question.answer, BY_SEAT)
        store(chances.seats, zeros_like(chances.seats))
        for output in range(question.outputs):
            chances.seats[question.seats[output]] = question.odds[output]


@inlined
def enquire(network: Record, sums: Lanes, position: Record, chances: Record) -> None:
    """Queue a position, given the sum of its features' rows.

    `chances` is filled in by the time `answer_all` returns.
    """
    question = network.questions[network.waiting]
    store(question.wide.cells, clamp(sums, 0, MOST_ACTIVE * ONE))
    store(question.seats, load(position.seats))
    question.stack, question.outputs = network.stacks + position.stack * _STACK_BYTES, position.outputs
    question.answer = address_of(chances)
    network.waiting += 1
    if network.waiting == _MOST_WAITING:
        answer_all(network)


@inlined
def conclude(network: Record, sums: Lanes, position: Record, chances: Record) -> None:
    enquire(network, sums, position, chances)
    answer_all(network)


@compiled
def appraise(network: Record, position: Record, chances: Record) -> None:
    conclude(network, add_features(network, no_features(network), position, 0), position, chances)


@inlined
def certain(chances: Record, winner: int) -> None:
    """Give the winner a chance of 1 and every other seat 0. The winner may be NOBODY."""
    store(chances.seats, zeros_like(chances.seats))
    if winner >= 0:
        chances.seats[winner] = 1
