"""The records and limits that every game shares."""

from typing import Any

import numpy as np

from playtest.simulator.jit import record_type
from playtest.simulator.jit.marks import offset_of

MAX_PLAYERS = 8
MAX_DECISIONS = 16
MAX_WEIGHTS = 192
MEMORY_CELLS = 32
FOLLOWED_STEPS = 512
NOBODY = -1
NO_TURN_LIMIT = 1 << 30

UNDER_WAY = 0
"""A game has this ending until it has ended. A game numbers its own endings from 1."""


def bot_type(weights: np.dtype) -> np.dtype:
    """Make the type of what a strategy gets as `bot`. The weights come last, so the rules need not know their names."""
    return record_type(
        counter="i8",
        filled_for="i8",  # what a bot last filled its workspace for, in its own terms; 0 as a game starts
        memory=("f8", MEMORY_CELLS),
        mistakes="f8",  # from here on, nothing changes during play
        workspace="i8",
        entrant="i8",
        trail="i8",
        entries=("i8", MAX_DECISIONS),
        weights=weights,
    )


BOT = bot_type(record_type(values=("f8", MAX_WEIGHTS)))
MIND_BYTES = offset_of(BOT, "mistakes")
EVENT = record_type(kind="i4", seat="i4", amount="i8", detail="i8")
BY_SEAT = record_type(seats=("f4", MAX_PLAYERS))
"""This holds a number for each seat: its chance of winning, or its luck."""
SEATING = record_type(entrants=("i1", MAX_PLAYERS))
MAX_TIPS = 640
TIP = record_type(kind="i2", first="i2", second="i2", third="i2")
"""A tip is a rule of thumb, with its numbers."""
PLAYER_AID = record_type(count="i8", followed="?", tips=(TIP, MAX_TIPS))
"""A player aid is a list of tips, which goes in a game's `intervention`.

If it is `followed`, the first entrant plays by it; otherwise the bots are held to it.
"""
MAX_OPTIONS = 256
CHOICE_TRIAL = record_type(
    count="i8",
    codes=("i8", MAX_OPTIONS),  # of the options and the questions to follow, in rising order
    halfway="i8",  # the turn or round after which a choice counts as late
    is_trying="?",  # fork the game to see what each of them is worth
    barred="i8",  # in such a fork, the code of an option that may not be taken, or of a question to answer at random
    counter="i8",  # the stream for those answers
)
"""The study of choices puts this in a game's `intervention`."""

SESSION = record_type(
    seed="i8",
    players="i8",
    seatings="i8",  # address of the seat orders
    seating_count="i8",
    games_per_deal="i8",  # above 1, consecutive games repeat one deal in different seat orders
    stop="i8",  # address of a flag that abandons the batch
    trail="i8",  # address of what forks are made from, or 0
    turn_limit="i8",
    prepared="?",  # the position is already set up
    following="?",  # note who leads after each step, for comebacks
    reads_observation="?",  # a seated bot may use what its seat remembers
    game="i8",
    key="i8",
    seating="i8",
    entrants=("i8", MAX_PLAYERS),
    events="i8",  # 1 if a critic, or a recording in its place, is to be told of them
    event_count="i8",
    critic=record_type(entry="i8", state="i8", workspace="i8", log="i8"),  # addresses; the log is of each game's luck
    luck=("f4", MAX_PLAYERS),  # what chance has given each seat so far, in wins, if there is a critic
    critics_note=record_type(word="i8"),  # the critic's own, and 0 as a game starts
    fault=record_type(happened="?", seat="i8", decision="i8", options="i8", answer="i8"),
    leaders=("i1", FOLLOWED_STEPS),
    bots=(BOT, MAX_PLAYERS),
    choice_sizes=("i4", MAX_DECISIONS),  # in bytes, and 0 past the last decision
)


def row_type(**fields: Any) -> np.dtype:
    """Make the type of one game's result: the columns that every game has, and then the game's own.

    An array of MAX_PLAYERS has an item for each seat. `seat_payoffs` says how much each seat got of what it was playing
    for, from 0 to 1.
    """
    shared = {"game": "i8", "seating": "i4", "length": "i4", "winner": "i1", "ending": "i1", "halfway_leader": "i1"}
    return record_type(**shared, seat_payoffs=("f4", MAX_PLAYERS), **fields)
