"""The compiled frame that every game fits into: seats and their bots, asking for choices, the log, the batch loop."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np

from playtest.simulator.engine.streams import derive, random_below, random_fraction, scramble
from playtest.simulator.jit import Entry, Items, Record, compiled, inlined, rarely, record_type
from playtest.simulator.jit.native import array_at, call, clear, copy_record, record_at

MAX_PLAYERS = 8
MAX_DECISIONS = 16
MAX_WEIGHTS = 192
MEMORY_CELLS = 32
FOLLOWED_STEPS = 512
NOBODY = -1
NO_TURN_LIMIT = 1 << 30

UNDER_WAY = 0
"""The ending of a game that has not ended. A game numbers its own endings from 1."""


class Luck(IntEnum):
    """The independent streams of one game."""

    DEAL = 0
    DICE = 1
    STUDY = 2
    BOTS = 3


def bot_type(weights: np.dtype) -> np.dtype:
    """What a strategy gets as `bot`. The weights come last, so the rules need not know their names."""
    return record_type(
        counter="i8",
        mistakes="f8",
        workspace="i8",
        planned="i8",  # which turn a built-in bot's workspace was last filled for
        entries=("i8", MAX_DECISIONS),
        memory=("f8", MEMORY_CELLS),
        weights=weights,
    )


BOT = bot_type(record_type(values=("f8", MAX_WEIGHTS)))
EVENT = record_type(kind="i4", seat="i4", amount="i8", detail="i8")
SEATING = record_type(entrants=("i1", MAX_PLAYERS))

SESSION = record_type(
    seed="i8",
    players="i8",
    seatings="i8",  # address of the seat orders
    seating_count="i8",
    games_per_deal="i8",  # above 1, consecutive games repeat one deal in different seat orders
    stop="i8",  # address of a flag that abandons the batch
    spare_state="i8",  # address of room for a copy of the game
    turn_limit="i8",
    prepared="?",  # the position is already set up
    following="?",  # note who leads after each step, for comebacks
    game="i8",
    key="i8",
    seating="i8",
    entrants=("i8", MAX_PLAYERS),
    events="i8",  # address of the log, or 0
    event_capacity="i8",
    event_count="i8",
    fault=record_type(happened="?", seat="i8", decision="i8", options="i8", answer="i8"),
    leaders=("i1", FOLLOWED_STEPS),
    bots=(BOT, MAX_PLAYERS),
    choice_sizes=("i4", MAX_DECISIONS),  # in bytes, and 0 past the last decision
)
_FLAG = record_type(raised="i8")


def row_type(**fields: Any) -> np.dtype:
    """One game's result: the columns that every game has, then its own. An array of MAX_PLAYERS is one per seat."""
    return record_type(game="i8", seating="i4", length="i4", winner="i1", ending="i1", halfway_leader="i1", **fields)


class IllegalChoice(Exception):
    """Unwinds a game; `session.fault` says what happened."""


@inlined
def luck(session: Record, stream: int) -> int:
    """The key of one of this game's streams."""
    return derive(session.key, stream)


@inlined
def stopped(session: Record) -> bool:
    """Whether the runner wants the batch abandoned."""
    return bool(record_at(session.stop, _FLAG).raised)


@compiled
def begin(session: Record, game: int) -> None:
    """Seat the bots for a game, with fresh streams and memory."""
    session.game = game
    deal = game if session.games_per_deal == 1 else game // session.games_per_deal
    session.key = derive(scramble(scramble(session.seed)), deal)
    session.seating = 0 if session.seating_count == 1 else game % session.seating_count
    seating = array_at(session.seatings, SEATING, session.seating_count)[session.seating]
    for seat in range(session.players):
        session.entrants[seat] = seating.entrants[seat]
        bot = session.bots[seating.entrants[seat]]
        key = luck(session, Luck.BOTS + seat)
        bot.counter = key ^ scramble(key)  # one-way, so that a bot's stream does not give the dice away
        bot.planned = 0
        for cell in range(MEMORY_CELLS):
            bot.memory[cell] = 0


@rarely
def _refuse(session: Record, seat: int, decision: int, options: int, answer: int) -> None:
    fault = session.fault
    fault.happened = True
    fault.seat = seat
    fault.decision = decision
    fault.options = options
    fault.answer = answer
    raise IllegalChoice


@inlined
def _consult(session: Record, view: Record, decision: int, choices: Any, count: int, answers: int) -> int:
    bot = session.bots[session.entrants[view.seat]]
    if bot.mistakes > 0 and random_fraction(bot) < bot.mistakes:
        return random_below(bot, answers)
    answer = call(bot.entries[decision], view, choices, count, bot)
    if answer < 0 or answer >= answers:
        _refuse(session, view.seat, decision, count, answer)
    return answer


@inlined
def ask(session: Record, view: Record, decision: int, choices: Any, count: int) -> int:
    """The index of the choice that `view.seat` makes. A single legal choice is taken without asking."""
    return 0 if count == 1 else _consult(session, view, decision, choices, count, count)


@inlined
def ask_subset(session: Record, view: Record, decision: int, choices: Any, count: int) -> int:
    """Any subset of the choices, as a mask in which bit i stands for `choices[i]`."""
    return _consult(session, view, decision, choices, count, 1 << count)


@rarely
def _append_event(session: Record, kind: int, seat: int, amount: int, detail: int) -> None:
    if session.event_count < session.event_capacity:
        event = array_at(session.events, EVENT, session.event_capacity)[session.event_count]
        event.kind = kind
        event.seat = seat
        event.amount = amount
        event.detail = detail
    session.event_count += 1


@inlined
def log(session: Record, kind: int, seat: int, amount: int, detail: int) -> None:
    if session.events:
        _append_event(session, kind, seat, amount, detail)


@compiled
def note_leader(session: Record, step: int, seat: int) -> None:
    """Remember who was ahead after `step` turns or rounds."""
    if step < FOLLOWED_STEPS:
        session.leaders[step] = seat


@inlined
def write_result(session: Record, row: Record, winner: int, ending: int, length: int) -> None:
    row.game = session.game
    row.seating = session.seating
    row.winner = winner
    row.ending = ending
    row.length = length
    halfway = length // 2
    row.halfway_leader = session.leaders[halfway] if session.following and 0 < halfway < FOLLOWED_STEPS else NOBODY


@compiled
def copy_game(target: Record, source: Record) -> None:
    """Copy a game in progress, with its luck and its bots' streams and memory, so that it can be played on."""
    copy_record(target, source)
    target.session.events = 0


Step = Callable[[Record], None]


def batch_kernel(
    state_type: np.dtype, row: np.dtype, set_up: Step, play_into: Callable[[Record, Record], None]
) -> Entry:
    """The loop that fills one row per game. `play_into` plays a set-up game to its end and writes its row."""

    @compiled
    def play_batch(state: Record, first_game: int, rows: Any) -> int:
        session = state.session
        for index in range(len(rows)):
            if stopped(session):
                return index
            if not session.prepared:
                begin(session, first_game + index)
                set_up(state)
            clear(rows[index])
            play_into(state, rows[index])
        return len(rows)

    return Entry(play_batch, state_type, int, Items(row))
