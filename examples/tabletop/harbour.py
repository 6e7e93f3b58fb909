"""Harbour. Take a coin, then pay to play one card, or swap one. The most fame when the deck runs out wins."""

from playtest.tabletop import Game, Hidden, PerSeat, Pile, Private, choose, deal, finish, move, option, rivals

game = Game(
    "harbour",
    players=(2, 4),
    options={
        "hand": option(4, "cards in a hand", least=1, most=8),
        "coins": option([2], "coins at the start", most=20),
        "raids_take_fame": option(False, "a raid on a player with too few coins takes fame", readings=[True]),
    },
    seconds_per_turn=20,
)
game.cards("harbour.csv", cost=int, fame=int, effect=("trade", "raid", "build", "hire", "sabotage"), amount=int)


@game.state
class State:
    deck: Hidden[Pile]
    discards: Pile
    hand: Private[Pile]
    buildings: PerSeat[Pile]
    coins: PerSeat[int]
    fame: PerSeat[int]


@game.set_up
def set_up(s):
    s.deck.shuffle()
    deal(s.deck, s.hand, s.rules.hand)
    for seat in s.seats:
        s.coins[seat] = s.rules.coins[seat]


def raid(s, me, amount):
    victim = choose(s, me, "raid", rivals(s, me))
    taken = min(amount, s.coins[victim])
    s.coins[victim] -= taken
    s.coins[me] += taken
    if s.rules.raids_take_fame:
        s.fame[victim] -= amount - taken


def sabotage(s, me):
    targets = [card for seat in rivals(s, me) for card in s.buildings[seat]]
    if targets:
        move(choose(s, me, "burn", targets), s.discards)


def play(s, me, card):
    move(card, s.buildings[me] if card.effect == "build" else s.discards)
    s.coins[me] -= card.cost
    s.fame[me] += card.fame
    match card.effect:
        case "trade":
            s.coins[me] += card.amount
        case "raid":
            raid(s, me, card.amount)
        case "hire":
            s.deck.draw_to(s.hand[me], card.amount)
        case "sabotage":
            sabotage(s, me)


@game.turn
def turn(s, me):
    s.coins[me] += 1 + sum(building.amount for building in s.buildings[me])
    affordable = [card for card in s.hand[me] if card.cost <= s.coins[me]]
    if card := choose(s, me, "play", affordable, may_pass=True):
        play(s, me, card)
    else:
        move(choose(s, me, "swap", s.hand[me]), s.discards)
    if not s.deck.draw_to(s.hand[me]):
        finish(s, s.fame)
