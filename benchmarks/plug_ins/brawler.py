"""Tokyo's brawler again, as a user's file."""

from playtest.simulator.tokyo import Face, Place, dice_showing, first_dice

BASE = "brawler"


def reroll(view, dice, bot):
    me = view.monsters[view.seat]
    missing = (me.max_hearts - me.hearts) * (me.place == Place.OUTSIDE)
    kept = dice_showing(view, Face.SMASH) | first_dice(dice_showing(view, Face.HEART), missing)
    return (1 << len(dice)) - 1 - kept


def leave(view, choices, bot):
    return view.monsters[view.seat].hearts <= 5
