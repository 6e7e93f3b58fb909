"""Turns, rounds and the end of the game."""

from playtest.simulator.engine.decisions import ask
from playtest.simulator.engine.log import log
from playtest.simulator.engine.session import note_leader, write_result
from playtest.simulator.engine.trail import mark
from playtest.simulator.jit import Record, compiled, inlined, rarely
from playtest.simulator.jit.native import clear, copy_counts, copy_record, move_counts
from playtest.simulator.model.records import NOBODY, UNDER_WAY
from playtest.simulator.monkey.moves import list_answers, list_leads
from playtest.simulator.monkey.pile import deal, draw, swap_tiles
from playtest.simulator.monkey.state import BOMB, CHOOSE_MOVE, KINDS, MAX_TILES, Ending, Event, Form

PLAY_CODE_BASE = 256
"""A logged play is one number, with its form, rank and span as digits in this base."""


@compiled
def set_up(state: Record) -> None:
    view = state.visible
    for play in range(min(view.plays, MAX_TILES)):
        clear(view.history[play])
    for kind in range(KINDS):
        view.played[kind] = 0
    clear(view.table)
    clear(state.counters)
    view.seat = view.table_seat = view.passed = view.rounds = view.turns = view.plays = 0
    state.winner = NOBODY
    state.ending = UNDER_WAY
    deal(state)
    if state.intervention.swap_for[0]:
        swap_tiles(state)
    for seat in range(view.rules.players):
        state.counters.opening_bombs[seat] = state.hands[seat].tiles[BOMB]


@inlined
def next_seat(view: Record, seat: int) -> int:
    return seat + 1 if seat + 1 < view.rules.players else 0


@inlined
def _finish(state: Record, ending: int, winner: int) -> None:
    state.ending = ending
    state.winner = winner


@rarely
def _note_fewest_tiles(state: Record) -> None:
    view = state.visible
    leader, fewest = NOBODY, MAX_TILES
    for seat in range(view.rules.players):
        if view.hand_sizes[seat] <= fewest:
            leader = seat if view.hand_sizes[seat] < fewest else NOBODY
            fewest = view.hand_sizes[seat]
    note_leader(state.session, view.rounds, leader)


@inlined
def list_moves(state: Record) -> int:
    """Show the next player their hand and moves, and return the number of moves.

    The lead passes on from a player who has none. If nobody can lead, the game is blocked and this returns 0.
    """
    view = state.visible
    copy_counts(view.hand, state.hands[view.seat].tiles)
    if view.table.form != Form.PASS:
        list_answers(state)
        return state.move_count
    for _ in range(view.rules.players):
        list_leads(state)
        if state.move_count:
            return state.move_count
        log(state.session, Event.NO_LEAD, view.seat, 0, 0)
        view.seat = next_seat(view, view.seat)
        copy_counts(view.hand, state.hands[view.seat].tiles)
    _finish(state, Ending.BLOCKED, NOBODY)
    return 0


@rarely
def _log_play(state: Record, move: Record) -> None:
    view, session = state.visible, state.session
    leading = view.table.form == Form.PASS
    if leading:
        log(session, Event.ROUND, view.seat, view.rounds + 1, 0)
    for kind in range(KINDS):
        if move.uses[kind]:
            log(session, Event.LAY, view.seat, kind, int(move.uses[kind]))
    code = (int(move.form) * PLAY_CODE_BASE + int(move.rank)) * PLAY_CODE_BASE + int(move.span)
    log(session, Event.LEAD if leading else Event.ANSWER, view.seat, code, int(move.tiles))


@inlined
def _lay(state: Record, move: Record) -> None:
    view = state.visible
    seat = view.seat
    if state.session.events:
        _log_play(state, move)
    if view.table.form == Form.PASS:
        view.rounds += 1
    move_counts(state.hands[seat].tiles, view.played, move.uses)
    view.hand_sizes[seat] -= move.tiles
    state.counters.bombs_played[seat] += move.uses[BOMB]
    copy_record(view.table, move)
    view.table_seat = seat
    if view.rules.reenter:
        view.passed = 0
    play = view.history[view.plays & (MAX_TILES - 1)]
    copy_record(play.move, move)
    play.seat = seat
    play.passed, play.ended_round = 0, False
    view.plays += 1
    if view.hand_sizes[seat] == 0:
        _finish(state, Ending.WENT_OUT, seat)


@inlined
def _pass(state: Record) -> None:
    view = state.visible
    log(state.session, Event.PASS, view.seat, 0, 0)
    view.passed |= 1 << view.seat
    view.history[(view.plays - 1) & (MAX_TILES - 1)].passed |= 1 << view.seat


@inlined
def _end_round(state: Record) -> None:
    """Everyone draws, starting with whoever made the last play, who leads next."""
    view = state.visible
    seat = view.table_seat
    for _ in range(view.rules.players):
        for _ in range(view.rules.draw):
            draw(state, seat)
        seat = next_seat(view, seat)
    view.history[(view.plays - 1) & (MAX_TILES - 1)].ended_round = True
    clear(view.table)
    view.passed = 0
    if state.session.following:
        _note_fewest_tiles(state)


@inlined
def make_move(state: Record, move: Record) -> None:
    """Play or pass, and move on to whoever is next."""
    view = state.visible
    view.turns += 1
    if move.form == Form.PASS:
        _pass(state)
    else:
        _lay(state, move)
    if state.ending != UNDER_WAY:
        return
    view.seat = next_seat(view, view.seat)
    while view.passed >> view.seat & 1:
        view.seat = next_seat(view, view.seat)
    if view.seat == view.table_seat:
        _end_round(state)
    if view.turns >= view.rules.max_turns:
        _finish(state, Ending.UNFINISHED, NOBODY)


@rarely
def _log_hands(state: Record) -> None:
    for seat in range(state.visible.rules.players):
        for kind in range(KINDS):
            if state.hands[seat].tiles[kind]:
                log(state.session, Event.LAY, seat, kind, int(state.hands[seat].tiles[kind]))
        log(state.session, Event.DEAL, seat, 0, 0)


@compiled
def play_on(state: Record) -> None:
    view, session = state.visible, state.session
    while state.ending == UNDER_WAY and view.turns < session.turn_limit:
        mark(session)
        count = list_moves(state)
        if count:
            state.counters.real_choices += count > 1
            make_move(state, state.moves[ask(session, view, CHOOSE_MOVE, state.moves, count)])


@compiled
def winners_points(state: Record) -> int:
    """Return the winner's points: one for each tile left in the other hands."""
    points = 0
    for seat in range(state.visible.rules.players):
        points += state.visible.hand_sizes[seat]
    return points if state.winner != NOBODY else 0


@compiled
def play_into(state: Record, row: Record) -> None:
    view = state.visible
    if state.session.events:
        _log_hands(state)
    play_on(state)
    if state.ending != UNDER_WAY:
        log(state.session, Event.END, state.winner, state.ending, winners_points(state))
    write_result(state.session, row, state.winner, state.ending, view.rounds)
    row.turns = view.turns
    row.real_choices = state.counters.real_choices
    row.swaps = state.counters.swaps
    for seat in range(view.rules.players):
        row.tiles_left[seat] = view.hand_sizes[seat]
        row.opening_bombs[seat] = state.counters.opening_bombs[seat]
        row.bombs_played[seat] = state.counters.bombs_played[seat]
    if state.winner != NOBODY:
        row.points[state.winner] = winners_points(state)
