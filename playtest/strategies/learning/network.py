"""The network that judges a position, in whole numbers.

A position is a list of facts. Each fact is a row of the first layer, and their rows are summed. Two small layers
follow, in one of several stacks, and give each seat's chance. Positions that share facts share that part of the sum.
"""

import numpy as np

from playtest.simulator.jit import Record, compiled, inlined, record_type
from playtest.simulator.jit.lanes import Lanes, as_fractions, clamp, load, pair_products, store, total, zeros_like
from playtest.simulator.jit.native import address_of, array_at, record_at
from playtest.simulator.model.records import BY_SEAT, MAX_PLAYERS

WIDE = 128
NARROW = 32
MAX_FACTS = 156
_POINT = 10
ONE = 1 << _POINT
"""A weight or an activation of 1."""
MOST_ACTIVE = 8

SUMS = record_type(cells=("i2", WIDE))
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
    facts=("u2", MAX_FACTS),
)
NETWORK = record_type(
    wide=("i2", WIDE),  # scratch, as are the next two
    narrow=("i2", NARROW),
    odds=("f4", MAX_PLAYERS),
    rows="i8",  # address
    stacks="i8",  # address
    one_sided="?",  # it learned against other strategies, so positions say which seat is its own
)

_WIDE_PAIRS = record_type(pairs=("i4", WIDE // 2))
_NARROW_PAIRS = record_type(pairs=("i4", NARROW // 2))
_ROW_BYTES = SUMS.itemsize
_LARGEST_SCORE, _SQUARINGS = 30, 6
_IN_USE = np.tri(MAX_PLAYERS + 1, MAX_PLAYERS, dtype="f4").view(BY_SEAT)[:, 0].view(np.recarray)
"""For each number of seats, which outputs count."""


@inlined
def note(position: Record, fact: int) -> None:
    """Facts beyond the room for them are dropped, so the weightiest go first."""
    position.facts[min(position.count, MAX_FACTS - 1)] = fact
    position.count = min(position.count + 1, MAX_FACTS)


@inlined
def no_facts(network: Record) -> Lanes:
    return zeros_like(network.wide)


@inlined
def add_facts(network: Record, sums: Lanes, position: Record, first: int) -> Lanes:
    for index in range(first, position.count):
        sums = sums + load(record_at(network.rows + position.facts[index] * _ROW_BYTES, SUMS).cells)
    return sums


@inlined
def softmax(scores: Lanes, position: Record) -> Lanes:
    """Chances in proportion to e to the power of each score, which is a short series squared again and again."""
    small = clamp(scores, -_LARGEST_SCORE, _LARGEST_SCORE) * (1 / 2**_SQUARINGS)
    odds = ((small * (1 / 6) + 1 / 2) * small + 1) * small + 1
    for _ in range(_SQUARINGS):
        odds = odds * odds
    odds = odds * load(_IN_USE[position.outputs].seats)
    return odds * (1 / total(odds))


@compiled
def _conclude(network: Record, position: Record, chances: Record) -> None:
    stack = array_at(network.stacks, STACK, position.stack + 1)[position.stack]
    wide, narrow = (
        record_at(address_of(network.wide), _WIDE_PAIRS),
        record_at(address_of(network.narrow), _NARROW_PAIRS),
    )
    sums = pair_products(wide.pairs[0], load(stack.second[0].cells))
    for pair in range(1, WIDE // 2):
        sums = sums + pair_products(wide.pairs[pair], load(stack.second[pair].cells))
    store(network.narrow, clamp(sums + ONE // 2 >> _POINT, 0, MOST_ACTIVE * ONE))
    outputs = pair_products(narrow.pairs[0], load(stack.last[0].cells))
    for pair in range(1, NARROW // 2):
        outputs = outputs + pair_products(narrow.pairs[pair], load(stack.last[pair].cells))
    store(network.odds, softmax(as_fractions(outputs) * (1 / ONE**2), position))
    store(chances.seats, zeros_like(chances.seats))
    for output in range(position.outputs):
        chances.seats[position.seats[output]] = network.odds[output]


@inlined
def conclude(network: Record, sums: Lanes, position: Record, chances: Record) -> None:
    """Fill in the chances, given the sum of a position's facts. A seat that it does not speak of gets 0."""
    store(network.wide, clamp(sums, 0, MOST_ACTIVE * ONE))
    _conclude(network, position, chances)


@compiled
def appraise(network: Record, position: Record, chances: Record) -> None:
    conclude(network, add_facts(network, no_facts(network), position, 0), position, chances)


@inlined
def certain(chances: Record, winner: int) -> None:
    """The winner may be NOBODY."""
    store(chances.seats, zeros_like(chances.seats))
    if winner >= 0:
        chances.seats[winner] = 1
