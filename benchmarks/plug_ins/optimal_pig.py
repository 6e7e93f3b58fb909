"""Optimal play for two players in the shelf's Pig, from the solver in the low-level example."""

import runpy
from pathlib import Path

HOLDS = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "pig.py"))["solve"](100)


def choose(view, choices, bot):
    return HOLDS[view.score[view.seat], view.score[1 - view.seat], view.stake]
