"""Bluffing: drive your cart past the toll keeper, who must decide whether to believe you.

On your turn, load a card face down, say that it is honest goods, and perhaps offer a coin as a bribe. The next player
takes that and waves it through, or searches it. What gets through scores. If a search finds contraband you pay its
fine, and if not the keeper pays you for the delay.
"""

from playtest.tabletop import *

game = Game(
    "tollgate",
    players=(2, 4),
    options={"carts": option(6, "turns each", least=1, most=9), "hand": option(2, "cards in a hand", least=1, most=4)},
    seconds_per_turn=20,
)
game.cards("tollgate.csv", worth=int, fine=int, contraband=bool)


@game.state
class State:
    deck: Hidden[Pile]
    market: Pile
    hand: Private[Pile]
    cart: Private[Pile]
    coins: PerSeat[int]
    bribe: int


@game.set_up
def set_up(s):
    s.deck.shuffle()
    deal(s.deck, s.hand, s.rules.hand)


def pay(s, payer, payee, amount):
    s.coins[payer] -= amount
    s.coins[payee] += amount


@game.turn
def turn(s, me):
    keeper = (me + 1) % s.players
    move(choose(s, me, "load", s.hand[me]), s.cart[me])
    s.bribe = choose(s, me, "offer a bribe of", [0, 1])
    is_searched = choose(s, keeper, "at the gate", ["wave it through", "search it"]) == "search it"
    load = s.cart[me].top
    move(load, s.market)
    if is_searched and load.contraband:
        pay(s, me, keeper, load.fine)
    else:
        s.coins[me] += load.worth
        pay(s, me, keeper, -load.fine if is_searched else s.bribe)
    s.bribe = 0
    s.deck.draw_to(s.hand[me])
    if s.turn == s.rules.carts * s.players or not s.hand[keeper]:
        finish(s, s.coins, because="the market has closed")
