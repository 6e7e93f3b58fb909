"""Nope: take the card and its chips, or pay a chip to refuse. Runs count only their lowest card."""

from playtest.tabletop import Game, Hidden, PerSeat, Pile, Private, choose, finish, goes_next, move

game = Game("nope", players=(3, 5), options={"chips": 11, "removed": 9}, seconds_per_turn=4)
game.cards("nope.csv", value=int)


@game.state
class State:
    deck: Hidden[Pile]
    box: Hidden[Pile]
    offer: Pile
    pot: int
    chips: Private[int]
    taken: PerSeat[Pile]


@game.set_up
def set_up(s):
    s.deck.shuffle()
    s.deck.draw_to(s.box, s.rules.removed)
    s.deck.draw_to(s.offer)
    for p in s.seats:
        s.chips[p] = s.rules.chips


def penalty(s, p):
    values = [c.value for c in s.taken[p]]
    return sum(v for v in values if v - 1 not in values) - s.chips[p]


@game.turn
def turn(s, me):
    if s.chips[me] and choose(s, me, "take or refuse", ["take", "refuse"]) == "refuse":
        s.chips[me] -= 1
        s.pot += 1
        return
    move(s.offer.top, s.taken[me])
    s.chips[me] += s.pot
    s.pot = 0
    if not s.deck.draw_to(s.offer):
        finish(s, [-penalty(s, p) for p in s.seats])
    goes_next(s, me)
