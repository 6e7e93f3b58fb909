"""How many kinds of card a watcher's notes have room for.

Every game's row holds the notes, so a deck of the usual size is not given room for the largest.
"""

from playtest.simulator.model.rules import Rules
from playtest.simulator.tabletop.running.core import MAX_CARDS

ROOMS = (250, MAX_CARDS)


def room_for(rules: Rules) -> int:
    return next(room for room in ROOMS if len(rules.deck) <= room)
