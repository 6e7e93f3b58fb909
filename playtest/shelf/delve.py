"""Pushing your luck with cards: go deeper into the mine, or leave with what you carry.

Each card is shared among those still inside, and what will not divide lies on the floor. Then everyone decides at once.
Those who leave bank their gems and share the floor. The second hazard of a kind costs those inside all that they carry.
"""

from playtest.tabletop import *

game = Game("delve", players=(3, 6), options={"trips": option(3, "trips into the mine", least=1, most=10)})
game.cards("delve.csv", gems=int, hazard=bool)


@game.state
class State:
    mine: Hidden[Pile]
    tunnel: Pile
    inside: PerSeat[bool] = True
    carried: PerSeat[int]
    banked: PerSeat[int]
    floor: int
    trip: int = 1


@game.set_up
def set_up(s):
    s.mine.shuffle()


def end_the_trip(s):
    if s.trip == s.rules.trips:
        finish(s, s.banked, because="the last trip is over")
    s.trip += 1
    s.floor = 0
    for seat in s.seats:
        s.inside[seat], s.carried[seat] = True, 0
    s.tunnel.move_all_to(s.mine)
    s.mine.shuffle()


def share(s, gems, seats):
    """Share gems equally among some seats, and drop the rest on the floor."""
    for seat in seats:
        s.carried[seat] += gems // len(seats)
    s.floor += gems % len(seats)


@game.turn
def turn(s, me):
    s.mine.draw_to(s.tunnel)
    card = s.tunnel.top
    if card.hazard and sum(each.name == card.name for each in s.tunnel) == 2:
        end_the_trip(s)
        return
    share(s, card.gems, [seat for seat in s.seats if s.inside[seat]])
    picks = choose_together(s, "now", [["go on", "leave"] if inside else ["wait"] for inside in s.inside])
    leaving = [seat for seat in s.seats if picks[seat] == "leave" or (s.inside[seat] and not s.mine)]
    if leaving:
        found, s.floor = s.floor, 0
        share(s, found, leaving)
    for seat in leaving:
        s.banked[seat] += s.carried[seat]
        s.inside[seat], s.carried[seat] = False, 0
    if not any(s.inside):
        end_the_trip(s)
