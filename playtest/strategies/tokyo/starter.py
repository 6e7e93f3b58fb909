"""A King of Tokyo strategy. Try it with:  playtest tournament tokyo -s my_bot.py -s balanced -s brawler

Each function is named after the decision that it makes. BASE makes all the others.
"""

from playtest.simulator.tokyo import Action, Face

PLAYTEST_FORMAT = 1
BASE = "balanced"
WEIGHTS = {"low_hearts": 5.0}


def reroll(view, dice, bot):
    """Return the dice to throw again, as a sum of 1 << die."""
    me = view.monsters[view.seat]
    again = 0
    for die in range(len(dice)):
        healing = dice[die] == Face.HEART and me.hearts <= bot.weights.low_hearts
        if not (healing or dice[die] == Face.SMASH or dice[die] == Face.ENERGY):
            again += 1 << die
    return again


def market(view, choices, bot):
    """Return the number of a choice. Choice 0 ends the shopping."""
    for index in range(len(choices)):
        if choices[index].action == Action.BUY:
            card = view.rules.deck[choices[index].card]
            if card.points >= 2 and card.damage_self < view.monsters[view.seat].hearts:
                return index
    return 0
