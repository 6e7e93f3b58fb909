"""Kalah with six pits of four seeds. Sow a pit's seeds round the board, past your own store but not your rival's.

A last seed in your store earns another turn. One in an empty pit of yours captures itself and the seeds opposite, if
there are any. When either side is empty, each player stores what is left on theirs, and the most seeds win.
"""

from playtest.tabletop import Game, Grid, PerSeat, choose, finish, goes_next

game = Game("kalah", players=2, options={"seeds": 4})
PITS = 6
LAP = 2 * PITS + 1  # the sower's pits, their store, and the rival's pits


@game.state
class State:
    pits: Grid[2, 6]  # a row for each seat, in the order of sowing
    store: PerSeat[int]


@game.set_up
def set_up(s):
    for seat in s.seats:
        for pit in range(PITS):
            s.pits[seat, pit] = s.rules.seeds


def on_side(s, seat):
    return sum(s.pits[seat, pit] for pit in range(PITS))


def sow(s, me, pit):
    """Sow a pit, and return the place in the lap where the last seed falls."""
    seeds, place = s.pits[me, pit], pit
    s.pits[me, pit] = 0
    for _ in range(seeds):
        place = (place + 1) % LAP
        if place < PITS:
            s.pits[me, place] += 1
        elif place == PITS:
            s.store[me] += 1
        else:
            s.pits[1 - me, place - PITS - 1] += 1
    return place


def capture(s, me, pit):
    opposite = PITS - 1 - pit
    if s.pits[1 - me, opposite] > 0:
        s.store[me] += 1 + s.pits[1 - me, opposite]
        s.pits[me, pit] = 0
        s.pits[1 - me, opposite] = 0


@game.turn
def turn(s, me):
    last = sow(s, me, choose(s, me, "sow", [pit for pit in range(PITS) if s.pits[me, pit] > 0]))
    if last == PITS:
        goes_next(s, me)
    elif last < PITS and s.pits[me, last] == 1:
        capture(s, me, last)
    if any(on_side(s, seat) == 0 for seat in s.seats):
        finish(s, [s.store[seat] + on_side(s, seat) for seat in s.seats])
