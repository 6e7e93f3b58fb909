"""King of Tokyo. The names below are public, for strategy files."""

from playtest.simulator.tokyo.cards import Effect
from playtest.simulator.tokyo.powers import showing
from playtest.simulator.tokyo.state import Action, Face, Place

__all__ = ["Action", "Effect", "Face", "Place", "showing"]
