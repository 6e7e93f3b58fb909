"""Monkey's random player again, as a user's file."""

from playtest.simulator import random_below


def play(view, moves, bot):
    return random_below(bot, len(moves))
