"""A sensible player of Picnic. It keeps the card that adds most, counting sets that it can still hope to finish."""

from playtest.tabletop import word

BREAD, CHEESE, BERRIES, PIE, LEMONADE = map(word, ("bread", "cheese", "berries", "pie", "lemonade"))
KINDS = (BREAD, CHEESE, BERRIES, PIE, LEMONADE)
PLAYERS, SANDWICH, MOST_LEMONADE, FULL_BOWL, FULL_SPREAD = 3, 7, 8, 4, 5
USUAL_SHARE = 0.2  # of unseen cards, that are of any one kind
WEIGHTS = {
    "hope": 0.26,  # the share of the cards going round that it expects to get
    "half_sandwich": 0.9,  # these four scale its hopes for each unfinished set
    "berries": 3.3,
    "lemonade": 2.5,
    "spread": 1.1,
    "spite": 0.15,  # for keeping from its rivals a card that they want
    "patience": 0.1,  # for leaving a kind so plentiful that it should come round again
}


def amount(view, pile, kind):
    total = 0
    for index in range(pile.seen):
        card = view.cards[pile.cards[index]]
        if card.kind == kind:
            total += card.amount
    return total


def still_to_come(view, kind, bot):
    """Estimate how much of a kind a player could get after this pick, from what is going round the table."""
    going_round = 0.0
    for seat in range(PLAYERS):
        hand = view.hand[seat]
        going_round += amount(view, hand, kind) + USUAL_SHARE * (hand.count - hand.seen)
    picks_left = view.hand[view.seat].count - 1
    return bot.weights.hope * min(going_round, picks_left)


def sandwich_gain(view, seat, kind, bot):
    partner = CHEESE if kind == BREAD else BREAD
    unmatched = amount(view, view.blanket[seat], kind) - amount(view, view.blanket[seat], partner)
    if unmatched < 0:
        return float(SANDWICH)
    return bot.weights.half_sandwich * SANDWICH * min(max(still_to_come(view, partner, bot) - unmatched, 0.0), 1.0)


def berries_gain(view, seat, bot):
    """Return the average gain of each of the berries that the seat may yet add, starting with this one."""
    held = amount(view, view.blanket[seat], BERRIES)
    if held >= FULL_BOWL:
        return 0.0
    return held + min(held + 1 + bot.weights.berries * still_to_come(view, BERRIES, bot), FULL_BOWL)


def chance_of_most(lead, picks_left):
    return min(max(0.5 + lead / (1 + 0.7 * picks_left), 0.0), 1.0)


def lemonade_gain(view, seat, measures):
    most = 0
    for step in range(1, PLAYERS):
        most = max(most, amount(view, view.blanket[(seat + step) % PLAYERS], LEMONADE))
    picks_left = view.hand[seat].count - 1
    lead = amount(view, view.blanket[seat], LEMONADE) - most - 0.25 * picks_left
    return MOST_LEMONADE * (chance_of_most(lead + measures, picks_left) - chance_of_most(lead, picks_left))


def spread_gain(view, seat, kind, bot):
    if amount(view, view.blanket[seat], kind) > 0:
        return 0.0
    missing, chance = 0, 1.0
    for other in KINDS:
        if other != kind and amount(view, view.blanket[seat], other) == 0:
            missing += 1
            chance *= bot.weights.spread * min(still_to_come(view, other, bot), 1.0)
    return FULL_SPREAD * chance if missing < view.hand[seat].count else 0.0


def gain(view, seat, card, bot):
    if card.kind == PIE:
        points = float(card.amount)
    elif card.kind == BERRIES:
        points = berries_gain(view, seat, bot)
    elif card.kind == LEMONADE:
        points = bot.weights.lemonade * lemonade_gain(view, seat, card.amount)
    else:
        points = sandwich_gain(view, seat, card.kind, bot)
    return points + spread_gain(view, seat, card.kind, bot)


def copies_in_hand(view, kind):
    hand, copies = view.hand[view.seat], 0
    for index in range(hand.seen):
        copies += view.cards[hand.cards[index]].kind == kind
    return copies


def merit(view, card, bot):
    worth, copies = gain(view, view.seat, card, bot), copies_in_hand(view, card.kind)
    cards_left = view.hand[view.seat].count - 1
    if copies > 1 and cards_left >= PLAYERS:
        worth *= 1 - bot.weights.patience * min(copies - 1, PLAYERS) / PLAYERS
    for step in range(copies, min(PLAYERS, cards_left + 1)):  # nearer rivals can take the other copies
        worth += bot.weights.spite * gain(view, (view.seat + step) % PLAYERS, card, bot) / step
    return worth


def choose(view, choices, bot):
    best, best_worth = 0, -1.0
    for index in range(len(choices)):
        worth = merit(view, view.cards[choices[index]], bot)
        if worth > best_worth:
            best, best_worth = index, worth
    return best
