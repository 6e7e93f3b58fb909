"""Noughts and crosses."""

from playtest.tabletop import Game, Grid, Seat, choose, tie, win

game = Game("noughts", title="Noughts and crosses", seconds_per_turn=3)


@game.state
class State:
    board: Grid[3, 3, Seat]


@game.turn
def turn(s, me):
    s.board[choose(s, me, "mark", s.board.empty())] = me
    if s.board.has_line(me, 3):
        win(s, me)
    if not s.board.empty():
        tie(s)
