"""It buys whatever scores most, if that is anything."""

from playtest.tabletop import PASS


def choose(view, choices, bot):
    best, most = len(choices) - 1, 0
    for index in range(len(choices)):
        if choices[index] != PASS:
            card = view.cards[choices[index]]
            if card.points - card.cost > most:
                best, most = index, card.points - card.cost
    return best
