"""King of Tokyo. The names below are public, for strategy files."""

from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.faces import count_dice, dice_showing, first_dice, showing
from playtest.simulator.tokyo.named_cards import CardName, buy_list, is_card
from playtest.simulator.tokyo.state import Action, Face, Place

__all__ = [
    "Action",
    "CardName",
    "Effect",
    "Face",
    "Place",
    "buy_list",
    "count_dice",
    "dice_showing",
    "first_dice",
    "is_card",
    "showing",
]
