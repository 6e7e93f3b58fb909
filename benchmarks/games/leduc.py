"""Leduc poker: one card each, a round of betting, one card on the board, and another round.

With perfect play the first seat averages -0.085606 chips.
"""

from playtest.tabletop import Game, Grid, Hidden, PerSeat, Pile, Private, choose, deal, finish, goes_next, reveal

game = Game("leduc", title="Leduc poker", players=2, payouts="chips", most_paid=13, seconds_per_turn=4)
game.cards("leduc.csv", rank=int)
BET_SIZES = (2, 4)  # before the board card, and after it
MOST_BETS = 2  # in a round: a bet and one raise
PAIR = 10  # above any rank


@game.state
class State:
    deck: Hidden[Pile]
    hand: Private[Pile]
    board: Pile
    stake: PerSeat[int] = 1
    bets: int
    checked: PerSeat[Grid[1, 2, bool]]  # in each round; with the stakes, this tells how all the betting went


@game.set_up
def set_up(s):
    s.deck.shuffle()
    deal(s.deck, s.hand, 1)


def pay(s, winner):
    won = s.stake[1 - winner]
    finish(s, [won if seat == winner else -won for seat in s.seats])


def strength(s, seat):
    rank = s.hand[seat].top.rank
    return PAIR if rank == s.board.top.rank else rank


def show_down(s):
    for hand in s.hand:
        reveal(s, hand)
    if strength(s, 0) == strength(s, 1):
        finish(s, [0, 0])
    pay(s, 0 if strength(s, 0) > strength(s, 1) else 1)


def end_round(s):
    if s.board:
        show_down(s)
    s.deck.draw_to(s.board)
    s.bets = 0
    goes_next(s, 0)


def actions(s):
    if s.bets == 0:
        return ["check", "bet"]
    return ["fold", "call", "raise"] if s.bets < MOST_BETS else ["fold", "call"]


@game.turn
def turn(s, me):
    rival, betting_round = 1 - me, len(s.board)
    action = choose(s, me, "act", actions(s))
    if action == "fold":
        pay(s, rival)
    elif action == "call":
        s.stake[me] = s.stake[rival]
        end_round(s)
    elif action == "check":
        s.checked[me][betting_round] = True
        if me == 1:
            end_round(s)
    else:
        s.stake[me] = s.stake[rival] + BET_SIZES[betting_round]
        s.bets += 1
