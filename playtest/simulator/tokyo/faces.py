"""Throwing dice and reading them.

The dice are held twice: as a list, and as words with a byte for each face and a bit in it for each die. A roll is a
word of counts, also with a byte for each face. Throwing, keeping and counting then need no loop and no branch.
"""

import itertools

import numpy as np

from playtest.simulator.engine.streams import random_word, skip, take_digit
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import set_where
from playtest.simulator.tokyo.state import FACES, MAX_DICE, MAX_MONSTERS

FROM_CARDS = FACES
"""A roll counts here, as if it were a seventh face, those of its smashes that came from cards."""
_BYTE = 8
_BYTE_MASK = 0xFF
_EVERY_FACE = 0x010101010101
_WORDS_PER_TURN = 1 << 22

# Every throw of a few dice in both forms, so that one random digit throws them all. More would crowd the cache.
_AT_ONCE = 3
_USUAL_DICE = (1 << 2 * _AT_ONCE) - 1
_THROWS = list(itertools.product(range(FACES), repeat=_AT_ONCE))
_THROW_COUNT = len(_THROWS)
_AS_LIST = np.array([sum(face << _BYTE * die for die, face in enumerate(dice)) for dice in _THROWS], "i4")
_BY_FACE = np.array([sum(1 << _BYTE * face + die for die, face in enumerate(dice)) for dice in _THROWS], "i8")
_DICE_IN = [[1 << die for die in range(_BYTE) if mask >> die & 1] for mask in range(1 << _BYTE)]
_FIRST_DICE = np.array([[sum(dice[:count]) for dice in _DICE_IN] for count in range(_BYTE + 1)], "u1")


@inlined
def one_die(face: int) -> int:
    """Return a roll of one die that shows this face. Rolls can be added and subtracted."""
    return 1 << _BYTE * int(face)


@inlined
def showing(roll: int, face: int) -> int:
    """Return how many dice of a roll show a face."""
    return int(roll) >> _BYTE * int(face) & _BYTE_MASK


@inlined
def dice_showing(view: Record, face: int) -> int:
    """Return a mask in which bit i is set if die i shows this face."""
    return showing(view.first_dice, face) | showing(view.further_dice, face) << _BYTE


@inlined
def first_dice(dice: int, count: int) -> int:
    """Return the first `count` dice of a mask. Up to eight take no branch, which the processor could not predict."""
    if dice <= _BYTE_MASK:
        return int(_FIRST_DICE[min(max(count, 0), _BYTE), dice])
    rest = dice
    for _ in range(min(count, MAX_DICE)):
        rest &= rest - 1
    return dice ^ rest


@inlined
def _bits_in_each_byte(word: int) -> int:
    pairs = word - (word >> 1 & 0x55 * _EVERY_FACE)
    fours = (pairs & 0x33 * _EVERY_FACE) + (pairs >> 2 & 0x33 * _EVERY_FACE)
    return fours + (fours >> 4) & 0x0F * _EVERY_FACE


@inlined
def count_dice(view: Record) -> int:
    """Return the dice on the table as a roll."""
    roll = _bits_in_each_byte(int(view.first_dice))
    return roll + _bits_in_each_byte(int(view.further_dice)) if view.further_dice else roll


@inlined
def count_kept(view: Record, thrown: int) -> int:
    """Return the dice that are not in the mask `thrown`, as a roll."""
    kept = 0
    for die in range(view.dice_count):
        kept += one_die(view.dice[die]) * (1 - (thrown >> die & 1))
    return kept


@inlined
def key_dice(state: Record, seat: int, own_turn: int) -> None:
    """Set the dice streams, so that a monster's n-th turn has the same luck whatever was decided before it."""
    state.dice.counter = skip(state.dice_key, (int(own_turn) * MAX_MONSTERS + seat) * _WORDS_PER_TURN)
    state.card_dice.counter = skip(state.dice.counter, _WORDS_PER_TURN // 2)


@inlined
def pick_up_dice(state: Record, count: int) -> None:
    view = state.visible
    view.dice_count = count
    view.first_dice = view.further_dice = 0


@compiled
def turn_die(view: Record, die: int, face: int) -> None:
    view.dice[die] = face
    if die < _BYTE:
        view.first_dice = int(view.first_dice) & ~(_EVERY_FACE << die) | one_die(face) << die
    else:
        view.further_dice = int(view.further_dice) & ~(_EVERY_FACE << die - _BYTE) | one_die(face) << die - _BYTE


@rarely
def _throw_further_dice(view: Record, chosen: int, word: int) -> None:
    for die in range(2 * _AT_ONCE, view.dice_count):
        face, word = take_digit(word, FACES)
        before = int(view.dice[die])
        turn_die(view, die, face if chosen >> die & 1 else before)


@inlined
def throw(state: Record, chosen: int) -> None:
    """Throw the chosen dice. Every die draws a face, thrown or not, so that keeping one changes no other's luck."""
    view = state.visible
    low, word = take_digit(random_word(state.dice), _THROW_COUNT)
    high, word = take_digit(word, _THROW_COUNT)
    usual, before = chosen & _USUAL_DICE, int(view.first_dice)
    thrown = int(_BY_FACE[low]) | int(_BY_FACE[high]) << _AT_ONCE
    view.first_dice = before ^ (before ^ thrown) & usual * _EVERY_FACE
    set_where(view.dice, usual, int(_AS_LIST[low]) | int(_AS_LIST[high]) << _AT_ONCE * _BYTE)
    if view.dice_count > 2 * _AT_ONCE:
        _throw_further_dice(view, chosen, word)
