"""Picnic: a draft for three. Everyone keeps a card and passes the rest to the left, until the hands are empty.

Then the blankets are scored and cleared. The most points after three rounds win.
"""

from playtest.tabletop import Game, Hidden, PerSeat, Pile, Private, choose_together, deal, finish, move, reveal

KINDS = ("bread", "cheese", "berries", "pie", "lemonade")

game = Game("picnic", players=3, seconds_per_turn=15)
game.cards("picnic.csv", kind=KINDS, amount=int, text=str)
ROUNDS, HAND = 3, 7
SANDWICH, MOST_LEMONADE, FULL_BOWL, FULL_SPREAD = 7, 8, 4, 5


@game.state
class State:
    deck: Hidden[Pile]
    passing: Hidden[Pile]
    hand: Private[Pile]
    blanket: PerSeat[Pile]
    eaten: Pile
    rounds_played: int
    score: PerSeat[int]


@game.set_up
def set_up(s):
    s.deck.shuffle()
    deal(s.deck, s.hand, HAND)


def amount(s, seat, kind):
    return sum(card.amount for card in s.blanket[seat] if card.kind == kind)


def lemonade_points(s, seat):
    """Those with the most lemonade share its points, rounding down."""
    measures = [amount(s, each, "lemonade") for each in s.seats]
    most = max(measures)
    return MOST_LEMONADE // measures.count(most) if most > 0 and measures[seat] == most else 0


def points(s, seat):
    """Score a blanket. One with all five kinds is a full spread, which earns a bonus."""
    sandwiches = min(amount(s, seat, "bread"), amount(s, seat, "cheese"))
    berries = min(amount(s, seat, "berries"), FULL_BOWL)
    bonus = FULL_SPREAD if all(amount(s, seat, kind) > 0 for kind in KINDS) else 0
    return SANDWICH * sandwiches + berries * berries + amount(s, seat, "pie") + lemonade_points(s, seat) + bonus


def pass_hands(s):
    """Pass each hand to the next seat. Players remember the hands that they have held."""
    last = s.players - 1
    s.hand[last].move_all_to(s.passing)
    for seat in reversed(range(last)):
        s.hand[seat].move_all_to(s.hand[seat + 1])
    s.passing.move_all_to(s.hand[0])
    for seat in s.seats:
        for step in range(1, min(len(s.blanket[seat]), last) + 1):
            reveal(s, s.hand[(seat + step) % s.players], to=seat)


def end_round(s):
    for seat in s.seats:
        s.score[seat] += points(s, seat)
    for blanket in s.blanket:
        blanket.move_all_to(s.eaten)
    s.rounds_played += 1
    if s.rounds_played == ROUNDS:
        finish(s, s.score)
    deal(s.deck, s.hand, HAND)


@game.turn
def turn(s, me):
    picks = choose_together(s, "keep", s.hand)
    for seat in s.seats:
        move(picks[seat], s.blanket[seat])
    if s.hand[0]:
        pass_hands(s)
    else:
        end_round(s)
