"""A duel with a deck each: muster troops, wear down the enemy's, and storm their fort.

You get one more coin each turn, up to a limit. First each troop of yours attacks an enemy, or the fort if no guard
stands. Troops that fight wound each other, and wounds last. Then muster from your hand. The first fort to fall loses.
With no card left to draw, your own fort loses 2.
"""

from playtest.tabletop import *

game = Game(
    "skirmish",
    options={
        "walls": option(12, "the strength of a fort", least=1),
        "hand": option([3, 4], "cards at the start", most=10),
    },
    seconds_per_turn=30,
)
game.cards("skirmish.csv", into="deck", cost=int, attack=int, health=int, traits=str, text=str)

MOST_COINS, MOST_TROOPS = 6, 4


@game.state
class State:
    deck: Hidden[PerSeat[Pile]]
    hand: Private[Pile]
    troops: PerSeat[Pile]
    fallen: Pile
    wounds: PerCard[int]
    walls: PerSeat[int]
    coins: int


@game.set_up
def set_up(s):
    for seat in s.seats:
        s.walls[seat] = s.rules.walls
        s.deck[seat].shuffle()
        s.deck[seat].draw_to(s.hand[seat], s.rules.hand[seat])


def wound(s, troop, striker):
    s.wounds[troop] += troop.health if "venom" in striker.traits else striker.attack
    if s.wounds[troop] >= troop.health:
        s.wounds[troop] = 0
        move(troop, s.fallen)


def storm(s, fort, damage):
    s.walls[fort] -= damage
    if s.walls[fort] <= 0:
        win(s, 1 - fort, because="a fort has fallen")


def attack(s, me, troop):
    guards = [each for each in s.troops[1 - me] if "guard" in each.traits]
    target = choose(s, me, f"{troop.name} attacks", guards or list(s.troops[1 - me]), may_pass=True)
    if target:
        wound(s, target, troop)
        if "ranged" not in troop.traits:
            wound(s, troop, target)
    elif not guards:
        storm(s, 1 - me, troop.attack)


@game.turn
def turn(s, me):
    if not s.deck[me].draw_to(s.hand[me]):
        storm(s, me, 2)  # hunger
    for troop in s.troops[me]:
        attack(s, me, troop)
    s.coins = min((s.turn + 1) // 2, MOST_COINS)
    while len(s.troops[me]) < MOST_TROOPS:
        troop = choose(s, me, "muster", [card for card in s.hand[me] if card.cost <= s.coins], may_pass=True)
        if not troop:
            break
        s.coins -= troop.cost
        move(troop, s.troops[me])
        if "swift" in troop.traits:
            attack(s, me, troop)
    s.coins = 0
