"""Deduction: work out which three clues are missing before anyone else does.

One guest, one room and one prize are sealed away, and the other clues are dealt. On your turn, roll to see which two
sorts you may ask about, and write down one of each. The first rival who holds either shows you one in private. Then you
may accuse: you win if you are right, and are out if you are wrong.
"""

from playtest.tabletop import *

game = Game("culprit", players=(2, 4), options={"rounds": option(6, "rounds before everyone must accuse", least=1)})
game.cards("culprit.csv", sort=("guest", "room", "prize"))

SORTS = ("guest", "room", "prize")
SORTS_TO_ASK = [("guest", "room"), ("room", "prize"), ("guest", "prize")]


@game.state
class State:
    deck: Hidden[Pile]
    sealed: Hidden[Pile]
    hand: Private[Pile]
    seen: Private[set[str]]


@game.set_up
def set_up(s):
    s.deck.shuffle()
    for sort in SORTS:
        move(next(card for card in s.deck if card.sort == sort), s.sealed)
    s.deck.shuffle()
    deal(s.deck, s.hand, len(s.deck) // s.players)
    reveal(s, s.deck)
    for seat in s.seats:
        s.seen[seat] = {card.name for card in [*s.hand[seat], *s.deck]}


def clues(s, sort):
    return [name for name, clue in s.cards.items() if clue.sort == sort]


def ask(s, me):
    sorts = SORTS_TO_ASK[roll(s, 3) - 1]
    named = [choose(s, me, f"ask about which {sort}", clues(s, sort), secret=True) for sort in sorts]
    for step in range(1, s.players):
        rival = (me + step) % s.players  # one who is out still answers
        held = [card for card in s.hand[rival] if card.name in named]
        if held:
            reveal(s, held[0], to=me)
            s.seen[me].add(held[0].name)
            return
    for name in named:
        if name not in s.seen[me]:  # nobody holds it, so it is the one that is sealed
            s.seen[me] |= set(clues(s, s.cards[name].sort)) - {name}


def suspects(s, seat, sort):
    return [name for name in clues(s, sort) if name not in s.seen[seat]]


@game.turn
def turn(s, me):
    ask(s, me)
    if s.turn > (s.rules.rounds - 1) * s.players or choose(s, me, "accuse"):
        named = [choose(s, me, f"which {sort}", suspects(s, me, sort), secret=True) for sort in SORTS]
        if all(card.name in named for card in s.sealed):
            win(s, me, because="the accusation is right")
        say(s, "the accusation is wrong")
        knock_out(s, me)
