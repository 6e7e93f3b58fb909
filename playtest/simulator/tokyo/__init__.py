"""King of Tokyo. The names below are public, for strategy files."""

from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.faces import count_dice, dice_showing, first_dice, showing
from playtest.simulator.tokyo.state import Action, Face, Place

__all__ = ["Action", "Effect", "Face", "Place", "count_dice", "dice_showing", "first_dice", "showing"]
