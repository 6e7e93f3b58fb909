"""A match: games are played until the winners have emptied the bank of chips."""

from typing import Any

from playtest.simulator.engine.session import Luck, begin, luck, stopped
from playtest.simulator.engine.streams import take_digit
from playtest.simulator.jit import Entry, Items, Record, compiled, record_type
from playtest.simulator.jit.native import clear
from playtest.simulator.model.records import MAX_PLAYERS, NOBODY
from playtest.simulator.monkey.play import play_on, set_up, winners_points
from playtest.simulator.monkey.state import STATE, NextStarter

MAX_MATCH_GAMES = 1 << 12
"""A match whose games keep being blocked ends here, unfinished. It is also the gap between matches' game numbers."""

MATCH_ROW = record_type(
    games="i4", finished="?", chips=("i4", MAX_PLAYERS), starts=("i4", MAX_PLAYERS)
)  # by place at the table


@compiled
def _starter(state: Record, previous: int, winner: int) -> int:
    rules = state.visible.rules
    if previous != NOBODY and rules.next_starter == NextStarter.ROTATE:
        return (previous + 1) % rules.players
    if winner != NOBODY and rules.next_starter == NextStarter.WINNER:
        return winner
    return take_digit(luck(state.session, Luck.DICE), rules.players)[0]


@compiled
def _play_match(state: Record, match: int, row: Record) -> None:
    session, players = state.session, state.visible.rules.players
    bank = state.visible.rules.chips
    starter = winner = NOBODY
    while bank > 0 and row.games < MAX_MATCH_GAMES and not stopped(session):
        begin(session, match * MAX_MATCH_GAMES + int(row.games))
        starter = _starter(state, starter, winner)
        for seat in range(players):
            session.entrants[seat] = (starter + seat) % players
        set_up(state)
        play_on(state)
        row.games += 1
        row.starts[starter] += 1
        winner = NOBODY if state.winner == NOBODY else session.entrants[state.winner]
        if winner != NOBODY:
            row.chips[winner] += winners_points(state)
            bank -= winners_points(state)
    row.finished = bank <= 0


@compiled
def _play_matches(state: Record, first_match: int, rows: Any) -> int:
    for index in range(len(rows)):
        clear(rows[index])
        _play_match(state, first_match + index, rows[index])
        if stopped(state.session):
            return index
    return len(rows)


MATCH_KERNEL = Entry(_play_matches, STATE, int, Items(MATCH_ROW))
"""This kernel plays matches.

Its job must have fixed seats: the players keep their places, and the start moves among them.
"""
