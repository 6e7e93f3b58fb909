"""The records of a game of Versatile Monkey. A hand is a count for each kind of tile: a rank, BOMB or MONKEY."""

from enum import IntEnum

from playtest.simulator.engine.streams import STREAM
from playtest.simulator.jit import record_type
from playtest.simulator.jit.native import COUNTS as KINDS
from playtest.simulator.model.records import CHOICE_TRIAL, MAX_PLAYERS, PLAYER_AID, SESSION, row_type

MAX_RANKS = 13
BOMB = 14
MONKEY = 15
NUMBERS = (1 << BOMB) - 2
"""This mask over the kinds of tile picks out the ranks."""

MAX_TILES = 2048
MAX_MOVES = 1 << 18
MAX_NEW_SHAPES = 8
MAX_SWAPS = 2
SAME_TILE = -1
"""A swap that asks for this gets another tile of the kind that was taken out."""

CHOOSE_MOVE = 0
"""This is the game's only decision."""


class Form(IntEnum):
    """A form is a play's shape. A designer's new shapes follow from NEW upwards."""

    PASS = 0
    SINGLE = 1
    PAIR = 2
    PAIRS = 3
    RUN = 4
    MELD = 5
    BOMBS = 6
    NEW = 7


class Passing(IntEnum):
    FREE = 0
    FORCED = 1


class BeatsBombs(IntEnum):
    NOTHING = 0
    MELD = 1
    BOMBS = 2


class EmptyPile(IntEnum):
    PLAY_ON = 0
    RESHUFFLE = 1


class NextStarter(IntEnum):
    DICE = 0
    WINNER = 1
    ROTATE = 2


class Ending(IntEnum):
    WENT_OUT = 1
    BLOCKED = 2
    UNFINISHED = 3


class Event(IntEnum):
    DEAL = 0
    ROUND = 1
    LAY = 2
    LEAD = 3
    ANSWER = 4
    PASS = 5
    DRAW = 6
    NO_LEAD = 7
    RESHUFFLE = 8
    END = 9


HAND = record_type(tiles=("i1", KINDS))
MOVE = record_type(
    uses=("i1", KINDS),  # how many tiles of each kind leave the hand
    form="i1",
    rank="i1",  # the lowest declared rank, or BOMB
    span="i2",  # how many ranks it covers
    tiles="i2",
    monkeys="i2",
)
PLAY = record_type(
    move=MOVE,
    seat="i4",
    passed="i2",  # a mask of the seats that passed on it
    ended_round="?",
)
PATTERN = record_type(span="i8", tiles="i8", counts=("i8", MAX_RANKS))

RULES = record_type(
    players="i8",
    ranks="i8",
    draw="i8",
    min_run="i8",
    min_pairs="i8",
    min_meld="i8",
    max_step="i8",
    max_turns="i8",
    chips="i8",
    passing="i1",
    beats_bombs="i1",
    empty_pile="i1",
    next_starter="i1",
    reenter="?",
    lead_bombs="?",
    monkeys_alone="?",
    wrap="?",
    single="?",
    pair="?",
    pairs="?",
    run="?",
    meld="?",
    box=("i1", KINDS),  # every tile in the game
    opening_hand=("i8", MAX_PLAYERS),
    new_shape_count="i8",
    new_shapes=(PATTERN, MAX_NEW_SHAPES),
)

VIEW = record_type(
    seat="i8",
    hand=("i1", KINDS),
    played=("i1", KINDS),  # since the last reshuffle
    table=MOVE,  # its form is PASS when there is nothing to answer
    table_seat="i8",
    passed="i8",  # a mask of the seats that have passed and may not answer the table
    hand_sizes=("i8", MAX_PLAYERS),
    pile_size="i8",
    rounds="i8",
    turns="i8",
    rules=RULES,
    plays="i8",
    history=(PLAY, MAX_TILES),  # play number i is at i % MAX_TILES; only a reshuffle can make it wrap
)

COUNTERS = record_type(
    real_choices="i8", swaps="i8", opening_bombs=("i2", MAX_PLAYERS), bombs_played=("i4", MAX_PLAYERS)
)
HUNCH = record_type(trust="f8", rivals=(record_type(drawn_since=("i8", KINDS)), MAX_PLAYERS))
"""A hunch steers a fresh deal.

`trust` says how sure it is that a rival holds a kind only among its last `drawn_since` tiles.
"""

STATE = record_type(
    session=SESSION,
    intervention=record_type(
        swap_seat="i8", swap_for=("i8", MAX_SWAPS), aid=PLAYER_AID, choices=CHOICE_TRIAL, no_move=MOVE
    ),
    hands=(HAND, MAX_PLAYERS),
    deal=STREAM,
    winner="i8",
    ending="i8",
    counters=COUNTERS,
    hunch=HUNCH,
    pile=("i1", MAX_TILES),  # drawn from the end
    visible=VIEW,
    move_count="i8",
    moves=(MOVE, MAX_MOVES),
)

ROW = row_type(
    swaps="i1",
    turns="i4",
    real_choices="i4",
    points=("i2", MAX_PLAYERS),
    tiles_left=("i2", MAX_PLAYERS),
    opening_bombs=("i2", MAX_PLAYERS),
    bombs_played=("i4", MAX_PLAYERS),
)
