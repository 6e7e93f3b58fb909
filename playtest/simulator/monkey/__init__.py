"""Versatile Monkey. The names below are public, for strategy files."""

from playtest.simulator.monkey.state import BOMB, MONKEY, Form

__all__ = ["BOMB", "MONKEY", "Form"]
