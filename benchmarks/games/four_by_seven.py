"""Connect Four, on its usual board."""

from playtest.tabletop import Game, Grid, Seat, choose, tie, win

game = Game("four_by_seven", players=2)


@game.state
class State:
    board: Grid[6, 7, Seat]


@game.turn
def turn(s, me):
    column = choose(s, me, "drop", [c for c in range(7) if s.board[5, c] is None])
    row = min(r for r in range(6) if s.board[r, column] is None)
    s.board[row, column] = me
    if s.board.has_line(me, 4):
        win(s, me)
    if not s.board.empty():
        tie(s)
