"""Trick-taking for two teams of two, with partners facing each other.

The whole pack is dealt, and the first player names the trumps. Follow the suit that was led if you can. The highest
trump takes the trick, or else the highest card of that suit, and its player leads next. The team whose tricks hold the
most points wins, and the last trick breaks a tie.
"""

from playtest.tabletop import *

SUITS = ("acorns", "bells", "leaves", "roses")

game = Game("trumps", players=4, teams=2, seconds_per_turn=20)
game.cards("trumps.csv", suit=SUITS, rank=int, points=int)


@game.state
class State:
    deck: Hidden[Pile]
    taken: Pile
    trick: Pile
    hand: Private[Pile]
    trumps: str
    winning: Seat
    lacks: Announced[PerSeat[set[str]]]
    score: PerSeat[int]


@game.set_up
def set_up(s):
    s.deck.shuffle()
    deal(s.deck, s.hand, len(s.deck) // s.players)
    s.trumps = choose(s, 0, "name trumps", SUITS)


def strength(s, card):
    return card.suit == s.trumps, card.suit == s.trick[0].suit, card.rank


@game.turn
def turn(s, me):
    for seat in starting_with(s, me):
        following = [card for card in s.hand[seat] if s.trick and card.suit == s.trick[0].suit]
        card = choose(s, seat, "follow" if s.trick else "lead", following or list(s.hand[seat]))
        move(card, s.trick)
        if card.suit != s.trick[0].suit:
            s.lacks[seat].add(s.trick[0].suit)
        if card == max(s.trick, key=lambda each: strength(s, each)):
            s.winning = seat
    taker, s.winning = s.winning, None
    s.score[taker] += sum(card.points for card in s.trick)
    s.trick.move_all_to(s.taken)
    goes_next(s, taker)
    if not s.hand[taker]:
        finish(s, [(s.score[seat], seat == taker) for seat in s.seats], because="the last trick is taken")
