"""Monkey's `greedy`, for kit_monkey.py: the most tiles, then the fewest monkeys, then the lowest rank."""

from playtest.simulator import random_fraction


def choose(view, choices, bot):
    best, best_score = len(choices) - 1, 0.0
    for position in range(len(choices)):
        _, rank, _, size, wild, other_wild = view.parts[position][:6]
        if size > 0:
            score = 1000 * size - 100 * (int(wild > 0) + int(other_wild > 0)) - rank + random_fraction(bot)
            if score > best_score:
                best, best_score = position, score
    return best
