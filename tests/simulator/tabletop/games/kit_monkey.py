"""Versatile Monkey for two or three, with the default rulings, written on the kit. A turn is a whole round."""

from collections import Counter
from typing import NamedTuple

from playtest.tabletop import Game, Hidden, Pile, Private, Seat, choose, deal, goes_next, lose, move, starting_with, win

game = Game("kit_monkey", players=(2, 3))
game.cards("kit_monkey.csv", rank=int)

TOP, BOMB, MONKEY = 10, 14, 15


class Play(NamedTuple):
    shape: str
    rank: int
    span: int
    size: int
    wild: int = 0
    """These two are the ranks for which monkeys stand, or 0."""
    other_wild: int = 0


@game.state
class State:
    pile: Hidden[Pile]
    played: Pile
    hand: Private[Pile]
    table: Play
    laid_by: Seat


@game.set_up
def set_up(s):
    s.pile.shuffle()
    deal(s.pile, s.hand, [5 + (seat == 0) for seat in s.seats])


def needs(play, rank):
    return play.size // play.span - (play.wild == rank) - (play.other_wild == rank)


def ways(held, shape, rank, span, size):
    """List every way to make a play, with no monkey, one or two. A monkey never goes alone."""
    ranks, spare = range(rank, rank + span), min(held[MONKEY], size - 1)
    if (rank + span - 1 > TOP and rank != BOMB) or sum(min(held[each], size // span) for each in ranks) + spare < size:
        return []
    wilds = [(0, 0)]
    if spare:
        wilds += [(one, 0) for one in ranks]
    if spare > 1:
        wilds += [(one, other) for one in ranks for other in ranks if one <= other]
    plays = [Play(shape, rank, span, size, one, other) for one, other in wilds]
    return [play for play in plays if all(0 <= needs(play, each) <= held[each] for each in ranks)]


def melds(held, shortest):
    sizes = [(rank, size) for rank in sorted(held) if rank <= TOP for size in range(shortest, held[rank] + 3)]
    return [play for rank, size in sizes for play in ways(held, "meld", rank, 1, size)]


def leads(held):
    plays = melds(held, 3)
    for rank in range(1, TOP + 1):
        plays += ways(held, "single", rank, 1, 1) + ways(held, "pair", rank, 1, 2)
        for shape, width, span in (("run", 1, 3), ("pairs", 2, 2)):
            while found := ways(held, shape, rank, span, width * span):
                plays += found
                span += 1
    for size in range(1, held[BOMB] + held[MONKEY] + 1):
        plays += ways(held, "bombs", BOMB, 1, size)
    return plays


def answers(held, table):
    if table.shape == "bombs":
        return []
    steps = ways(held, table.shape, table.rank + 1, table.span, table.size)
    return (
        steps + ways(held, "bombs", BOMB, 1, table.size) + melds(held, table.size + 1 if table.shape == "meld" else 3)
    )


def held_by(s, seat):
    return Counter(tile.rank for tile in s.hand[seat])


def lay(s, seat, play):
    ranks = [rank for rank in range(play.rank, play.rank + play.span) for _ in range(needs(play, rank))]
    for rank in ranks + [MONKEY] * (play.size - len(ranks)):
        move(next(tile for tile in s.hand[seat] if tile.rank == rank), s.played)
    s.table, s.laid_by = play, seat
    if not s.hand[seat]:
        win(s, seat, because="a hand is empty")


@game.turn
def turn(s, me):
    seat = next((seat for seat in starting_with(s, me) if any(tile.rank != MONKEY for tile in s.hand[seat])), None)
    if seat is None:
        lose(s, because="nobody can lead")
    lay(s, seat, choose(s, seat, "lead", leads(held_by(s, seat))))
    while (seat := (seat + 1) % s.players) != s.laid_by:
        if play := choose(s, seat, "answer", answers(held_by(s, seat), s.table), may_pass=True):
            lay(s, seat, play)
    s.table = s.laid_by = None
    for each in starting_with(s, seat):
        s.pile.draw_to(s.hand[each])
    goes_next(s, seat)
