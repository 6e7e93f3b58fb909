"""Everything that a designer's own game needs: docs/adding-a-game.md. All of these names are public."""

from playtest.simulator.tabletop.draft import Game
from playtest.simulator.tabletop.options import option
from playtest.simulator.tabletop.running.codes import word
from playtest.simulator.tabletop.running.core import NONE as PASS
from playtest.simulator.tabletop.writing.annotations import Announced, Dice, Grid, Hidden, PerSeat, Pile, Private, Seat
from playtest.simulator.tabletop.writing.verbs import (
    choose,
    choose_some,
    choose_together,
    deal,
    finish,
    goes_next,
    knock_out,
    lose,
    move,
    reveal,
    rivals,
    roll,
    starting_with,
    team_of,
    tie,
    win,
)

__all__ = [
    "PASS",
    "Announced",
    "Dice",
    "Game",
    "Grid",
    "Hidden",
    "PerSeat",
    "Pile",
    "Private",
    "Seat",
    "choose",
    "choose_some",
    "choose_together",
    "deal",
    "finish",
    "goes_next",
    "knock_out",
    "lose",
    "move",
    "option",
    "reveal",
    "rivals",
    "roll",
    "starting_with",
    "team_of",
    "tie",
    "win",
    "word",
]
