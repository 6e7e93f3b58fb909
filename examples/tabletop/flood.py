"""Flood, for players who win or lose together. Each turn the river rises by a die, and you may play a card.

The town is lost if the water tops the wall, and saved if it lasts the night.
"""

from playtest.tabletop import Game, Hidden, Pile, Private, choose, deal, lose, move, option, roll, win

game = Game(
    "flood",
    players=(1, 4),
    usual_players=3,
    cooperative=True,
    options={
        "wall": option(10, "the wall's height at dusk", most=60),
        "night": option(12, "turns until dawn", least=1, most=60),
        "pumps_overdraw": option(False, "pumps can take the water below 0", readings=[True]),
    },
)
game.cards("flood.csv", work=("sandbag", "pump", "rest"), amount=int, effort=int)


@game.state
class State:
    deck: Hidden[Pile]
    used: Pile
    hand: Private[Pile]
    water: int
    wall: int
    strength: int = 6


@game.set_up
def set_up(s):
    s.wall = s.rules.wall
    s.deck.shuffle()
    deal(s.deck, s.hand, 3)


@game.turn
def turn(s, me):
    s.water += roll(s, 4)
    card = choose(s, me, "work", [card for card in s.hand[me] if card.effort <= s.strength], may_pass=True)
    if card:
        move(card, s.used)
        s.strength -= card.effort
        if card.work == "sandbag":
            s.wall += card.amount
        elif card.work == "pump":
            s.water -= card.amount if s.rules.pumps_overdraw else min(card.amount, s.water)
        else:
            s.strength += card.amount
        s.deck.draw_to(s.hand[me])
    else:
        s.strength += 1
    if s.water > s.wall:
        lose(s)
    if s.turn == s.rules.night:
        win(s)
