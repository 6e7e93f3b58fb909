"""Kuhn poker. Each player antes a chip and gets one of three cards. One more chip may be bet, and called."""

from playtest.tabletop import Game, Hidden, PerSeat, Pile, Private, choose, deal, finish, reveal

game = Game("kuhn", title="Kuhn poker", payouts="chips", most_paid=2, seconds_per_turn=4)
game.cards("kuhn.csv", rank=int)


@game.state
class State:
    deck: Hidden[Pile]
    hand: Private[Pile]
    stake: PerSeat[int] = 1


@game.set_up
def set_up(s):
    s.deck.shuffle()
    deal(s.deck, s.hand, 1)


def pay(s, winner):
    won = s.stake[1 - winner]
    finish(s, [won if seat == winner else -won for seat in s.seats])


def show_down(s):
    for hand in s.hand:
        reveal(s, hand)
    pay(s, max(s.seats, key=lambda seat: s.hand[seat].top.rank))


@game.turn
def turn(s, me):
    if s.stake[1 - me] > s.stake[me]:
        if not choose(s, me, "call"):
            pay(s, 1 - me)
        s.stake[me] += 1
        show_down(s)
    elif choose(s, me, "bet"):
        s.stake[me] += 1
    elif me == 1:
        show_down(s)
