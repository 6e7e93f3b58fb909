"""Worker placement: send your workers to the best places first, and build with what they bring.

Each place takes one worker a round, and goods pile up on a place that nobody visits. The weather adds more. A building
costs goods, scores points, and may bring goods each round. After the last round, most points win. Goods break a tie.
"""

from collections import Counter
from enum import Enum

from playtest.tabletop import *

game = Game(
    "orchard",
    players=(2, 3),
    options={"rounds": option(5, least=1, most=12), "workers": option(2, "workers each", least=1, most=3)},
    seconds_per_turn=90,
)
game.cards("orchard.csv", cost=int, paid_in=("wood", "clay", "fruit"), points=int, brings=("wood", "clay", "fruit"))


class Place(Enum):
    COPSE = "wood"
    PIT = "clay"
    GROVE = "fruit"
    YARD = "build"
    GUILD = "build and lead"
    FAIR = "sell"


GOODS = ("wood", "clay", "fruit")
ON_SHOW = 3


@game.state
class State:
    plans: Hidden[Pile]
    offer: Pile
    built: PerSeat[Pile]
    waiting: Counter[str]
    taken: dict[Place, Seat]
    goods: PerSeat[Counter[str]]
    score: PerSeat[int]
    leader: Seat = 0


@game.set_up
def set_up(s):
    s.plans.shuffle()


def affordable(s, me):
    return [plan for plan in s.offer if plan.cost <= s.goods[me][plan.paid_in]]


def build(s, me):
    if plan := choose(s, me, "build", affordable(s, me), may_pass=True):
        s.goods[me][plan.paid_in] -= plan.cost
        s.score[me] += plan.points
        move(plan, s.built[me])
        s.plans.draw_to(s.offer)


def work(s, me, place):
    s.taken[place] = me
    if place.value in GOODS:
        s.goods[me][place.value] += s.waiting.pop(place.value, 0)
    elif place == Place.FAIR:
        sold = min(s.goods[me]["fruit"], 3)
        s.goods[me]["fruit"] -= sold
        s.score[me] += 1 + sold
    else:
        build(s, me)
        if place == Place.GUILD:
            s.leader = me


@game.turn
def turn(s, me):
    s.plans.draw_to(s.offer, ON_SHOW - len(s.offer))
    s.waiting.update([*GOODS, GOODS[roll(s, 3) - 1], GOODS[roll(s, 3) - 1]])
    for seat in starting_with(s, me) * s.rules.workers:
        if free := [place for place in Place if place not in s.taken]:
            work(s, seat, choose(s, seat, "send a worker to", free))
    s.taken.clear()
    for seat in s.seats:
        s.goods[seat].update(building.brings for building in s.built[seat] if building.brings)
    goes_next(s, s.leader)
    if s.turn == s.rules.rounds:
        finish(s, [(s.score[seat], s.goods[seat].total()) for seat in s.seats], because="the last round is over")
