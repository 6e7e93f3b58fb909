"""Plain plans for Realm, as yardsticks.

They are money alone, with a Forge or some Hags, and with the smaller estates bought late.
"""

from playtest.tabletop import PASS, word

BUY, PLAY = word("buy"), word("play")
SHILLING, CROWN, CROFT, MANOR, SHIRE, FORGE, HAG = map(
    word, ["Shilling", "Crown", "Croft", "Manor", "Shire", "Forge", "Hag"]
)
WEIGHTS = {"forges": 0.0, "hags": 0.0, "late": 0.0}
FORGES, HAGS, CROWNS = range(3)  # places in bot.memory


def find(view, choices, name):
    for index in range(len(choices)):
        if choices[index] != PASS and view.cards[choices[index]].name == name:
            return index
    return -1


def shires_left(view):
    row = 0
    while view.cards[row].name != SHIRE:
        row += 1
    return view.supply.copies[row]


def buy(view, choices, bot):
    late, left = bot.weights.late > 0, shires_left(view)
    for name, is_wanted, count in (
        (SHIRE, not late or bot.memory[CROWNS] > 0, -1),
        (MANOR, late and left <= 4, -1),
        (CROFT, late and left <= 2, -1),
        (HAG, bot.memory[HAGS] < bot.weights.hags, HAGS),
        (CROWN, True, CROWNS),
        (MANOR, late and left <= 5, -1),
        (FORGE, bot.memory[FORGES] < bot.weights.forges, FORGES),
        (SHILLING, True, -1),
    ):
        index = find(view, choices, name)
        if is_wanted and index >= 0:
            if count >= 0:
                bot.memory[count] += 1
            return index
    for index in range(len(choices)):
        if choices[index] == PASS:
            return index
    return 0


def choose(view, choices, bot):
    if view.question == BUY:
        return buy(view, choices, bot)
    best, least = 0, 99.0
    for index in range(len(choices)):
        if choices[index] != PASS:
            card = view.cards[choices[index]]
            worth = 0.0 if view.question == PLAY else card.coins + bot.weights.late * card.draw
            if worth < least:
                best, least = index, worth
    return best
