"""King of Tokyo without cards, for two to four, written on the kit."""

from playtest.tabletop import Dice, Game, PerSeat, Seat, choose, choose_some, knock_out, rivals, win

game = Game("kit_tokyo", players=(2, 4))

HEART, SMASH = 4, 6  # 1, 2 and 3 are the numbers, and energy buys nothing
MOST_HEARTS, GOAL = 10, 20


@game.state
class State:
    hearts: PerSeat[int] = MOST_HEARTS
    points: PerSeat[int]
    tokyo: Seat
    dice: Dice[6]
    rerolls: int


def smash(s, me, victim):
    s.hearts[victim] = max(s.hearts[victim] - s.dice.count(SMASH), 0)
    if not s.hearts[victim]:
        knock_out(s, victim)
    if victim == s.tokyo and (not s.hearts[victim] or choose(s, victim, "yield")):
        s.tokyo = None


@game.turn
def turn(s, me):
    if s.tokyo == me:
        s.points[me] += 2
    s.dice.roll()
    s.rerolls = 2
    while s.rerolls and (faces := choose_some(s, me, "reroll", s.dice)):
        s.rerolls -= 1
        s.dice.reroll(faces)
    s.rerolls = 0
    for number in (1, 2, 3):
        if s.dice.count(number) >= 3:
            s.points[me] += number + s.dice.count(number) - 3
    if s.tokyo != me:
        s.hearts[me] = min(s.hearts[me] + s.dice.count(HEART), MOST_HEARTS)
    if SMASH in s.dice:
        for victim in [rival for rival in rivals(s, me) if s.tokyo in (me, rival)]:
            smash(s, me, victim)
    if s.tokyo is None:
        s.tokyo = me
        s.points[me] += 1
    if s.points[me] >= GOAL:
        win(s, me, because="a monster has 20 points")
