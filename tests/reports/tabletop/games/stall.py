"""A game in which everything's worth can be worked out: each point is one chance in 40 of winning.

Each player has two turns. In each they may buy one thing, which scores its points less its cost. Each draws one omen.
"""

from playtest.tabletop import Game, Hidden, PerSeat, Pile, choose, move, record, roll, win

game = Game("stall")
game.cards("stall_goods.csv", into="goods", cost=int, points=int)
game.cards("stall_omens.csv", into="omens", luck=int)

PURSE, FOR_KEY_AND_CHEST = 12, 16


@game.state
class State:
    goods: Pile
    omens: Hidden[Pile]
    own: PerSeat[Pile]
    score: PerSeat[int]


@game.set_up
def set_up(s):
    s.omens.shuffle()


@game.turn
def turn(s, me):
    if s.turn <= 2:
        omen = s.omens.draw()
        s.own[me].add(omen)
        s.score[me] += omen.luck
    card = choose(s, me, "buy", [card for card in s.goods.kinds() if card.cost <= PURSE], may_pass=True)
    if card:
        move(card, s.own[me])
        s.score[me] += card.points - card.cost
    names = [each.name for each in s.own[me]]
    if "Key" in names and "Chest" in names:
        s.score[me] += FOR_KEY_AND_CHEST
    record(s, "score at the end", s.score[me], seat=me)
    if s.turn == 4:
        if roll(s, 40) <= 20 + s.score[0] - s.score[1]:
            win(s, 0, because="the roll is low")
        win(s, 1, because="the roll is high" if s.score[1] < 99 else "pigs fly")
