"""Pushing your luck with one die: the old folk game.

Roll as often as you dare, adding each die to your stake. A 1 loses the stake, and holding banks it.
"""

from playtest.tabletop import Game, PerSeat, choose, option, roll, win

game = Game("pig", players=(2, 4), options={"goal": option(100, "points that win", least=2, most=1000)})


@game.state
class State:
    score: PerSeat[int]
    stake: int


@game.turn
def turn(s, me):
    while (die := roll(s)) > 1:
        s.stake += die
        if s.score[me] + s.stake >= s.rules.goal or choose(s, me, "roll or hold", ["roll", "hold"]) == "hold":
            s.score[me] += s.stake
            break
    s.stake = 0
    if s.score[me] >= s.rules.goal:
        win(s, me, because="a player has reached the goal")
