"""The master's network: two hidden layers between any number of named inputs and outputs.

An input is a feature with a size, such as "my deck holds 7 Pennies". An output is a row that the second hidden layer is
multiplied by, such as the one for "buy a Hag". Each is known by a 64-bit key, and gets its row of weights when training
first meets it. So the network fits any game, and what it has learned carries over when the game is edited.

Every sum has a fixed order, so a seed gives the same games on any machine.
"""

from typing import Any

import numpy as np

from playtest.simulator.jit import Entry, Items, Record, compiled, inlined, rarely, record_type
from playtest.simulator.jit.lanes import Lanes, clamp, load, store, total, zeros_like
from playtest.simulator.jit.marks import on_cache_lines
from playtest.simulator.jit.native import array_at, multiply_high, record_at, wrapping_multiply
from playtest.strategies.generic.maths import exp

WIDE, NARROW = 128, 64
MOST_ACTIVE = 8
MAX_ROWS = 1 << 15
SLOTS = 2 * MAX_ROWS
NO_ROW = -1
MOST_NEW_KEYS = 1 << 12
_SPREADER = 0x2545F4914F6CDD1D

INPUT_ROW = on_cache_lines(record_type(weights=("f4", WIDE)))
OUTPUT_ROW = on_cache_lines(record_type(weights=("f4", NARROW)))
SLOT = record_type(key="i8", row="i8")
TABLE = record_type(slots="i8", rows="i8", count="i8")
"""A table is a hash table from keys to rows of weights. It holds the addresses of both."""
NETWORK = record_type(
    inputs=TABLE,
    outputs=TABLE,  # its first WIDE rows have no keys, and are the weights between the two hidden layers
    look_ahead="f8",  # what an afterstate's value counts for in an option's score; 0 if it does not look ahead
    takes_best="?",  # it takes the option with the best score, and does not draw one by the policy's chances
    has_format_one="?",  # it also reads the features of a network of format 1
)
ENTRY = record_type(row="i4", amount="f4")
LISTING = record_type(
    table="i8",  # address
    entries="i8",  # address
    first="i8",  # where the list that is being made begins
    used="i8",
    new_keys="i8",  # while it learns, the address of the keys that the table lacks; otherwise 0
    places=("i4", MAX_ROWS),  # where each row was last listed
)
"""A listing collects lists of a table's rows, each with its amount, one after another."""
NEW_KEYS = record_type(count="i8", keys=("i8", MOST_NEW_KEYS))
LAYERS = on_cache_lines(record_type(wide=("f4", WIDE), narrow=("f4", NARROW), first="i8", last="i8"))
"""This holds the hidden layers' activations in one position, and the ends of its list of features."""

_INPUT_BYTES, _OUTPUT_BYTES, _ENTRY_BYTES = INPUT_ROW.itemsize, OUTPUT_ROW.itemsize, ENTRY.itemsize


@inlined
def slot_for(table: Record, key: int) -> Record:
    """Return the slot that holds a key, or else the empty one in which it belongs. No key is 0."""
    slots, index = array_at(table.slots, SLOT, SLOTS), multiply_high(wrapping_multiply(key, _SPREADER), SLOTS)
    while slots[index].key and slots[index].key != key:
        index = (index + 1) % SLOTS
    return slots[index]


@rarely
def _row_for_a_new_key(listing: Record, key: int) -> int:
    """A key that training has never met has no weights yet. Once the table is full, it shares those of another."""
    if record_at(listing.table, TABLE).count == MAX_ROWS:
        return WIDE + multiply_high(wrapping_multiply(key, _SPREADER), MAX_ROWS - WIDE)
    if listing.new_keys:
        new = record_at(listing.new_keys, NEW_KEYS)
        if new.count < MOST_NEW_KEYS:
            new.keys[new.count] = key
            new.count += 1
    return NO_ROW


@inlined
def entry_at(listing: Record, index: int) -> Record:
    return record_at(listing.entries + index * _ENTRY_BYTES, ENTRY)


@inlined
def begin_list(listing: Record) -> None:
    listing.first = listing.used


@compiled
def note(listing: Record, key: int, amount: float) -> None:
    """Add a key's row to the list that is being made. A row is listed once, so a list has at most MAX_ROWS."""
    slot = slot_for(record_at(listing.table, TABLE), key)
    row = slot.row if slot.key else _row_for_a_new_key(listing, key)
    if row == NO_ROW:
        return
    place = listing.places[row]
    if listing.first <= place < listing.used and entry_at(listing, place).row == row:
        entry_at(listing, place).amount += amount
        return
    entry = entry_at(listing, listing.used)
    entry.row, entry.amount, listing.places[row] = row, amount, listing.used
    listing.used += 1


@inlined
def input_weights(network: Record, row: int) -> Lanes:
    return load(record_at(network.inputs.rows + row * _INPUT_BYTES, INPUT_ROW).weights)


@inlined
def output_weights(network: Record, row: int) -> Lanes:
    return load(record_at(network.outputs.rows + row * _OUTPUT_BYTES, OUTPUT_ROW).weights)


@inlined
def active_units(layers: Record, units: Record) -> int:
    """List the wide units that are above 0, and return their number. Most are not, and they can be skipped."""
    count = 0
    for unit in range(WIDE):
        units[count] = unit
        count += layers.wide[unit] > 0
    return count


@rarely
def forward(network: Record, features: Record, sums: Record, layers: Record, units: Record) -> None:
    """Work out the hidden layers for the list of features whose ends `layers` holds.

    They are added to the wide layer's `sums`, so that a position can build on the features of the one before.
    """
    wide = load(sums)
    for index in range(layers.first, layers.last):
        entry = entry_at(features, index)
        wide = wide + input_weights(network, entry.row) * entry.amount
    store(sums, wide)
    store(layers.wide, clamp(wide, 0, MOST_ACTIVE))
    narrow = zeros_like(layers.narrow)
    for unit in units[: active_units(layers, units)]:
        narrow = narrow + output_weights(network, unit) * layers.wide[unit]
    store(layers.narrow, clamp(narrow, 0, MOST_ACTIVE))


@compiled
def score(network: Record, outputs: Record, layers: Record, output: Record) -> float:
    """Return the sum of the outputs in the list whose ends `output` holds."""
    weights = zeros_like(layers.narrow)
    for index in range(output.first, output.last):
        entry = entry_at(outputs, index)
        weights = weights + output_weights(network, entry.row) * entry.amount
    return total(weights * load(layers.narrow))


@inlined
def sigmoid(logit: float) -> float:
    return 1 / (1 + exp(-logit))


@compiled
def _add_keys(table: Record, keys: Any) -> int:
    """Fill an empty hash table from the key of each row, which is 0 for a row that has none."""
    for row in range(len(keys)):
        if keys[row]:
            slot = slot_for(table, keys[row])
            slot.key, slot.row = keys[row], row
    return 0


ADD_KEYS = Entry(_add_keys, TABLE, Items(np.dtype("i8")))
