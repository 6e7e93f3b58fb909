"""A deck-builder: buy better cards, shuffle them in, and end up owning the most land.

On your turn, play a building, spend your money on a card, and draw a new hand. The game ends when the Ranches are gone,
or any three kinds of card are. Most points win.
"""

from playtest.tabletop import *

game = Game("boomtown", players=(2, 4), options={"hand": option(5, "cards in a hand", least=1)}, seconds_per_turn=30)
game.cards(
    "boomtown.csv",
    kind=("money", "land", "building"),
    cost=int,
    money=int,
    points=int,
    draws=int,
    plays=int,
    buys=int,
    effect=("dust", "scrap", "holdup"),
    text=str,
)

STARTING_DECK = {"Nugget": 7, "Plot": 3}


@game.state
class State:
    supply: Pile
    scrap: Pile
    deck: Hidden[PerSeat[Pile]]
    hand: Private[Pile]
    played: PerSeat[Pile]
    discards: PerSeat[Pile]
    kinds_at_start: int
    plays: int
    buys: int
    money: int


def gain(s, seat, name):
    card = next((card for card in reversed(s.supply) if card.name == name), None)
    if card:
        move(card, s.discards[seat])


def draw(s, seat, count):
    missing = count - s.deck[seat].draw_to(s.hand[seat], count)
    if missing:
        s.discards[seat].move_all_to(s.deck[seat])
        s.deck[seat].shuffle()
        s.deck[seat].draw_to(s.hand[seat], missing)


@game.set_up
def set_up(s):
    s.kinds_at_start = len(s.supply.kinds())
    for seat in s.seats:
        for name, copies in STARTING_DECK.items():
            for _ in range(copies):
                gain(s, seat, name)
        draw(s, seat, s.rules.hand)


def play(s, me, card):
    move(card, s.played[me])
    s.plays += card.plays - 1
    s.buys += card.buys
    s.money += card.money
    draw(s, me, card.draws)
    if card.effect == "scrap":
        for junk in choose_some(s, me, "scrap", s.hand[me], most=4):
            move(junk, s.scrap)
    for rival in rivals(s, me):
        if card.effect == "dust":
            gain(s, rival, "Dust")
        while card.effect == "holdup" and len(s.hand[rival]) > 3:
            move(choose(s, rival, "give up", s.hand[rival]), s.discards[rival])


def points(s, seat):
    return sum(card.points for pile in (s.deck[seat], s.hand[seat], s.discards[seat]) for card in pile)


@game.turn
def turn(s, me):
    s.plays, s.buys, s.money = 1, 1, 0
    while s.plays:
        card = choose(s, me, "play", [card for card in s.hand[me] if card.kind == "building"], may_pass=True)
        if not card:
            break
        play(s, me, card)
    for card in s.hand[me]:
        if card.kind == "money":
            move(card, s.played[me])
            s.money += card.money
    if s.turn <= 5 * s.players:
        record(s, "money in the fifth turn", s.money, seat=me)
    while s.buys:
        card = choose(s, me, "buy", [card for card in s.supply.kinds() if card.cost <= s.money], may_pass=True)
        if not card:
            break
        move(card, s.discards[me])
        s.money -= card.cost
        s.buys -= 1
    s.plays = s.buys = s.money = 0
    s.played[me].move_all_to(s.discards[me])
    s.hand[me].move_all_to(s.discards[me])
    draw(s, me, s.rules.hand)
    left = [card.name for card in s.supply.kinds()]
    if "Ranch" not in left:
        finish(s, [points(s, seat) for seat in s.seats], because="the Ranches are gone")
    if len(left) <= s.kinds_at_start - 3:
        finish(s, [points(s, seat) for seat in s.seats], because="three kinds of card are gone")
