"""An auction: bid for paintings with a purse that must last the whole sale.

Each lot is bid for in turn, upwards, until all but one have dropped out. The buyer's money goes to the house, and
whoever dropped out first takes a coin. Paintings score their fame, and a pair by one school scores more. Most points
win, and coins break a tie.
"""

from collections import Counter

from playtest.tabletop import *

game = Game(
    "gavel",
    players=(3, 5),
    options={
        "purse": option([12], "coins at the start", most=40),
        "lots": option(9, "paintings that are sold", least=1, most=18),
        "pair": option(3, "points for each pair by one school"),
    },
    seconds_per_turn=40,
)
game.cards("gavel.csv", school=("harbour", "meadow", "portrait"), fame=int, rebate=int)

RAISES = (1, 2)


@game.state
class State:
    store: Hidden[Pile]
    on_the_block: Pile
    gallery: PerSeat[Pile]
    coins: PerSeat[int]
    bid: int
    bidding: list[Seat]


@game.set_up
def set_up(s):
    s.store.shuffle()
    for seat in s.seats:
        s.coins[seat] = s.rules.purse[seat]


def auction(s, opener):
    """Hold an auction, and return the buyer. The seat at the front of the queue speaks next."""
    s.bidding = starting_with(s, opener)
    while len(s.bidding) > 1:
        seat = s.bidding[0]
        step = choose(s, seat, "raise by", [step for step in RAISES if s.bid + step <= s.coins[seat]], may_pass=True)
        s.bidding.pop(0)
        if step:
            s.bid += step
            s.bidding.append(seat)
        elif len(s.bidding) == s.players - 1:
            s.coins[seat] += 1
    return s.bidding.pop()


def points(s, seat):
    schools = Counter(painting.school for painting in s.gallery[seat])
    pairs = sum(count // 2 for count in schools.values())
    return sum(painting.fame for painting in s.gallery[seat]) + s.rules.pair * pairs


@game.turn
def turn(s, me):
    s.store.draw_to(s.on_the_block)
    painting = s.on_the_block.top
    buyer = auction(s, me)
    s.coins[buyer] += painting.rebate - s.bid
    if s.turn == 1:
        record(s, "price of the first lot", s.bid)
    s.bid = 0
    move(painting, s.gallery[buyer])
    if s.turn == s.rules.lots or not s.store:
        finish(s, [(points(s, seat), s.coins[seat]) for seat in s.seats], because="the last lot is sold")
