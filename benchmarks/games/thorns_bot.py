"""A careful player of Thorns, who counts the cards.

It leads what others must beat, ducks as high as it can, sheds high cards on safe tricks, and throws away its dangers.
"""

from playtest.tabletop import word

FERN, MOSS, REED, THORN = word("fern"), word("moss"), word("reed"), word("thorn")
SUITS = (FERN, MOSS, REED, THORN)
PLAYERS, TOP_RANK, WASP_RANK, WASP_STINGS = 4, 10, 8, 7
WEIGHTS = {
    "rank": 0.04,  # these five say how glad it is to be rid of a card
    "height": 0.25,
    "high_thorn": 0.5,
    "wasp_catcher": 1.0,
    "shortness": 0.15,
    "stinging": 0.3,  # for each sting that it gives to a rival
    "lead": 0.2,  # the cost of taking even a clean trick, and having to lead
}


def count_in(view, pile, suit, lowest, highest):
    count = 0
    for index in range(pile.seen):
        card = view.cards[pile.cards[index]]
        count += card.suit == suit and lowest <= card.rank <= highest
    return count


def held(view, suit):
    return count_in(view, view.hand[view.seat], suit, 1, TOP_RANK)


def with_rivals(view, suit, lowest, highest):
    """Count the cards of a suit, within these ranks, that are still in the other hands."""
    count = highest - lowest + 1
    count -= count_in(view, view.hand[view.seat], suit, lowest, highest)
    count -= count_in(view, view.trick, suit, lowest, highest)
    return count - count_in(view, view.gone, suit, lowest, highest)


def wasp_is_out(view):
    return with_rivals(view, REED, WASP_RANK, WASP_RANK) > 0


def chance_of_lacking(view, seat, suit):
    for index in range(len(SUITS)):
        if SUITS[index] == suit and view.lacks[seat][index]:
            return 1.0
    return (2 / 3) ** with_rivals(view, suit, 1, TOP_RANK)


def cost_of_winning(view, card, bot):
    """Estimate what a card that is winning the trick will cost, once the later seats have played."""
    lower = with_rivals(view, card.suit, 1, card.rank - 1)
    higher = with_rivals(view, card.suit, card.rank + 1, TOP_RANK)
    chance_of_taking, stings = 1.0, card.stings + bot.weights.lead
    for index in range(view.trick.seen):
        stings += view.cards[view.trick.cards[index]].stings
    wasp = WASP_STINGS / (PLAYERS - 1) if wasp_is_out(view) else 0.0
    for step in range(1, PLAYERS - view.trick.count):
        lacking = chance_of_lacking(view, (view.seat + step) % PLAYERS, card.suit)
        must_beat = (1 - lacking) * (2 / 3) ** lower * higher / max(higher + 0.5 * lower, 1)
        chance_of_taking *= 1 - must_beat
        stings += lacking * (1 + wasp) + (1 - lacking) * (card.suit == THORN)
        if card.suit == REED and card.rank > WASP_RANK:
            stings += wasp
    return chance_of_taking * stings


def danger(view, card, bot):
    """Say how much it is worth to be rid of a card."""
    lower = with_rivals(view, card.suit, 1, card.rank - 1)
    higher = with_rivals(view, card.suit, card.rank + 1, TOP_RANK)
    height = lower / max(lower + higher, 1)
    worth = bot.weights.rank * card.rank + height * (bot.weights.height + bot.weights.high_thorn * (card.suit == THORN))
    if card.stings == WASP_STINGS:
        worth += WASP_STINGS / 4
    elif card.suit == REED and card.rank > WASP_RANK and wasp_is_out(view):
        worth += bot.weights.wasp_catcher
    return worth + bot.weights.shortness / held(view, card.suit)


def merit(view, card, bot):
    is_winning = view.trick.count == 0 or (card.suit == view.led and card.rank > view.to_beat)
    if is_winning:
        return danger(view, card, bot) - cost_of_winning(view, card, bot)
    return danger(view, card, bot) + bot.weights.stinging * card.stings


def choose(view, choices, bot):
    best, best_merit = 0, -1000.0
    for index in range(len(choices)):
        score = merit(view, view.cards[choices[index]], bot)
        if score > best_merit:
            best, best_merit = index, score
    return best
