"""Drafting: keep one dish from your hand, and pass the rest to your neighbour.

Everyone picks at once. When the hands are empty the course is scored, and new hands are dealt. Sweets stay on your
plate until the last course, when whoever has most gets a bonus. Most points win, and sweets break a tie.
"""

from playtest.tabletop import *

game = Game(
    "banquet",
    players=(2, 4),
    usual_players=3,
    options={"hand": option(6, "dishes in a hand", least=1, most=7), "courses": option(2, least=1, most=2)},
    seconds_per_turn=20,
)
game.cards("banquet.csv", points=int, per_set=int, set_size=int, wine=int, sweet=bool, text=str)

WINE_PRIZE, SWEET_PRIZE = 5, 4


@game.state
class State:
    deck: Hidden[Pile]
    cleared: Pile
    hand: Private[Pile]
    plate: PerSeat[Pile]
    score: PerSeat[int]
    course: int = 1


@game.set_up
def set_up(s):
    s.deck.shuffle()
    deal(s.deck, s.hand, s.rules.hand)


def share_out(s, prize, amounts):
    """Split a prize among those who have the most, unless nobody has any."""
    leaders = [seat for seat in s.seats if amounts[seat] == max(amounts) > 0]
    for seat in leaders:
        s.score[seat] += prize // len(leaders)


def score_the_course(s):
    share_out(s, WINE_PRIZE, [sum(dish.wine for dish in plate) for plate in s.plate])
    for seat in s.seats:
        for dish, count in s.plate[seat].kinds().items():
            if not dish.sweet:
                s.score[seat] += count * dish.points
            if dish.set_size:
                s.score[seat] += count // dish.set_size * dish.per_set
        for dish in s.plate[seat]:
            if not dish.sweet:
                move(dish, s.cleared)


@game.turn
def turn(s, me):
    for seat, dish in enumerate(choose_together(s, "keep", s.hand)):
        move(dish, s.plate[seat])
    s.hand = s.hand[1:] + s.hand[:1]
    if s.hand[0]:
        return
    score_the_course(s)
    if s.course < s.rules.courses:
        s.course += 1
        deal(s.deck, s.hand, s.rules.hand)
        return
    sweets = [len(plate) for plate in s.plate]
    share_out(s, SWEET_PRIZE, sweets)
    for seat in s.seats:
        s.score[seat] += sum(dish.points for dish in s.plate[seat])
    finish(s, [(s.score[seat], sweets[seat]) for seat in s.seats], because="the last course is over")
