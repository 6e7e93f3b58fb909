"""Take when the card's net cost, after the pot and runs, is small."""

from playtest.tabletop import word

TAKE = word("take")
WEIGHTS = {"limit": 10.0}


def choose(view, choices, bot):
    v = view.cards[view.offer.cards[0]].value
    cost = v
    mine = view.taken[view.seat]
    below = above = False
    for i in range(mine.seen):
        x = view.cards[mine.cards[i]].value
        below |= x == v - 1
        above |= x == v + 1
    cost = (0 if below else v) - (v + 1 if above else 0)
    want = cost - view.pot <= bot.weights.limit
    return 0 if (choices[0] == TAKE) == want else 1
