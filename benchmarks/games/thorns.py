"""Thorns: ten tricks for four players, who must follow suit. There are no trumps, and the fewest stings win.

Each thorn in a trick stings its taker once, and the Wasp, which is the 8 of reeds, stings seven times.
"""

from playtest.tabletop import Game, Grid, Hidden, PerSeat, Pile, Private, choose, deal, finish, goes_next, move

SUITS = ("fern", "moss", "reed", "thorn")
TRICKS = 10

game = Game("thorns", players=4, seconds_per_turn=4)
game.cards("thorns.csv", suit=SUITS, rank=int, stings=int)


@game.state
class State:
    deck: Hidden[Pile]
    hand: Private[Pile]
    trick: Pile
    gone: Pile
    led: str
    to_beat: int
    taker: int  # the seat that is winning the trick so far
    lacks: PerSeat[Grid[1, 4, bool]]  # the suits that each seat has failed to follow
    stings: PerSeat[int]


@game.set_up
def set_up(s):
    s.deck.shuffle()
    deal(s.deck, s.hand, TRICKS)


def playable(s, me):
    following = [card for card in s.hand[me] if card.suit == s.led]
    return following if following else list(s.hand[me])


def take_trick(s):
    s.stings[s.taker] += sum(card.stings for card in s.trick)
    s.trick.move_all_to(s.gone)
    goes_next(s, s.taker)
    s.led, s.to_beat = None, 0


@game.turn
def turn(s, me):
    card = choose(s, me, "play", playable(s, me))
    move(card, s.trick)
    if s.led is None:
        s.led = card.suit
    if card.suit != s.led:
        s.lacks[me][SUITS.index(s.led)] = True
    elif card.rank > s.to_beat:
        s.taker, s.to_beat = me, card.rank
    if len(s.trick) == s.players:
        take_trick(s)
        if not s.hand[me]:
            finish(s, [-stings for stings in s.stings])
