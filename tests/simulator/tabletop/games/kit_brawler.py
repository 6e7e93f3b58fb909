"""Tokyo's `brawler`, for kit_tokyo.py: keep smashes and any hearts that would heal, and yield at five hearts."""

from playtest.tabletop import PASS, word

YIELD = word("yield")
HEART, SMASH = 4, 6


def choose(view, choices, bot):
    hearts = view.hearts[view.seat]
    if view.question == YIELD:
        return 0 if hearts <= 5 else 1
    healing = 0 if view.tokyo == view.seat else 10 - hearts
    for position in range(len(choices)):
        face = choices[position]
        if face == HEART and healing:
            healing -= 1
        elif face not in (SMASH, PASS):
            return position
    return len(choices) - 1
