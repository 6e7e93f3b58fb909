"""The keys by which a network knows its inputs and outputs, and how an amount becomes inputs."""

from enum import IntEnum

from playtest.simulator.engine.streams import derive
from playtest.simulator.jit import Record, compiled, inlined
from playtest.simulator.jit.native import wrapping_add, wrapping_multiply
from playtest.simulator.tabletop.running.codes import Sort
from playtest.simulator.tabletop.running.core import NONE
from playtest.strategies.tabletop.network import note

_EXACT, _STEPS_TO_DOUBLE, _COARSE_STEP, _LARGEST_SIZE = 128, 8, 8, 1 << 20
_FIRST_MIX, _SECOND_MIX = 0x5851F42D4C957F2D, 0x14057B7EF767814F


class Topic(IntEnum):
    """Stored networks know their inputs and outputs by these numbers, so they never change."""

    ALWAYS = 1
    TABLE = 2
    MOVER = 3
    TURN = 4
    OUT = 5
    HALT = 6
    QUESTION = 7
    OFFERED = 8
    LATEST = 9
    ANSWERS_THIS_TURN = 10
    EARLIER_ANSWERS = 11
    SIZE = 12
    STEP = 13
    COARSE_STEP = 14
    MARK = 15
    FACE = 16
    CARDS = 17
    FROM_TOP = 18
    BOTTOM = 19
    KEEPING = 20
    MIX = 21
    OUT_OF_PLAY = 22
    SECRET = 23
    OPTION = 24
    PAYOFF = 25
    AFTERSTATE = 26
    FORMAT_ONE = 27
    PART = 28
    WORDING = 29
    STORE = 30
    ENTRY = 31
    POSITION = 32


@inlined
def key(topic: int, first: int, second: int) -> int:
    """Return the key of a feature or an output. It is odd, so it is never 0."""
    both = wrapping_add(wrapping_multiply(first, _FIRST_MIX), wrapping_multiply(second, _SECOND_MIX))
    return derive(both, topic) | 1


@inlined
def seats_on(game: Record, me: int, seat: int) -> int:
    """Count the seats from one to another, in the order of play."""
    return int(seat - me if seat >= me else seat - me + game.session.players)


@inlined
def _step(value: int) -> int:
    """Return an amount's step. It is exact while the amount is small, and then right to within an eighth."""
    size, doublings = abs(value), 0
    if size < _EXACT:
        return value
    while size >= 2 * _EXACT:
        size, doublings = size // 2, doublings + 1
    step = _EXACT + doublings * _STEPS_TO_DOUBLE + (size - _EXACT) * _STEPS_TO_DOUBLE // _EXACT
    return step if value > 0 else -step


@inlined
def limited(value: int) -> int:
    return min(max(value, -_LARGEST_SIZE), _LARGEST_SIZE)


@compiled
def note_amount(features: Record, subject: int, value: int) -> None:
    note(features, key(Topic.STEP, subject, _step(value)), 1.0)
    if value:
        note(features, key(Topic.SIZE, subject, 0), 1.0 * limited(value))
    if _COARSE_STEP <= value < _EXACT:
        note(features, key(Topic.COARSE_STEP, subject, value // _COARSE_STEP), 1.0)


@inlined
def pile_key(game: Record, names: Record, me: int, place: int) -> int:
    if place < 0:
        return key(Topic.OUT_OF_PLAY, place, 0)
    owner = game.piles[place].owner
    return key(Topic.CARDS, names.piles[place], seats_on(game, me, owner) if owner >= 0 else 0)


@inlined
def answer_key(game: Record, names: Record, me: int, sort: int, answer: int) -> int:
    """Return a number that stands for an answer. A card is given by its row of the deck."""
    if answer == NONE:
        return answer
    if sort == Sort.CARD:
        return int(names.cards[answer])
    return seats_on(game, me, answer) if sort == Sort.SEAT else answer
