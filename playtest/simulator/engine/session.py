"""A session is the engine's part of a game's state: its number, its luck, its bots and its result."""

from enum import IntEnum

from playtest.simulator.engine.streams import derive, scramble, skip
from playtest.simulator.jit import Record, compiled, inlined, record_type
from playtest.simulator.jit.lanes import store, zeros_like
from playtest.simulator.jit.native import array_at, record_at, shift_right
from playtest.simulator.model.records import FOLLOWED_STEPS, MAX_PLAYERS, MEMORY_CELLS, NOBODY, SEATING

_FLAG = record_type(raised="i8")


class Luck(IntEnum):
    """Each game has these independent random streams."""

    DEAL = 0
    DICE = 1
    STUDY = 2
    BOTS = 3


@inlined
def luck(session: Record, stream: int) -> int:
    """Return the key of one of this game's streams."""
    return derive(session.key, stream)


@inlined
def stopped(session: Record) -> bool:
    """Say whether the runner wants the batch abandoned."""
    return bool(record_at(session.stop, _FLAG).raised)


@inlined
def twin_of(deal: int) -> int:
    """Return 0 or 1, for which of a learned player's two networks plays this deal.

    Steps of the golden ratio share the deals evenly, and keep in time with no cycle of seat orders.
    """
    return shift_right(skip(0, deal), 63)


@inlined
def tested_seat(session: Record) -> int:
    """Return the seat that a study follows in this game. The seats take turns."""
    return int(session.game % session.players)


@compiled
def begin(session: Record, game: int) -> None:
    """Seat the bots for a game, with fresh streams and memory."""
    session.game, session.critics_note.word = game, 0
    store(session.luck, zeros_like(session.luck))
    deal = game if session.games_per_deal == 1 else game // session.games_per_deal
    session.key = derive(scramble(scramble(session.seed)), deal)
    session.seating = 0 if session.seating_count == 1 else game % session.seating_count
    seating = array_at(session.seatings, SEATING, session.seating_count)[session.seating]
    for seat in range(session.players):
        session.entrants[seat] = seating.entrants[seat]
        bot = session.bots[seating.entrants[seat]]
        key = luck(session, Luck.BOTS + seat)
        bot.counter = key ^ scramble(key)  # one-way, so that a bot's stream does not give the dice away
        bot.filled_for = 0
        for cell in range(MEMORY_CELLS):
            bot.memory[cell] = 0


@compiled
def note_leader(session: Record, step: int, seat: int) -> None:
    """Remember who was ahead after `step` turns or rounds."""
    if step < FOLLOWED_STEPS:
        session.leaders[step] = seat


@inlined
def write_result(session: Record, row: Record, winner: int, ending: int, length: int) -> None:
    """Record how the game ended. Only the winner has a payoff, unless the game goes on to say otherwise."""
    for seat in range(MAX_PLAYERS):
        row.seat_payoffs[seat] = seat == winner
    row.game = session.game
    row.seating = session.seating
    row.winner = winner
    row.ending = ending
    row.length = length
    halfway = length // 2
    row.halfway_leader = session.leaders[halfway] if session.following and 0 < halfway < FOLLOWED_STEPS else NOBODY
