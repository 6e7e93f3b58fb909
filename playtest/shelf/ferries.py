"""Routes on a map: open ferry crossings between islands, to carry the passengers in your hand.

On your turn, take two flags, or spend flags of one colour on a crossing, or take another passenger. When someone has
almost no boats left, a passenger scores if your crossings join their two islands, and costs as much if not.
"""

from collections import Counter
from typing import NamedTuple

from playtest.tabletop import *

game = Game("ferries", players=(2, 3), options={"boats": option(10, "boats each", least=2)}, seconds_per_turn=20)
game.cards("ferries_flags.csv", into="flags", colour=("red", "blue", "green"))
game.cards("ferries_passengers.csv", into="quay", start=str, end=str, fare=int)


class Crossing(NamedTuple):
    start: str
    end: str
    length: int
    colour: str


CROSSINGS = [
    Crossing("Puffin", "Gull", 1, "red"),
    Crossing("Puffin", "Tern", 2, "blue"),
    Crossing("Gull", "Seal", 2, "green"),
    Crossing("Gull", "Tern", 2, "red"),
    Crossing("Tern", "Otter", 1, "green"),
    Crossing("Seal", "Otter", 2, "blue"),
    Crossing("Seal", "Whale", 3, "red"),
    Crossing("Otter", "Crab", 2, "red"),
    Crossing("Tern", "Crab", 3, "green"),
    Crossing("Otter", "Whale", 3, "green"),
    Crossing("Crab", "Whale", 1, "blue"),
    Crossing("Puffin", "Seal", 3, "blue"),
]
POINTS = {1: 1, 2: 2, 3: 4}
LAST_TURN = 60


@game.state
class State:
    flags: Hidden[Pile]
    quay: Hidden[Pile]
    spent: Pile
    hand: Private[Pile]
    passengers: Private[Pile]
    owner: dict[Crossing, Seat]
    boats: PerSeat[int]
    score: PerSeat[int]


@game.set_up
def set_up(s):
    s.flags.shuffle()
    s.quay.shuffle()
    deal(s.flags, s.hand, 3)
    deal(s.quay, s.passengers, 1)
    for seat in s.seats:
        s.boats[seat] = s.rules.boats


def explore(s, seat, island, reached):
    """Add to a set all the islands that this seat's ferries reach from one."""
    reached.add(island)
    for crossing, owner in s.owner.items():
        for here, there in ((crossing.start, crossing.end), (crossing.end, crossing.start)):
            if owner == seat and here == island and there not in reached:
                explore(s, seat, there, reached)
    return reached


def fares(s, seat):
    return sum(
        rider.fare if rider.end in explore(s, seat, rider.start, set()) else -rider.fare for rider in s.passengers[seat]
    )


def take_a_flag(s, me):
    if not s.flags:
        s.spent.move_all_to(s.flags)
        s.flags.shuffle()
    s.flags.draw_to(s.hand[me])


@game.turn
def turn(s, me):
    held = Counter(flag.colour for flag in s.hand[me])
    within_reach = [
        each for each in CROSSINGS if each not in s.owner and each.length <= min(held[each.colour], s.boats[me])
    ]
    if crossing := choose(s, me, "open", within_reach, may_pass=True):
        for flag in [flag for flag in s.hand[me] if flag.colour == crossing.colour][: crossing.length]:
            move(flag, s.spent)
        s.owner[crossing] = me
        s.boats[me] -= crossing.length
        s.score[me] += POINTS[crossing.length]
    elif s.quay and choose(s, me, "take", ["flags", "a passenger"]) == "a passenger":
        s.quay.draw_to(s.passengers[me])
    else:
        take_a_flag(s, me)
        take_a_flag(s, me)
    if s.boats[me] <= 1:
        finish(s, [s.score[seat] + fares(s, seat) for seat in s.seats], because="a player is out of boats")
    if len(s.owner) == len(CROSSINGS) or s.turn == LAST_TURN:
        finish(s, [s.score[seat] + fares(s, seat) for seat in s.seats], because="the season is over")
